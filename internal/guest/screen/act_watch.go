package screen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/screen/x11"
	"computer-mcp/internal/guest/surface/elements"
	"computer-mcp/internal/guest/surface/native"
	"computer-mcp/internal/guest/surface/web"
)

func (planner) waitFor(a api.Action) (step, error) {
	if strings.TrimSpace(a.Text) == "" {
		return step{}, errors.New("needs text to wait for")
	}
	ms, err := number("ms", a.MS, 10_000, 0, 45_000)
	return step{run: func(ctx context.Context, b *batch) error {
		deadline := time.Now().Add(time.Duration(ms) * time.Millisecond)
		for {
			began := time.Now()
			present, err := b.shows(ctx, elements.Query{Find: a.Text})
			if present && !a.Gone {
				b.awaitWindow(ctx, a.Text)
				return nil
			}
			if !present && a.Gone && (err == nil || errors.Is(err, native.ErrUnreadable)) {
				return nil
			}
			if time.Now().After(deadline) {
				cause := "did not appear"
				if a.Gone {
					cause = map[bool]string{true: "is still there", false: "may still be there"}[present]
				}
				return fmt.Errorf("timed out: %.80q %s after %d ms in %q; %w",
					a.Text, cause, ms, elements.Shorten(b.front(ctx).title(), 80), cmp.Or(err, errors.New("computer_read shows what is there")))
			}
			// A large page is asked less often, so that asking does not slow it down.
			if err := input.Pause(ctx, min(max(60*time.Millisecond, 2*time.Since(began)), time.Until(deadline))); err != nil {
				return err
			}
		}
	}}, err
}

// awaitWindow lets an application's window with the text in its title fill in and take the keyboard, which
// some toolkits give it well after it appears.
func (b *batch) awaitWindow(ctx context.Context, text string) {
	chromium := b.browser()
	if slices.ContainsFunc(b.Display.Windows(), func(w x11.Window) bool {
		return (elements.Query{Find: text}).Matches(w.Title) && (chromium == nil || !showsTabs(chromium, w))
	}) {
		b.expect(windowGrace)
		b.restBetween(ctx, time.Second)
	}
}

// shows reports whether text is in a window's title or in what is in front. An error says what could not be read.
func (s *Screen) shows(ctx context.Context, q elements.Query) (bool, error) {
	f := s.front(ctx)
	texts := []string{f.title()}
	for _, w := range s.Display.Windows() {
		if w.ID != f.window.ID {
			texts = append(texts, w.Title)
		}
	}
	var text string
	var err error
	switch {
	case q.Matches(texts...) || f.window.ID == 0:
	case f.pageReadable():
		var p *web.Page
		if p, err = web.Open(ctx, f.tab, f.window.Bounds); err == nil {
			text, err = p.PlainText(ctx)
		}
	case f.tab == nil:
		text, _, err = s.nativeText(ctx, f)
	case f.tab.Dialog != nil:
		text, err = f.tab.Dialog.Message, errors.New("the page cannot be read while its dialog is open")
	default:
		err = errors.New("the tab has crashed")
	}
	return q.Matches(append(texts, text)...), err
}

// look lists what is in view.
func (s *Screen) look(ctx context.Context, f front) (elements.View, []string, error) {
	found, err := s.list(ctx, f, elements.Query{})
	return s.name(f, found), found.Notes, err
}

// changes words how the elements differ from an earlier view.
func (s *Screen) changes(ctx context.Context, before *elements.View) string {
	f := s.front(ctx)
	after, notes, err := s.look(ctx, f)
	lines := elements.Changes(*before, after, s.toView)
	if s.told.Store(&after); err != nil {
		lines = []string{"No elements: " + err.Error() + "."}
	}
	if len(lines) == 0 {
		lines = []string{"No element or text in view changed."}
	}
	return strings.TrimSpace(strings.Join(slices.Concat([]string{s.heading(f)}, lines, notes), "\n"))
}
