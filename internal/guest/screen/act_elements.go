package screen

import (
	"context"
	"fmt"
	"image"
	"slices"

	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/screen/x11"
	"computer-mcp/internal/guest/surface/elements"
)

// pointer is the elements.Pointer of a screen.
type pointer struct{ *Screen }

func (p pointer) Dragging() bool              { return p.devices.Dragging() }
func (p pointer) Area() image.Rectangle       { return image.Rectangle{Max: p.Display.Size()} }
func (p pointer) PopupAt(at image.Point) bool { return p.Display.PopupAt(at) }

// Move always makes a motion event, even if the pointer is there already.
func (p pointer) Move(ctx context.Context, to image.Point) error {
	if at, _, _ := p.Display.Pointer(); at == to {
		to.X++
	}
	return p.devices.Move(ctx, to)
}

func (b *batch) aimAt(ctx context.Context, k elements.Known) error {
	var err error
	if active := b.Display.Active(); active.ID == k.Window {
		err = k.Node.Aim(ctx, pointer{b.Screen})
	} else if slices.ContainsFunc(b.Display.Windows(), func(w x11.Window) bool { return w.ID == k.Window }) {
		err = fmt.Errorf("is covered: its window is behind %q; close that, or use a focus action", elements.Shorten(active.Title, 80))
	} else {
		err = elements.ErrGone
	}
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%s %w", k.Label(), err)
	}
	return context.Cause(ctx)
}

// clickOn clicks an element, and lets its application react.
func (b *batch) clickOn(ctx context.Context, k elements.Known) error {
	if err := b.aimAt(ctx, k); err != nil {
		return err
	}
	b.devices.Click(input.Left, 1)
	return b.react(ctx)
}

func (b *batch) react(ctx context.Context) error {
	err := b.devices.Delivered(ctx)
	b.letPageReact(ctx)
	return err
}

// press presses keys that are known to be valid.
func (b *batch) press(ctx context.Context, names ...string) error {
	for _, name := range names {
		chord, _ := input.ParseChord(name, nil)
		if err := b.devices.Press(ctx, chord, 0); err != nil {
			return err
		}
	}
	return nil
}
