package input

import (
	"context"
	"image"
	"slices"
	"time"

	"computer-mcp/internal/wait"
)

// Button is X's number for a pointer button. A wheel's notch is a click of a button too.
type Button = byte

// The buttons.
const (
	Left Button = iota + 1
	Middle
	Right
	WheelUp
	WheelDown
	WheelLeft
	WheelRight
)

const (
	dragSteps = 12
	// dragPace is a little over a frame, since pages see at most one pointer move a frame.
	dragPace = 18 * time.Millisecond
)

// Move takes the pointer to a point: at once, or in steps while a button is down, since applications
// begin a drag only after several moves.
func (d *Devices) Move(ctx context.Context, to image.Point) error {
	if !d.Dragging() {
		d.display.MovePointer(to)
		return nil
	}
	from, _, err := d.display.Pointer()
	for step := 1; step <= dragSteps && err == nil; step++ {
		d.display.MovePointer(from.Add(to.Sub(from).Mul(step).Div(dragSteps)))
		err = wait.For(ctx, dragPace)
	}
	if err != nil {
		return err
	}
	// A drop target hears of the pointer on one move and accepts it on a later one, and only real moves are passed on.
	for _, at := range []image.Point{to.Add(image.Pt(1, 0)), to} {
		d.display.MovePointer(at)
		if err := wait.For(ctx, 2*dragPace); err != nil {
			return err
		}
	}
	return nil
}

// SetButton presses or releases a button. It stays down across calls until it is released.
func (d *Devices) SetButton(button Button, down bool) {
	d.buttons = slices.DeleteFunc(d.buttons, func(held Button) bool { return held == button })
	if down {
		d.buttons = append(d.buttons, button)
	}
	d.display.SetButton(button, down)
}

// Click presses and releases a button count times.
func (d *Devices) Click(button Button, count int) {
	for i := range count {
		// Chromium takes presses with one timestamp for one event, not for a double click.
		if i > 0 && button < WheelUp && d.display.Sync() == nil {
			time.Sleep(5 * time.Millisecond)
		}
		d.SetButton(button, true)
		d.SetButton(button, false)
	}
}

// Dragging reports whether a button is down.
func (d *Devices) Dragging() bool { return len(d.buttons) > 0 }
