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
		part := string(t.text[start:end])
		echoedBefore := echoes(ctx, field, part)
		if err := b.typeKeys(ctx, t.keys[start:end]); err != nil {
			return err
		}
		if end < len(t.keys) || field.Echo != nil {
			b.settler.React(ctx)
		}
		echoed := echoes(ctx, field, part) > echoedBefore
		b.effect.Entered = append(b.effect.Entered, Entry{Text: part, Exposure: exposure(field, echoed)})
		start = end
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

// echoes counts how often a terminal shows the text.
func echoes(ctx context.Context, field surface.Field, text string) int {
	if field.Echo == nil {
		return 0
	}
	return strings.Count(field.Echo(ctx), strings.TrimRight(text, "\r\n\t"))
}

func exposure(field surface.Field, echoed bool) Exposure {
	switch {
	case field.Private:
		return Private
	case field.Kind == surface.UnknownField, field.Kind == surface.TerminalField && !echoed:
		return Unshown
	}
	return Shown
}
