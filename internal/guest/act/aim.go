package act

import (
	"context"
	"errors"
	"image"
	"slices"

	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/surface"
)

// maxChases bounds how often an item is followed to another element, for a page that draws itself anew all the time.
const maxChases = 12

// pointer is the surface.Pointer of a turn.
type pointer struct {
	screen  *screen.Screen
	devices *input.Devices
}

func (p pointer) Dragging() bool              { return p.devices.Dragging() }
func (p pointer) Area() image.Rectangle       { return p.screen.Area() }
func (p pointer) PopupAt(at image.Point) bool { return p.screen.Display.PopupAt(at) }

// Move always makes a motion event, even if the pointer is there already.
func (p pointer) Move(ctx context.Context, to image.Point) error {
	if at, _, _ := p.screen.Display.Pointer(); at == to {
		to.X++
	}
	return p.devices.Move(ctx, to)
}

// aimAt takes the pointer to what a ref means, and returns that as it was found.
func (b *batch) aimAt(ctx context.Context, k surface.Known) (surface.Known, error) {
	k = b.actor.Refs.Latest(k)
	err := b.checkInFront(k)
	if err == nil {
		k, err = b.chase(ctx, k)
	}
	b.aimed = b.aimed || err == nil
	return k, elementError(ctx, k, err)
}

func elementError(ctx context.Context, k surface.Known, err error) error {
	if err != nil && ctx.Err() == nil {
		return &ElementError{Element: k, Cause: err}
	}
	return context.Cause(ctx)
}

// chase aims until the pointer is on an element that stands for the item.
func (b *batch) chase(ctx context.Context, k surface.Known) (surface.Known, error) {
	confirmed := ""
	for range maxChases {
		err := k.Node.Aim(ctx, pointer{screen: b.actor.Screen, devices: b.devices})
		changed := errors.Is(err, surface.ErrChanged)
		if !changed && !errors.Is(err, surface.ErrGone) {
			return k, err
		}
		if k, err = b.follow(ctx, k); err != nil {
			return k, err
		}
		// An element whose text never rests cannot vouch for itself. It is enough that it was found right twice.
		if changed && k.Node.Key() == confirmed {
			return k, nil
		}
		confirmed = k.Node.Key()
	}
	return k, surface.ErrMoving
}

// follow looks for the element that now stands for what a ref means.
func (b *batch) follow(ctx context.Context, k surface.Known) (surface.Known, error) {
	rivals, err := k.Node.Rivals(ctx)
	if err != nil {
		return k, err
	}
	switch now, found := b.actor.Refs.Follow(k, rivals); {
	case found:
		return now, nil
	case now.Ref != "":
		return k, &Reused{Now: now}
	}
	return k, surface.ErrGone
}

// stateOf reads what a ref means, also if that has been drawn anew.
func (b *batch) stateOf(ctx context.Context, k surface.Known) (state surface.State, err error) {
	k = b.actor.Refs.Latest(k)
	for range maxChases {
		if state, err = k.Node.State(ctx); !errors.Is(err, surface.ErrGone) {
			break
		}
		if k, err = b.follow(ctx, k); err != nil {
			break
		}
		err = surface.ErrMoving
	}
	if _, reused := errors.AsType[*Reused](err); reused {
		err = surface.ErrGone
	}
	return state, err
}

func (b *batch) checkInFront(k surface.Known) error {
	active := b.display.Active()
	if k.Window != 0 && k.Window == active.ID {
		return nil
	}
	if slices.ContainsFunc(b.display.Windows(), func(w screen.Window) bool { return w.ID == k.Window }) {
		return &surface.Cover{Kind: surface.ByWindow, Text: active.Title}
	}
	return surface.ErrGone
}

// clickOn clicks an element, and lets its application react.
func (b *batch) clickOn(ctx context.Context, k surface.Known) error {
	if _, err := b.aimAt(ctx, k); err != nil {
		return err
	}
	b.devices.Click(input.Left, 1)
	b.actor.Refs.NoteUse(k.Ref)
	return b.react(ctx)
}

// react waits until the input so far has been delivered and handled.
func (b *batch) react(ctx context.Context) error {
	err := b.devices.Delivered(ctx)
	b.settler.React(ctx)
	return err
}
