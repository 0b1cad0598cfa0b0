package native

import (
	"cmp"
	"context"
	"fmt"

	"computer-mcp/internal/guest/surface"
)

// State takes a click to have placed the keyboard, since toolkits differ in which part of a field they call focused.
func (t *target) State(ctx context.Context) (state surface.State, err error) {
	err = within(ctx, func(ctx context.Context) error {
		now, err := t.states(ctx)
		if now&defunct != 0 {
			return cmp.Or(err, error(surface.ErrGone))
		}
		role := t.listed.role
		if t.isTick {
			role = "check box"
		}
		state = surface.State{States: shownStates(role, now) | surface.Focused, Hidden: now&showing == 0, Selectable: now&selectable != 0}
		switch roles[role] {
		case surface.Slider:
			state.Value = fmt.Sprint(t.number(ctx, "CurrentValue"))
		case surface.Combobox:
			state.Value = t.choice(ctx)
			state.Mute = state.Value == ""
		}
		return nil
	})
	return state, err
}

// Set goes through the application's own means of setting a value.
func (t *target) Set(ctx context.Context, value float64) (bool, error) {
	return true, within(ctx, func(ctx context.Context) error {
		return t.setNumber(ctx, value)
	})
}

// identify gives each element its item. Its peers are those of its role that have the same parent.
func identify(elements []surface.Element, parents []*node, window *node) {
	const near = 12
	alike := map[[2]string]int{}
	for _, e := range elements {
		alike[[2]string{string(e.Role), e.Name}]++
	}
	for i := range elements {
		e := &elements[i]
		e.Item = surface.Item{Document: window.key(), Place: e.List, Alike: alike[[2]string{string(e.Role), e.Name}] > 1}
		for j := max(0, i-near); j < min(len(elements), i+near+1); j++ {
			if j != i && parents[j] == parents[i] && elements[j].Role == e.Role {
				e.Item.Peers = append(e.Item.Peers, elements[j].Name)
			}
		}
		e.Item.Named = len(e.Item.Peers) > 0 && !e.Item.Alike
	}
}
