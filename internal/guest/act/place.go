package act

import (
	"context"
	"errors"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
)

// namesPlace reports whether an action has the ref of a whole window or tab.
func (p planner) namesPlace(a api.Action) bool {
	isPlace := func(ref string) bool {
		k, _ := p.refs.Find(ref)
		_, is := k.Node.(surface.Place)
		return is
	}
	return isPlace(a.Ref) || isPlace(a.ToRef)
}

// bring plans an action that namesPlace.
func (p planner) bring(a api.Action) (step, error) {
	k, _ := p.refs.Find(a.Ref)
	place, ok := k.Node.(surface.Place)
	plain := (a.Button == "" || a.Button == "left") && len(a.Modifiers) == 0
	if !ok || a.Kind != "click" || !plain {
		return step{}, errors.New("has the ref of a whole window or tab, which takes only a plain click; that brings it forward")
	}
	return step{sends: true, run: func(ctx context.Context, b *batch) error {
		if k.Window == 0 { // its screen has ended
			return elementError(ctx, k, surface.ErrGone)
		}
		return elementError(ctx, k, b.bring(ctx, place))
	}}, nil
}

// bring gives a window or a tab the keyboard.
func (b *batch) bring(ctx context.Context, place surface.Place) error {
	if place.Tab != "" {
		window, err := b.actor.Browser.ShowTab(ctx, place.Tab)
		if err != nil {
			return err
		}
		place.Window, place.PID = window.ID, window.PID
	}
	isIt := func(w screen.Window) bool { return w.ID == place.Window && w.PID == place.PID }
	if !b.raise(ctx, isIt) {
		return surface.ErrGone
	}
	if active := b.display.Active(); !isIt(active) { // its own dialog takes the keyboard for it
		return &surface.Cover{Kind: surface.ByWindow, Text: active.Title}
	}
	return nil
}
