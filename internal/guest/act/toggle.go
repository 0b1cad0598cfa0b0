package act

import (
	"context"
	"slices"
	"time"

	"computer-mcp/internal/guest/surface"
)

// statePatience covers a control that shows its new state only after a short delay.
const statePatience = 400 * time.Millisecond

const tickStates = surface.Checked | surface.Mixed | surface.Unchecked

var (
	toggled = []surface.Role{surface.Checkbox, surface.Switch, surface.MenuItemCheckbox}
	taken   = []surface.Role{surface.Radio, surface.MenuItemRadio, surface.Option, surface.TabRole}
)

// expectState reads an element that is about to be clicked, and expects the change that a click makes of its kind.
func (b *batch) expectState(ctx context.Context, k surface.Known) error {
	toggles := slices.Contains(toggled, k.Role)
	if !toggles && !slices.Contains(taken, k.Role) && !isSheetCell(&k) {
		return nil
	}
	before, err := b.stateOf(ctx, k)
	if err != nil {
		return elementError(ctx, k, err)
	}
	const on = surface.Checked | surface.Selected
	// One that is on already may rightly stay so, and one with no state has none to change.
	if !toggles && before.States.Has(on) || !before.States.Has(tickStates) && (toggles || !before.Selectable) {
		return nil
	}
	b.expectOf(k, func(now surface.State) *Note {
		// An item of a menu may open the next level instead.
		opened := k.Role.IsOption() && now.States.Has(surface.Expanded)
		if now.Hidden || opened || now.States&tickStates != before.States&tickStates || !toggles && now.States.Has(on) {
			return nil
		}
		return &Note{Kind: Stayed, State: now.States & tickStates}
	})
	return nil
}

// expectOf adds a check of an element's state. It passes if the input has led on from the element.
func (b *batch) expectOf(k surface.Known, judge func(surface.State) *Note) {
	b.expect(check{key: k.Ref, patience: statePatience, look: func(ctx context.Context) (*Note, error) {
		now, err := b.stateOf(ctx, k)
		if overtaken(err) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		note := judge(now)
		if note != nil {
			note.Element, note.Exposure = &k, Shown
			if k.Private {
				note.Exposure = Private
			}
		}
		return note, nil
	}})
}
