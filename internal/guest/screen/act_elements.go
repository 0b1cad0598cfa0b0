package screen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/display"
	"computer-mcp/internal/guest/elements"
	"computer-mcp/internal/guest/input"
	"computer-mcp/internal/guest/web"
)

// pointer is the elements.Pointer of a screen.
type pointer struct{ *Screen }

func (p pointer) Dragging() bool              { return p.devices.Dragging() }
func (p pointer) PopupAt(at image.Point) bool { return p.Display.PopupAt(at) }

// Move always makes a motion event, even if the pointer is there already.
func (p pointer) Move(ctx context.Context, to image.Point) error {
	if at, _, _ := p.Display.Pointer(); at == to {
		to.X++
	}
	return p.devices.Move(ctx, to)
}

func (b *batch) aimAt(ctx context.Context, k elements.Known) error {
	var err error
	if active := b.Display.Active(); active.ID == k.Window {
		err = k.Node.Aim(ctx, pointer{b.Screen})
	} else if slices.ContainsFunc(b.Display.Windows(), func(w display.Window) bool { return w.ID == k.Window }) {
		err = fmt.Errorf("is covered: its window is behind %q; close that, or use a focus action", elements.Shorten(active.Title, 80))
	} else {
		err = elements.ErrGone
	}
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%s %w", k.Label(), err)
	}
	return context.Cause(ctx)
}

// clickOn clicks an element, and lets its application react.
func (b *batch) clickOn(ctx context.Context, k elements.Known) error {
	if err := b.aimAt(ctx, k); err != nil {
		return err
	}
	b.devices.Click(input.Left, 1)
	return b.react(ctx)
}

func (b *batch) react(ctx context.Context) error {
	err := b.devices.Delivered(ctx)
	b.letPageReact(ctx)
	return err
}

// press presses keys that are known to be valid.
func (b *batch) press(ctx context.Context, names ...string) error {
	for _, name := range names {
		chord, _ := input.ParseChord(name, nil)
		if err := b.devices.Press(ctx, chord, 0); err != nil {
			return err
		}
	}
	return nil
}

func (p planner) choose(a api.Action) (step, error) {
	if a.Ref == "" || a.Text == "" {
		return step{}, errors.New("needs ref, the list or drop-down, and text, the option to choose")
	}
	k, err := p.refs.Find(a.Ref)
	modifiers, badModifier := input.ParseModifiers(a.Modifiers)
	return step{sends: true, run: func(ctx context.Context, b *batch) error {
		state, err := web.ReadDropDown(ctx, k.Node)
		switch {
		case err != nil:
			return fmt.Errorf("%s %w", k.Label(), err)
		case state != nil:
			return b.chooseByKeys(ctx, k, state, a.Text)
		}
		return b.devices.Holding(ctx, modifiers, func() error { return b.chooseByClick(ctx, k, a.Text) })
	}}, cmp.Or(err, badModifier)
}

// pick returns the option that is the text, or failing that the only one that holds it.
func pick(options []string, text string) (int, error) {
	wanted := elements.Tidy(text)
	for _, equal := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		if i := slices.IndexFunc(options, func(option string) bool { return equal(elements.Tidy(option), wanted) }); i >= 0 {
			return i, nil
		}
	}
	near := slices.DeleteFunc(slices.Clone(options), func(option string) bool { return !elements.Query{Find: text}.Matches(option) })
	switch {
	case len(near) == 1:
		return slices.Index(options, near[0]), nil
	case len(near) > 1:
		return 0, fmt.Errorf("several options hold %.80q: %s", text, elements.Shorten(strings.Join(near, " | "), 1500))
	}
	return 0, fmt.Errorf("no option that can be chosen is %.80q; there are: %s", text, elements.Shorten(strings.Join(options, " | "), 1500))
}

// chooseByKeys opens a select and moves within its list, so that the page sees one change.
func (b *batch) chooseByKeys(ctx context.Context, k elements.Known, state *web.DropDown, text string) error {
	index, err := pick(state.Options, text)
	if err == nil && !state.Open {
		err = b.clickOn(ctx, k)
	}
	if err != nil {
		return err
	}
	becomes := func(condition func(*web.DropDown) bool) bool {
		return poll(ctx, 2*time.Second, func() bool {
			now, err := web.ReadDropDown(ctx, k.Node)
			return err != nil || now == nil || condition(now) // the choice may have led to another page
		})
	}
	if !becomes(func(now *web.DropDown) bool { return now.Open }) {
		return fmt.Errorf("%s did not open; it may be disabled", k.Label())
	}
	if err := b.press(ctx, slices.Concat([]string{"home"}, slices.Repeat([]string{"down"}, index), []string{"enter"})...); err != nil {
		return err
	}
	if !becomes(func(now *web.DropDown) bool { return !now.Open }) {
		return fmt.Errorf("%s did not take the choice; call computer_read to see its value", k.Label())
	}
	return nil
}

// chooseByClick opens a drop-down of the page's or application's own making, and clicks the option.
func (b *batch) chooseByClick(ctx context.Context, k elements.Known, text string) (err error) {
	listed := func() []elements.Element {
		found, _ := b.list(ctx, b.front(ctx), elements.Query{All: true})
		return found.Elements
	}
	// What was there before the drop-down opened belongs to other lists.
	var others []elements.Element
	if k.Role == "listbox" {
		err = b.aimAt(ctx, k)
	} else if now := listed(); !isExpanded(now, k.Node) {
		others = now
		err = b.clickOn(ctx, k)
	}
	if err != nil {
		return err
	}
	var chosen elements.Element
	poll(ctx, 2*time.Second, func() bool {
		offered := slices.DeleteFunc(listed(), func(e elements.Element) bool {
			return !isOption(e) || slices.ContainsFunc(others, func(other elements.Element) bool { return other.Node.Key() == e.Node.Key() }) ||
				k.Role == "listbox" && e.List != k.Node.Key()
		})
		names := make([]string, len(offered))
		for i, e := range offered {
			names[i] = e.Name
		}
		var i int
		if i, err = pick(names, text); err == nil {
			chosen = offered[i]
		}
		return err == nil
	})
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return b.clickOn(ctx, b.refs.Name([]elements.Element{chosen}, k.Window)[0])
}

func isOption(e elements.Element) bool {
	return strings.HasPrefix(e.Role, "menuitem") || e.Role == "option" || e.Role == "treeitem"
}

func isExpanded(listed []elements.Element, node elements.Node) bool {
	return slices.ContainsFunc(listed, func(e elements.Element) bool {
		return e.Node.Key() == node.Key() && slices.Contains(e.States, "expanded") || isOption(e) && e.List == node.Key()
	})
}
