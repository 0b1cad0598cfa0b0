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
		n := &node{object: t.object, role: t.role(ctx)}
		n.states, err = t.states(ctx)
		if n.states&defunct != 0 {
			return cmp.Or(err, error(surface.ErrGone))
		}
		state = surface.State{States: n.shownStates() | surface.Focused, Hidden: n.states&showing == 0, Selectable: n.states&selectable != 0}
		switch roles[n.role] {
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

// choice returns all the ways in which toolkits give a drop-down's choice: as its name, text or selected child.
func (t *target) choice(ctx context.Context) string {
	shown := t.name(ctx) + " " + t.text(ctx, valueLength, false)
	var selected address
	if t.call(ctx, "Selection.GetSelectedChild", int32(0)).Store(&selected) == nil {
		for _, option := range t.objects([]address{selected}) {
			shown += " " + option.name(ctx)
		}
	}
	for _, child := range t.children(ctx) {
		if roles[child.role(ctx)] == surface.Textbox {
			shown += " " + child.text(ctx, valueLength, false)
		}
	}
	return surface.Tidy(shown)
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
