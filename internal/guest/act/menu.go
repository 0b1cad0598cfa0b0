package act

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/wait"
)

const stepTries = 5

// menu is an open list whose options are elements.
type menu struct {
	surfaces surface.Finder
	list     surface.Known
	foreign  []surface.Element // what was there before it opened, and so belongs to something else
	opened   bool              // by this action
	offered  *[]string         // the names of all the options that have been seen
}

func (m menu) everything(ctx context.Context) ([]surface.Element, error) {
	found, err := m.surfaces.Front(ctx).List(ctx, surface.Query{All: true})
	return found.Elements, err
}

// choosable are the roles of the items of a list that does not call them options.
var choosable = []surface.Role{surface.Clickable, surface.Link, surface.Button}

// options are those with an option's role or, if there are none, whatever has appeared that invites clicks.
func (m menu) options(ctx context.Context) (options []surface.Element, err error) {
	all, err := m.everything(ctx)
	var roleless []surface.Element
	for _, e := range all {
		switch elsewhere := m.list.Role == surface.Listbox && e.List != m.list.Node.Key(); {
		case elsewhere || !e.Role.IsOption() && !slices.Contains(choosable, e.Role) || indexOf(m.foreign, e.Node) >= 0:
		case e.Role.IsOption():
			options = append(options, e)
		case m.opened && e.Name != "" && !e.Outer:
			roleless = append(roleless, e)
		}
	}
	if options == nil {
		return roleless, err
	}
	return options, err
}

func indexOf(elements []surface.Element, node surface.Node) int {
	key := node.Key()
	return slices.IndexFunc(elements, func(e surface.Element) bool { return e.Node.Key() == key })
}

// await returns the option with the text, once the list offers it.
func (m menu) await(ctx context.Context, text string, limit time.Duration) (chosen surface.Element, err error) {
	wait.Until(ctx, limit, func() bool {
		var options []surface.Element
		if options, err = m.options(ctx); err != nil {
			return false
		}
		*m.offered = append(*m.offered, lacking(namesOf(options), *m.offered, strings.ToLower)...)
		var i int
		if i, err = pick(namesOf(options), text); err == nil {
			chosen = options[i]
		}
		return err == nil
	})
	return chosen, cmp.Or(context.Cause(ctx), err)
}

func (b *batch) openMenu(ctx context.Context, list surface.Known) (m menu, err error) {
	m = menu{surfaces: b.surfaces, list: list, offered: new([]string)}
	if list.Role == surface.Listbox {
		m.list, err = b.aimAt(ctx, list)
		return m, err
	}
	all, err := m.everything(ctx)
	if err != nil {
		return m, elementError(ctx, list, err)
	}
	key := list.Node.Key()
	for _, e := range all {
		if e.Role.IsOption() && e.List == key {
			return m, nil
		}
	}
	if at := indexOf(all, list.Node); at >= 0 && all[at].States.Has(surface.Expanded) {
		if slices.ContainsFunc(all, func(e surface.Element) bool { return e.Role.IsOption() }) {
			return m, nil
		}
		// Options that have no role are known only by their appearing.
		if all, err = b.closeMenu(ctx, m, all); err != nil {
			return m, err
		}
	}
	m.foreign, m.opened = all, true
	if err := b.clickOpen(ctx, m.list); err != nil {
		return m, err
	}
	return m, b.pauseInside(ctx)
}

func (b *batch) clickOpen(ctx context.Context, list surface.Known) error {
	if _, ok := list.Node.(surface.Arrowed); !ok {
		return b.clickOn(ctx, list)
	}
	list, err := b.aimAt(ctx, list)
	if err != nil {
		return err
	}
	if err := list.Node.(surface.Arrowed).Arrow().Aim(ctx, pointer{screen: b.actor.Screen, devices: b.devices}); err != nil {
		return elementError(ctx, list, err)
	}
	b.devices.Click(input.Left, 1)
	b.actor.Refs.NoteUse(list.Ref)
	return b.react(ctx)
}

// closeMenu returns what is left of the elements once the list has gone, which may begin only after a delay.
func (b *batch) closeMenu(ctx context.Context, m menu, open []surface.Element) (left []surface.Element, err error) {
	if err := b.press(ctx, "escape"); err != nil {
		return nil, err
	}
	wait.Until(ctx, dropDownLimit, func() bool {
		left, err = m.everything(ctx)
		return err != nil || len(left) < len(open)
	})
	return left, err
}

// pauseInside lets a list open or fill.
func (b *batch) pauseInside(ctx context.Context) error {
	err := b.deliver(ctx, 0)
	b.settler.Follow(ctx, false)
	return err
}

// search finds the option. A list may offer it only when it is searched, or scrolled.
func (b *batch) search(ctx context.Context, m menu, text string) (surface.Element, error) {
	chosen, err := m.await(ctx, text, 0)
	if err == nil && strings.EqualFold(chosen.Name, surface.Tidy(text)) {
		return chosen, nil
	}
	switch searched, err := b.filter(ctx, m, text); {
	case err != nil:
		return chosen, err
	case searched:
		return m.await(ctx, text, dropDownLimit)
	}
	if err != nil {
		chosen, err = m.await(ctx, text, dropDownLimit/4)
	}
	if missing, ok := errors.AsType[*NoOption](err); ok && !missing.Several {
		return b.leaf(ctx, m, text)
	}
	return chosen, err
}

