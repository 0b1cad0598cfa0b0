package screen

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/elements"
	"computer-mcp/internal/guest/input"
	"computer-mcp/internal/guest/native"
	"computer-mcp/internal/guest/web"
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
			if err == nil && present != a.Gone {
				return nil
			}
			if time.Now().After(deadline) {
				cause := map[bool]string{false: "did not appear", true: "is still there"}[a.Gone]
				return errors.Join(fmt.Errorf("timed out: %.80q %s after %d ms in %q; computer_read shows what is there",
					a.Text, cause, ms, elements.Shorten(b.front(ctx).title(), 80)), err)
			}
			// A large page is asked less often, so that asking does not slow it down.
			if err := input.Pause(ctx, min(max(60*time.Millisecond, 2*time.Since(began)), time.Until(deadline))); err != nil {
				return err
			}
		}
	}}, err
}

// shows reports whether text is in a window's title or in what is in front.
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
		if text, err = s.nativeText(ctx, f); errors.Is(err, native.ErrUnreadable) {
			err = nil
		}
	case f.tab.Dialog != nil:
		text = f.tab.Dialog.Message
	}
	return q.Matches(append(texts, text)...), err
}

// sight is what was in view, and the version of the pixels at that time.
type sight struct {
	elements.View
	version uint64
	notes   []string
	err     error
}

// look lists what is in view, unless the pixels are still those of the last look.
func (b *batch) look(ctx context.Context, fresh bool) sight {
	_ = b.sample(nil)
	if last := b.lastSight; !fresh && last.err == nil && last.version == b.Version() {
		return last
	}
	now, f := sight{version: b.Version()}, b.front(ctx)
	var found elements.Listing
	found, now.err = b.list(ctx, f, elements.Query{})
	now.View, now.notes = elements.View{Elements: b.refs.Name(found.Elements, f.window.ID), Texts: found.Texts}, found.Notes
	b.lastSight = now
	return now
}

// changes words how the elements differ from those before the batch.
func (b *batch) changes(ctx context.Context, before sight) string {
	after := b.look(ctx, true)
	heading, lines := b.heading(b.front(ctx)), elements.Changes(before.View, after.View, b.toView)
	if after.err != nil {
		lines = []string{"No elements: " + after.err.Error() + "."}
	}
	if len(lines) == 0 {
		lines = []string{"No element or text in view changed."}
	}
	return strings.TrimSpace(strings.Join(slices.Concat([]string{heading}, lines, after.notes), "\n"))
}

// typeWatched types keys, and notes for the timeline the parts that went into no password field.
func (b *batch) typeWatched(ctx context.Context, text string, keys []input.Keysym) error {
	const maxLooks = 5
	if !b.config.Recorded {
		return b.devices.Type(ctx, keys)
	}
	runes := []rune(strings.ReplaceAll(text, "\r\n", "\n"))
	var shown strings.Builder
	for look := 1; len(keys) > 0; look++ {
		var field elements.Field
		var echo func(context.Context) string
		n := len(keys)
		if look <= maxLooks {
			field, echo = b.focused(ctx)
			// The keyboard may move on at a tab, or at a newline in a field of one line.
			if i := slices.IndexFunc(runes, func(r rune) bool { return r == '\t' || field != elements.ManyLines && (r == '\n' || r == '\r') }); i >= 0 {
				n = i + 1
			}
		}
		part := string(runes[:n])
		if err := b.devices.Type(ctx, keys[:n]); err != nil {
			return err
		}
		if keys, runes = keys[n:], runes[n:]; len(keys) > 0 || field == elements.Terminal {
			b.letPageReact(ctx)
		}
		// A terminal shows what is typed, unless it is a password.
		words := strings.TrimRight(part, "\r\n\t")
		if field == elements.Unknown || field == elements.Terminal && !strings.Contains(echo(ctx), words) {
			part = elements.Mask(words) + part[len(words):]
		}
		shown.WriteString(part)
	}
	b.typed[b.step] = shown.String()
	return nil
}

// focused returns the kind of field that has the keyboard, as far as can be told quickly.
func (s *Screen) focused(ctx context.Context) (elements.Field, func(context.Context) string) {
	ctx, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
	defer cancel()
	f := s.front(ctx)
	if f.tab != nil {
		return web.Focused(ctx, f.tab), nil
	}
	app, err := s.native.Find(ctx, f.window)
	if err != nil {
		return elements.Unknown, nil
	}
	return app.Focused(ctx)
}
