package act

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/settle"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/wait"
)

const lookPace = 60 * time.Millisecond

func (planner) wait(a api.Action) (step, error) {
	duration, err := milliseconds(a, 350, maxWaitMS)
	return step{run: func(ctx context.Context, _ *batch) error { return wait.For(ctx, duration) }}, err
}

func (planner) waitFor(a api.Action) (step, error) {
	if strings.TrimSpace(a.Text) == "" {
		return step{}, errors.New("needs text to wait for")
	}
	limit, err := milliseconds(a, 10_000, 45_000)
	return step{run: func(ctx context.Context, b *batch) error { return b.awaitText(ctx, a.Text, a.Gone, limit) }}, err
}

func (b *batch) awaitText(ctx context.Context, text string, gone bool, limit time.Duration) error {
	query, deadline := surface.Query{Find: text}, time.Now().Add(limit)
	for {
		began := time.Now()
		front := b.surfaces.Front(ctx)
		seen, unread := b.shows(ctx, front, query)
		switch {
		case seen && !gone:
			return b.awaitWindow(ctx, query)
		case !seen && gone && (unread == nil || errors.Is(unread, surface.ErrUnreadable)):
			return nil
		case !time.Now().Before(deadline):
			return &TimedOut{Text: text, Gone: gone, Seen: seen, After: limit, Title: front.About().Title, Unread: unread}
		}
		// A large page is asked less often, so that asking does not slow it down.
		pause := max(lookPace, 2*time.Since(began))
		if err := wait.For(ctx, min(pause, time.Until(deadline))); err != nil {
			return err
		}
	}
}

// shows reports whether text is in a window's title or in what is in front. An error says what could not be read.
func (b *batch) shows(ctx context.Context, front surface.Surface, q surface.Query) (bool, error) {
	about := front.About()
	texts := []string{about.Title}
	for _, w := range b.display.Windows() {
		if w.ID != about.Window.ID {
			texts = append(texts, w.Title)
		}
	}
	if q.Matches(texts...) {
		return true, nil
	}
	text, err := front.PlainText(ctx)
	return q.Matches(text), err
}

// awaitWindow lets an application's window with the text in its title fill in and take the keyboard, which
// some toolkits give it well after it appears.
func (b *batch) awaitWindow(ctx context.Context, title surface.Query) error {
	opened := func(w screen.Window) bool { return title.Matches(w.Title) && !b.actor.Browser.ShowsPages(w) }
	if !slices.ContainsFunc(b.display.Windows(), opened) {
		return nil
	}
	b.settler.Expect(settle.WindowGrace)
	_, err := b.settler.Rest(ctx, time.Second)
	return err
}
