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
	"computer-mcp/internal/guest/surface/elements"
	"computer-mcp/internal/guest/surface/web"
)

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
		others = slices.DeleteFunc(now, func(e elements.Element) bool { return !isOption(e) })
		err = b.clickOn(ctx, k)
	}
	if err != nil {
		return err
	}
	offer := func() []elements.Element {
		return slices.DeleteFunc(listed(), func(e elements.Element) bool {
			return !isOption(e) || slices.ContainsFunc(others, func(other elements.Element) bool { return other.Node.Key() == e.Node.Key() }) ||
				k.Role == "listbox" && e.List != k.Node.Key()
		})
	}
	var chosen elements.Element
	poll(ctx, 2*time.Second, func() bool {
		offered := offer()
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
	const scrollArrow = 40 // covers an end of a menu that does not fit
	if k.Role != "listbox" && chosen.List == k.Node.Key() && !chosen.At.In(pointer{b.Screen}.Area().Inset(scrollArrow)) {
		return b.stepTo(ctx, chosen, offer)
	}
	return b.clickOn(ctx, b.refs.Name([]elements.Element{chosen}, k.Window)[0])
}

// stepTo takes an option that is out of the pointer's reach, and presses Enter only once that is the selected one.
func (b *batch) stepTo(ctx context.Context, chosen elements.Element, offer func() []elements.Element) error {
	for range 5 {
		offered := offer()
		goal := slices.IndexFunc(offered, func(e elements.Element) bool { return e.Node.Key() == chosen.Node.Key() })
		at := slices.IndexFunc(offered, func(e elements.Element) bool { return slices.Contains(e.States, "selected") })
		if goal < 0 {
			break
		}
		if at == goal {
			return b.press(ctx, "enter")
		}
		keys := slices.Concat(slices.Repeat([]string{"down"}, max(0, goal-at)), slices.Repeat([]string{"up"}, max(0, at-goal)))
		if err := cmp.Or(b.press(ctx, keys...), b.react(ctx)); err != nil {
			return err
		}
	}
	return fmt.Errorf("%.80q cannot be reached; the list is open, so scroll it and click the option", chosen.Name)
}

func isOption(e elements.Element) bool {
	return strings.HasPrefix(e.Role, "menuitem") || e.Role == "option" || e.Role == "treeitem"
}

func isExpanded(listed []elements.Element, node elements.Node) bool {
	return slices.ContainsFunc(listed, func(e elements.Element) bool {
		return e.Node.Key() == node.Key() && slices.Contains(e.States, "expanded") || isOption(e) && e.List == node.Key()
	})
}
