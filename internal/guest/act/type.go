package act

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/settle"
	"computer-mcp/internal/guest/surface"
)

const (
	// glanceLimit bounds a look at the focus for the timeline, which masks what it cannot place.
	glanceLimit = 300 * time.Millisecond
	maxGlances  = 5
	// focusLimit bounds a look at the focus on which the keys to press depend.
	focusLimit = 3 * time.Second
)

// typing is a checked type action.
type typing struct {
	field *surface.Known // to click first; nil to type at the focus
	clear bool
	first []string // keys to press before the text
	text  []rune
	keys  []input.Keysym // one for each character of text
}

func (p planner) typeText(a api.Action) (step, error) {
	if a.Text == "" && !a.Clear {
		return step{}, errors.New("needs text")
	}
	t, text := &typing{clear: a.Clear}, a.Text
	if a.Ref != "" {
		field, err := p.refs.Find(a.Ref)
		if err != nil {
			return step{}, err
		}
		t.field = &field
		set, err := keysToSet(field.Element, a.Text)
		switch {
		case err != nil:
			return step{}, &ElementError{Element: field, Cause: err}
		case set != nil:
			t.clear, t.first, text = false, set.keys, set.text
		case !a.Clear && field.Role != surface.Terminal:
			t.first = []string{"ctrl+end"}
		}
	}
	var err error
	t.text = []rune(strings.ReplaceAll(text, "\r\n", "\n"))
	t.keys, err = input.ParseText(text)
	return step{sends: true, grace: settle.TypingGrace, typed: len(t.keys), run: t.run}, err
}

func (t *typing) run(ctx context.Context, b *batch) error {
	if t.field != nil {
		if err := b.clickOn(ctx, *t.field); err != nil {
			return err
		}
	}
	if t.clear {
		if err := t.clearField(ctx, b); err != nil {
			return err
		}
	}
	if err := b.press(ctx, t.first...); err != nil || len(t.keys) == 0 {
		return err
	}
	if t.keys[len(t.keys)-1] == input.Enter {
		return b.submit(ctx, func() error { return t.send(ctx, b) })
	}
	return t.send(ctx, b)
}

// clearField must know a terminal. There, the keys that empty a text field only go to the start of the line,
// and the old line would run as the end of the new one.
func (t *typing) clearField(ctx context.Context, b *batch) error {
	inTerminal := t.field != nil && t.field.Role == surface.Terminal
	if !inTerminal {
		field, err := b.focus(ctx, focusLimit)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			return ErrFocusUnknown
		}
		inTerminal = field.Kind == surface.TerminalField
	}
	if inTerminal {
		return b.press(ctx, "end", "ctrl+u")
	}
	return b.press(ctx, "ctrl+a", "backspace")
}

func (b *batch) focus(ctx context.Context, limit time.Duration) (surface.Field, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return b.surfaces.Front(ctx).Focus(ctx)
}

// send types the text. For a timeline it does so field by field, and notes where each part went.
func (t *typing) send(ctx context.Context, b *batch) error {
	if !b.actor.Recorded {
		return b.typeKeys(ctx, t.keys)
	}
	for start, glances := 0, 0; start < len(t.keys); glances++ {
		var field surface.Field
		end := len(t.keys)
		if glances < maxGlances {
			field, _ = b.focus(ctx, glanceLimit)
			end = start + staysIn(field, t.text[start:])
		}
		field.Private = field.Private || start == 0 && t.field != nil && t.field.Private
		if err := b.enter(ctx, field, string(t.text[start:end]), t.keys[start:end]); err != nil {
			return err
		}
		if end < len(t.keys) && field.Echo == nil {
			b.settler.React(ctx)
		}
		start = end
	}
	return nil
}

// enter types one field's part. It is noted first, so that a private one is known even if only some of it arrives.
func (b *batch) enter(ctx context.Context, field surface.Field, text string, keys []input.Keysym) error {
	b.effect.Entered = append(b.effect.Entered, Entry{Text: text, Exposure: exposure(field)})
	if field.Echo == nil {
		return b.typeKeys(ctx, keys)
	}
	// A terminal shows what is typed, unless it is a password.
	words := strings.TrimRight(text, "\r\n\t")
	before := strings.Count(field.Echo(ctx), words)
	if err := b.typeKeys(ctx, keys); err != nil {
		return err
	}
	b.settler.React(ctx)
	if strings.Count(field.Echo(ctx), words) > before {
		b.effect.Entered[len(b.effect.Entered)-1].Exposure = Shown
	}
	return nil
}

// staysIn returns how many characters are sure to go to the field. The keyboard may move on at a tab, or at
// a newline in a field of one line.
func staysIn(field surface.Field, text []rune) int {
	i := slices.IndexFunc(text, func(r rune) bool {
		return r == '\t' || field.Kind != surface.ManyLinesField && (r == '\n' || r == '\r')
	})
	if i < 0 {
		return len(text)
	}
	return i + 1
}

func exposure(field surface.Field) Exposure {
	switch {
	case field.Private:
		return Private
	case field.Kind == surface.UnknownField, field.Kind == surface.TerminalField:
		return Unshown
	}
	return Shown
}
