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
	"computer-mcp/internal/wait"
)

const (
	// focusLimit bounds a look at the focus.
	focusLimit = 3 * time.Second
	// moveLimit is the wait for a page to pass the keyboard on, which it may do from a timer.
	moveLimit = 400 * time.Millisecond
)

var errNoTextField = errors.New("is no text field; click it instead")

func takesNoText(element surface.Known) bool {
	return slices.Contains([]surface.Role{
		surface.Button, surface.Link, surface.Checkbox, surface.Radio, surface.TabRole, surface.MenuItem, surface.Heading,
	}, element.Role)
}

// typing is a checked type action.
type typing struct {
	element *surface.Known // to click first; nil to type at the focus
	clear   bool
	text    []rune
	keys    []input.Keysym // one for each character of text
}

func (p planner) typeText(a api.Action) (step, error) {
	if a.Text == "" && !a.Clear {
		return step{}, errors.New("needs text")
	}
	keys, err := input.ParseText(a.Text)
	t := typing{clear: a.Clear, text: []rune(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(a.Text)), keys: keys}
	s := step{sends: true, fills: true, grace: settle.TypingGrace, typed: len(keys), run: t.run}
	if err != nil || a.Ref == "" {
		return s, err
	}
	element, err := p.find(a.Ref)
	if err != nil {
		return step{}, err
	}
	t.element = &element
	s.run, s.points = t.run, true
	if form, ok := dateForms[element.Input]; ok {
		s.run, err = setDate(element, form, a.Text)
	} else if element.Role == surface.Slider {
		s.run, err = setSlider(element, a.Text)
	} else if takesNoText(element) {
		err = errNoTextField
	}
	if err != nil {
		return step{}, &ElementError{Element: element, Cause: err}
	}
	return s, nil
}

func (t typing) run(ctx context.Context, b *batch) error {
	if t.element != nil {
		if err := b.enterField(ctx, *t.element); err != nil {
			return err
		}
	}
	w := &typist{batch: b, element: t.element, text: t.text, keys: t.keys}
	w.look(ctx, len(t.text) == 0 || !isSeparator(t.text[0]))
	if t.element != nil && t.element.Role == surface.Terminal {
		w.field.Kind, w.unread = surface.TerminalField, nil
	}
	err := context.Cause(ctx)
	switch {
	case err != nil:
	case w.field.Sheet != nil || isSheetCell(t.element):
		return w.fillSheet(ctx, t.clear)
	case t.clear:
		err = w.clear(ctx)
	case t.element != nil:
		err = w.goToEnd(ctx)
	}
	if err != nil {
		return err
	}
	return w.send(ctx)
}

// enterField clicks an element, and fails if that leaves the keyboard in another field.
func (b *batch) enterField(ctx context.Context, element surface.Known) error {
	if err := b.clickOn(ctx, element); err != nil {
		return err
	}
	moved := wait.Until(ctx, moveLimit, func() bool {
		state, err := b.stateOf(ctx, element)
		return err != nil || state.States.Has(surface.Focused)
	})
	if moved {
		return nil
	}
	if field, _ := b.focus(ctx); field.Editor != nil {
		return &ElementError{Element: element, Cause: ErrNotFocused}
	}
	return context.Cause(ctx)
}

func (b *batch) focus(ctx context.Context) (surface.Field, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, focusLimit, ErrNoAnswer)
	defer cancel()
	return b.surfaces.Front(ctx).Focus(ctx)
}

// clear must know a terminal. There, the keys that empty a text field only go to the start of the line,
// and the old line would run as the end of the new one. Outside a field they would delete whatever is shown.
func (w *typist) clear(ctx context.Context) error {
	switch field := w.field; {
	case w.unread != nil:
		return ErrFocusUnknown
	case field.Kind == surface.TerminalField:
		w.batch.actor.echoes.forgetLine()
		return w.batch.press(ctx, "end", "ctrl+u")
	case field.Kind == surface.NoField && len(w.text) == 0:
		w.batch.note(Note{Kind: Fieldless})
		return nil
	case field.Kind == surface.NoField:
		w.toClear = true
		return nil
	case inParts(field) && len(w.text) > 0, field.Editor != nil && field.Content.Text() == "":
		return nil
	}
	w.cleared = true
	return w.prepare(ctx, "ctrl+a", "backspace")
}

// inParts reports whether a field is made of parts, as a date is. Keys replace what those hold.
func inParts(field surface.Field) bool {
	return field.Input != "" || field.Kind == surface.OneLineField && field.Content.Fidelity == surface.Partial
}

// goToEnd is only for a field. In a grid, the same keys would go to the last cell.
func (w *typist) goToEnd(ctx context.Context) error {
	content, role := w.field.Content, w.element.Role
	atEnd := w.field.Editor != nil && (content.Text() == "" || content.Fidelity == surface.Exact && content.Selected+content.After == "")
	noField := w.field.Kind == surface.NoField || w.field.Editor == nil && !role.IsField()
	if atEnd || inParts(w.field) || noField || w.field.Kind == surface.TerminalField || content.Fidelity == surface.Chosen {
		return nil
	}
	return w.prepare(ctx, "ctrl+end")
}

// prepare presses keys in the field, and reads what they have made of it.
func (w *typist) prepare(ctx context.Context, keys ...string) error {
	if err := w.batch.press(ctx, keys...); err != nil || w.field.Editor == nil {
		return err
	}
	err := w.batch.react(ctx)
	w.look(ctx, false)
	return err
}
