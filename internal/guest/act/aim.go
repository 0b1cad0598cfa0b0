package act

import (
	"context"
	"image"
	"slices"

	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/surface"
)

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

// aimAt takes the pointer to an element.
func (b *batch) aimAt(ctx context.Context, k surface.Known) error {
	err := b.checkInFront(k)
	if err == nil {
		err = k.Node.Aim(ctx, pointer{screen: b.actor.Screen, devices: b.devices})
	}
	if err != nil && ctx.Err() == nil {
		return &ElementError{Element: k, Cause: err}
	}
	return context.Cause(ctx)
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
	if err := b.aimAt(ctx, k); err != nil {
		return err
	}
	b.devices.Click(input.Left, 1)
	return b.react(ctx)
}

// react waits until the input so far has been delivered and handled.
func (b *batch) react(ctx context.Context) error {
	err := b.devices.Delivered(ctx)
	b.settler.React(ctx)
	return err
}
