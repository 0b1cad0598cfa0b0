// Package input drives a display's keyboard and pointer.
package input

import (
	"context"
	"image"
	"slices"
	"time"
)

// Hardware is a display's synthetic keyboard and pointer, and its means of knowing that their events were read.
type Hardware interface {
	// Pointer returns where the pointer is, and whether Caps Lock is on.
	Pointer() (at image.Point, capsLock bool, err error)
	MovePointer(to image.Point)
	SetButton(button Button, down bool)
	SetKey(keycode byte, down bool)
	// Keymap returns the keysyms of each keycode, unshifted and shifted first.
	Keymap() ([][]Keysym, error)
	// Bind makes the keycodes from first on give the keysyms.
	Bind(first byte, keysyms []Keysym)

	// Sync returns once the display has handled every earlier request.
	Sync() error
	// AwaitManager reports whether the window manager has handled all earlier events before ctx ends.
	AwaitManager(context.Context) bool
	// AwaitFocused is the same for the application in front. It is false at once for one that cannot say.
	AwaitFocused(context.Context) bool
	// FocusedBusy reports whether that application is using a processor or the disk.
	FocusedBusy() bool
}

// Devices is one display's keyboard and pointer. Its user runs one method at a time.
type Devices struct {
	display Hardware
	keys    []byte // keycodes that are down
	buttons []Button
	// unconfirmed is whether the last keys went to an application that did not say that it had read them.
	unconfirmed bool
}

// New returns the display's devices.
func New(d Hardware) *Devices { return &Devices{display: d} }

// Release lets go of every key and button. It takes no context, since it must work after a cancellation.
func (d *Devices) Release() {
	d.releaseKeys()
	for _, button := range slices.Clone(d.buttons) {
		d.SetButton(button, false)
	}
	_ = d.display.Sync()
}

// Delivered waits, for a bounded time, until the focused application has read all earlier input.
func (d *Devices) Delivered(ctx context.Context) error {
	bounded, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	d.display.AwaitManager(bounded)
	d.display.AwaitFocused(bounded)
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return d.display.Sync()
}
