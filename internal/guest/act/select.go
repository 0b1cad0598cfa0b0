package act

import (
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
)

func (p planner) choose(a api.Action) (step, error) {
	if a.Ref == "" || a.Text == "" {
		return step{}, errors.New("needs ref or target, the list or drop-down, and text, the option to choose")
	}
	list, err := p.find(a.Ref)
	if err != nil {
		return step{}, err
	}
	modifiers, err := input.ParseModifiers(a.Modifiers)
	return step{sends: true, points: true, fills: true, run: func(ctx context.Context, b *batch) error {
		if list.Private {
			b.noteEntry(a.Text, true)
		}
		list := b.actor.Refs.Latest(list)
		state, err := list.Node.DropDown(ctx)
		if errors.Is(err, surface.ErrGone) {
			if list, err = b.follow(ctx, list); err == nil {
				state, err = list.Node.DropDown(ctx)
			}
		}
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
		if surface.Holds(option, text) {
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
	list = b.actor.Refs.Latest(list)
	if err := becomes(ctx, list, true, ErrNotOpened); err != nil {
		return elementError(ctx, list, err)
	}
	if err := b.press(ctx, slices.Concat([]string{"home"}, times(index, "down"), []string{"enter"})...); err != nil {
		return err
	}
	if err := becomes(ctx, list, false, ErrNotChosen); err != nil && !overtaken(err) {
		return elementError(ctx, list, err)
	}
	b.expectValue(list, func(now string) bool { return now == state.Options[index] })
	return nil
}

// becomes waits for a drop-down to open or close, and returns the failure if it does not.
func becomes(ctx context.Context, list surface.Known, open bool, failure error) (err error) {
	wait.Until(ctx, dropDownLimit, func() bool {
		var now *surface.DropDown
		if now, err = list.Node.DropDown(ctx); err == nil && now != nil && now.Open != open {
			err = failure
		}
		return !errors.Is(err, failure)
	})
	return err
}
