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

const (
	lookPace = 60 * time.Millisecond
	// reloadGrace is the time in which a crashed tab may show that it is being reloaded.
	reloadGrace = 500 * time.Millisecond
	// answerGrace is the time in which a dialog that stops its page may close by the last input.
	answerGrace = time.Second
)

func (planner) wait(a api.Action) (step, error) {
	if a.Text != "" {
		return step{}, errors.New("only pauses, and would ignore its text; the kind wait_for waits for that")
	}
	duration, err := milliseconds(a, 350, maxWaitMS)
	return step{run: func(ctx context.Context, _ *batch) error { return wait.For(ctx, duration) }}, err
}

func (planner) waitFor(a api.Action) (step, error) {
	if strings.TrimSpace(a.Text) == "" {
		return step{}, errors.New("needs text to wait for")
	}
	limit, err := milliseconds(a, 10_000, 45_000)
	return step{watches: !a.Gone, run: func(ctx context.Context, b *batch) error { return b.awaitText(ctx, a.Text, a.Gone, limit) }}, err
}

func (b *batch) awaitText(ctx context.Context, text string, gone bool, limit time.Duration) error {
	query, deadline, running := surface.Query{Find: text}, time.Now().Add(limit), time.Now()
	unblocked := running
	for {
		began := time.Now()
		front := b.surfaces.Front(ctx)
		seen, unread := b.shows(ctx, front, query, gone)
		if !errors.Is(unread, surface.ErrCrashed) {
			running = time.Now()
		}
		if !errors.Is(unread, surface.ErrDialog) {
			unblocked = time.Now()
		}
		switch {
		case seen && !gone:
			return b.awaitWindow(ctx, query)
		case !seen && gone && (unread == nil || b.wasTitle(query)):
			return b.display.Sync() // a display that has ended has no windows either
		case time.Since(running) > reloadGrace:
			return unread
		case !time.Now().Before(deadline) || time.Since(unblocked) > answerGrace:
			waited := min(limit, limit-time.Until(deadline))
			return &TimedOut{Text: text, Gone: gone, Seen: seen, After: waited, Title: front.About().Title, Unread: unread}
		}
		// A large page is asked less often, so that asking does not slow it down.
		pause := max(lookPace, 2*time.Since(began))
		if err := wait.For(ctx, min(pause, time.Until(deadline))); err != nil {
			return err
		}
	}
}

// shows reports whether text is in a window's title or in what is in front. An error says what could not be read.
func (b *batch) shows(ctx context.Context, front surface.Surface, q surface.Query, withEchoes bool) (bool, error) {
	about := front.About()
	if err := b.checkArrived(about); err != nil {
		return false, err
	}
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
	if withEchoes {
		return q.Matches(text), err
	}
	return b.actor.echoes.shows(about, text, q), err
}

// wasTitle reports whether the text was in a window's title when the batch began. Titles can always be read.
func (b *batch) wasTitle(q surface.Query) bool {
	return slices.ContainsFunc(b.scene.first, func(w screen.Window) bool { return q.Matches(w.Title) && !b.actor.Browser.ShowsPages(w) })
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
