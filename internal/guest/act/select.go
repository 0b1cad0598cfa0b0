package act

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/wait"
)

const (
	// dropDownLimit is the wait for a drop-down to open, to offer the option, or to close.
	dropDownLimit = 2 * time.Second
	// scrollArrow is the height of what covers an end of a menu that does not fit on the screen.
	scrollArrow = 40
	stepTries   = 5
)

func (p planner) choose(a api.Action) (step, error) {
	if a.Ref == "" || a.Text == "" {
		return step{}, errors.New("needs ref, the list or drop-down, and text, the option to choose")
	}
	list, err := p.refs.Find(a.Ref)
	if err != nil {
		return step{}, err
	}
	modifiers, err := input.ParseModifiers(a.Modifiers)
	return step{sends: true, run: func(ctx context.Context, b *batch) error {
		if list.Private {
			b.effect.Entered = []Entry{{Text: a.Text, Exposure: Private}}
		}
		state, err := list.Node.DropDown(ctx)
		switch {
		case err != nil:
			return &ElementError{Element: list, Cause: err}
		case state != nil:
			return b.chooseByKeys(ctx, list, state, a.Text)
		}
		return b.devices.Holding(ctx, modifiers, func() error { return b.chooseByClick(ctx, list, a.Text) })
	}}, err
}

// pick returns the option that is the text, or failing that the only one that holds it.
func pick(options []string, text string) (int, error) {
	wanted := surface.Tidy(text)
	if i := slices.IndexFunc(options, func(option string) bool { return surface.Tidy(option) == wanted }); i >= 0 {
		return i, nil
	}
	if i := slices.IndexFunc(options, func(option string) bool { return strings.EqualFold(surface.Tidy(option), wanted) }); i >= 0 {
		return i, nil
	}
	var near []string
	for _, option := range options {
		if (surface.Query{Find: text}).Matches(option) {
			near = append(near, option)
		}
	}
	switch len(near) {
	case 0:
		return 0, &NoOption{Text: text, Options: options}
	case 1:
		return slices.Index(options, near[0]), nil
	}
	return 0, &NoOption{Text: text, Options: near, Several: true}
}

func times(count int, key string) []string { return slices.Repeat([]string{key}, max(0, count)) }

// chooseByKeys opens a drop-down and moves within its list, so that its owner sees one change.
func (b *batch) chooseByKeys(ctx context.Context, list surface.Known, state *surface.DropDown, text string) error {
	index, err := pick(state.Options, text)
	if err == nil && !state.Open {
		err = b.clickOn(ctx, list)
	}
	if err != nil {
		return err
	}
	if !becomes(ctx, list, true) {
		return &ElementError{Element: list, Cause: ErrNotOpened}
	}
	if err := b.press(ctx, slices.Concat([]string{"home"}, times(index, "down"), []string{"enter"})...); err != nil {
		return err
	}
	if !becomes(ctx, list, false) {
		return &ElementError{Element: list, Cause: ErrNotChosen}
	}
	return nil
}

// becomes reports whether a drop-down opens or closes. One that is gone passes: the choice may have led to another page.
func becomes(ctx context.Context, list surface.Known, open bool) bool {
	return wait.Until(ctx, dropDownLimit, func() bool {
		now, err := list.Node.DropDown(ctx)
		return err != nil || now == nil || now.Open == open
	})
}

// menu is an open list whose options are elements.
type menu struct {
	surfaces surface.Finder
	list     surface.Known
	foreign  []surface.Element // options that were there before it opened, and so belong to other lists
}

func (m menu) everything(ctx context.Context) []surface.Element {
	found, _ := m.surfaces.Front(ctx).List(ctx, surface.Query{All: true})
	return found.Elements
}

func (m menu) options(ctx context.Context) (options []surface.Element) {
	for _, e := range m.everything(ctx) {
		elsewhere := m.list.Role == surface.Listbox && e.List != m.list.Node.Key()
		if e.Role.IsOption() && !elsewhere && indexOf(m.foreign, e.Node) < 0 {
			options = append(options, e)
		}
	}
	return options
}

func indexOf(elements []surface.Element, node surface.Node) int {
	key := node.Key()
	return slices.IndexFunc(elements, func(e surface.Element) bool { return e.Node.Key() == key })
}

// await returns the option with the text, once the list offers it.
func (m menu) await(ctx context.Context, text string) (chosen surface.Element, err error) {
	wait.Until(ctx, dropDownLimit, func() bool {
		options := m.options(ctx)
		names := make([]string, len(options))
		for i, e := range options {
			names[i] = e.Name
		}
		var i int
		if i, err = pick(names, text); err == nil {
			chosen = options[i]
		}
		return err == nil
	})
	return chosen, cmp.Or(context.Cause(ctx), err)
}

func (b *batch) openMenu(ctx context.Context, list surface.Known) (menu, error) {
	m := menu{surfaces: b.surfaces, list: list}
	if list.Role == surface.Listbox {
		return m, b.aimAt(ctx, list)
	}
	key := list.Node.Key()
	var options []surface.Element
	for _, e := range m.everything(ctx) {
		if e.Node.Key() == key && e.States.Has(surface.Expanded) || e.Role.IsOption() && e.List == key {
			return m, nil
		}
		if e.Role.IsOption() {
			options = append(options, e)
		}
	}
	m.foreign = options
	return m, b.clickOn(ctx, list)
}

// chooseByClick opens a drop-down of the page's or application's own making, and clicks the option.
func (b *batch) chooseByClick(ctx context.Context, list surface.Known, text string) error {
	m, err := b.openMenu(ctx, list)
	if err != nil {
		return err
	}
	chosen, err := m.await(ctx, text)
	if err != nil {
		return err
	}
	inDropDown := list.Role != surface.Listbox && chosen.List == list.Node.Key()
	if inDropDown && !chosen.At.In(b.actor.Screen.Area().Inset(scrollArrow)) {
		return b.stepTo(ctx, m, chosen)
	}
	return b.clickOn(ctx, b.actor.Refs.Name([]surface.Element{chosen}, list.Window)[0])
}

// stepTo takes an option that is out of the pointer's reach, and presses Enter only once that is the selected one.
func (b *batch) stepTo(ctx context.Context, m menu, chosen surface.Element) error {
	for range stepTries {
		options := m.options(ctx)
		goal := indexOf(options, chosen.Node)
		at := slices.IndexFunc(options, func(e surface.Element) bool { return e.States.Has(surface.Selected) })
		if goal < 0 {
			break
		}
		if at == goal {
			return b.press(ctx, "enter")
		}
		if err := b.press(ctx, append(times(goal-at, "down"), times(at-goal, "up")...)...); err != nil {
			return err
		}
		if err := b.react(ctx); err != nil {
			return err
		}
	}
	return &UnreachedOption{Name: chosen.Name}
}
