// Package input drives a display's keyboard and pointer.
package input

import (
	"context"
	"slices"
	"time"

	"computer-mcp/internal/guest/screen/x11"
)

// Devices is one display's keyboard and pointer. Its user runs one method at a time.
type Devices struct {
	display *x11.Display
	keys    []byte // keycodes that are down
	buttons []Button
	// unconfirmed is whether the last keys went to an application that did not say that it had read them.
	unconfirmed bool
}

// New returns the display's devices.
func New(d *x11.Display) *Devices { return &Devices{display: d} }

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

// Pause waits for the duration, or returns why ctx ended.
func Pause(ctx context.Context, duration time.Duration) error {
	timer := time.NewTimer(duration)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}