// filter types the text into a drop-down, and reports whether it is one that takes text.
func (b *batch) filter(ctx context.Context, m menu, text string) (bool, error) {
	keys, unfit := input.ParseText(surface.Tidy(text))
	if !m.list.Role.IsField() || unfit != nil {
		return false, nil //nolint:nilerr // it can still be scrolled
	}
	field, err := b.focus(ctx)
	if err != nil || field.Editor == nil || field.ReadOnly || field.Content.Fidelity != surface.Exact {
		return false, err
	}
	if field.Content.Text() != "" {
		if m.list.Role != surface.Combobox { // it may be a plain field, whose text would be lost
			return false, nil
		}
		if err := b.press(ctx, "ctrl+a"); err != nil {
			return false, err
		}
	}
	if err := b.devices.Type(ctx, keys); err != nil {
		return false, err
	}
	return true, b.pauseInside(ctx)
}

// leaf scrolls through a list that has elements for only the options near its view, down and then up.
func (b *batch) leaf(ctx context.Context, m menu, text string) (surface.Element, error) {
	const maxPages, notches = 100, 2
	var seen []string
	for _, wheel := range []input.Button{input.WheelDown, input.WheelUp} {
		var last []string
		for range maxPages {
			options, err := m.options(ctx)
			names := namesOf(options)
			if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, surface.Tidy(text)) }); i >= 0 {
				return options[i], nil
			}
			options = slices.DeleteFunc(options, func(e surface.Element) bool { return !e.InView })
			if err != nil || len(options) == 0 || slices.Equal(names, last) {
				break
			}
			last, seen = names, append(seen, lacking(names, seen, strings.ToLower)...)
			b.display.MovePointer(options[len(options)/2].At)
			b.devices.Click(wheel, notches)
			if err := b.pauseInside(ctx); err != nil {
				return surface.Element{}, err
			}
		}
	}
	// It may have been slow to open, or hold the text as part of an option.
	chosen, err := m.await(ctx, text, dropDownLimit)
	if missing, ok := errors.AsType[*NoOption](err); ok && len(seen) > len(missing.Options) && !missing.Several {
		missing.Options = seen
	}
	return chosen, err
}

func namesOf(elements []surface.Element) []string {
	names := make([]string, len(elements))
	for i, e := range elements {
		names[i] = e.Name
	}
	return names
}

// chooseByClick opens a drop-down of the page's or application's own making, and clicks the option.
func (b *batch) chooseByClick(ctx context.Context, list surface.Known, text string) error {
	before, err := b.stateOf(ctx, list)
	if err != nil {
		return elementError(ctx, list, err)
	}
	m, err := b.openMenu(ctx, b.actor.Refs.Latest(list))
	if err != nil {
		return err
	}
	b.forget(list.Ref)
	if len(b.checks) > 0 { // the choice replaces what was typed to find it
		field, _ := b.focus(ctx)
		b.forget(field.Key)
	}
	chosen, err := b.search(ctx, m, text)
	if err != nil {
		return err
	}
	option := b.actor.Refs.Name(surface.Listing{Elements: []surface.Element{chosen}}, list.Window, true)[0]
	inDropDown := list.Role != surface.Listbox && chosen.List == list.Node.Key()
	switch list.Role {
	case surface.Listbox:
		err = b.clickOn(ctx, option)
		b.expectOf(option, func(now surface.State) *Note {
			if now.Hidden || !now.Selectable || now.States.Has(surface.Selected|surface.Checked) {
				return nil
			}
			return &Note{Kind: Stayed}
		})
		b.checks[len(b.checks)-1].key = list.Ref // so that a later choice replaces it
	default:
		if err = b.clickOn(ctx, option); inDropDown && errors.Is(err, surface.ErrUnrevealed) {
			err = b.stepTo(ctx, m, chosen)
		}
	}
	if err == nil && list.Role == surface.Combobox {
		b.expectValue(list, func(now string) bool { return showsChoice(*m.offered, chosen.Name, before.Value, now) })
	}
	return err
}

// showsChoice judges what a drop-down shows. That may be other words than the option's, but not another option's.
func showsChoice(options []string, choice, before, now string) bool {
	names := func(value, option string) bool {
		value, option = strings.ToLower(value), strings.ToLower(option)
		for _, other := range options {
			if other = strings.ToLower(other); other != option && strings.Contains(other, option) { // as "female" does "male"
				value = strings.ReplaceAll(value, other, "")
			}
		}
		return surface.Query{Find: option}.Matches(value)
	}
	if names(now, choice) {
		return true
	}
	isNew := func(option string) bool { return names(now, option) && !names(before, option) }
	return now != before && !names(before, choice) && !slices.ContainsFunc(options, isNew)
}

// stepTo takes an option that is out of the pointer's reach, and presses Enter only once that is the selected one.
func (b *batch) stepTo(ctx context.Context, m menu, chosen surface.Element) error {
	for range stepTries {
		options, err := m.options(ctx)
		if err != nil {
			return err
		}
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
