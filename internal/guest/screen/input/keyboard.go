package input

import (
	"context"
	"errors"
	"slices"
	"time"

	"computer-mcp/internal/wait"
)

const (
	// runLength bounds the keys sent before waiting for the application, so that a cancellation bites.
	runLength = 64
	// slowReader is the wait for an application that cannot tell us when it has read its events.
	slowReader = 40 * time.Millisecond
)

type position struct {
	keycode byte
	shifted bool
}

// The last keycodes are borrowed for characters that the layout lacks. They are keys such as Bluetooth and
// Battery, on which nothing here acts. Being in a row, they are bound in one request: the window manager
// reloads the whole keymap on each change, however small.
const firstSpare, spareCount = 226, 30

// layout is the keymap at the start of an action. Anyone may have changed it since the last one.
type layout struct {
	positions map[Keysym]position
	spare     []Keysym
}

func (d *Devices) layout() (*layout, error) {
	keymap, err := d.display.Keymap()
	if err != nil {
		return nil, err
	}
	l := &layout{positions: map[Keysym]position{}}
	for code, keysyms := range keymap {
		if code >= firstSpare {
			l.spare = append(l.spare, keysyms[0])
		}
		// The lowest keycode wins: it is the key that a US keyboard has.
		for level, keysym := range keysyms[:min(2, len(keysyms))] {
			if _, known := l.positions[keysym]; !known && code < firstSpare {
				l.positions[keysym] = position{byte(code), level == 1}
			}
		}
	}
	return l, nil
}

func (l *layout) find(key Keysym) position {
	if at, ok := l.positions[key]; ok {
		return at
	}
	return position{keycode: byte(firstSpare + slices.Index(l.spare, key))}
}

// prepare binds what the layout lacks for as long a run of the keys as it can, and returns that length.
func (d *Devices) prepare(ctx context.Context, l *layout, keys []Keysym) (n int, err error) {
	var needed []Keysym
	for ; n < min(len(keys), runLength); n++ {
		if _, ok := l.positions[keys[n]]; ok || slices.Contains(needed, keys[n]) {
			continue
		}
		if len(needed) == spareCount {
			break
		}
		needed = append(needed, keys[n])
	}
	if !slices.ContainsFunc(needed, func(key Keysym) bool { return !slices.Contains(l.spare, key) }) {
		return n, nil
	}
	// Earlier characters keep a key while there is room, so a small alphabet is soon bound for good.
	l.spare = slices.DeleteFunc(l.spare, func(key Keysym) bool { return slices.Contains(needed, key) })
	l.spare = slices.Concat(needed, l.spare, make([]Keysym, spareCount))[:spareCount]
	d.awaitIdle(ctx)
	d.display.Bind(firstSpare, l.spare)
	return n, d.read(ctx)
}

// awaitIdle keeps a binding in place while an application that takes no pings, as Java's, may be behind with its keys.
func (d *Devices) awaitIdle(ctx context.Context) {
	const looks, pace, limit = 5, 5 * time.Millisecond, 2 * time.Second
	if !d.unconfirmed {
		return
	}
	deadline := time.Now().Add(limit)
	for idle := 0; idle < looks && time.Now().Before(deadline) && wait.For(ctx, pace) == nil; {
		idle++
		if d.display.FocusedBusy() {
			idle = 0
		}
	}
}

// read waits until the focused application has read all earlier events. An application looks a key up in
// the keymap as it is when it gets round to it, so a binding must neither lag nor change before then.
func (d *Devices) read(ctx context.Context) error {
	bounded, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	d.unconfirmed = !d.display.AwaitFocused(bounded)
	if !d.unconfirmed {
		return context.Cause(ctx)
	}
	if bounded.Err() != nil && ctx.Err() == nil {
		return errors.New("the focused application has stopped reading input, so only part may have arrived; observe, then try again")
	}
	if err := d.display.Sync(); err != nil {
		return err
	}
	return wait.For(ctx, slowReader)
}

// Type presses the keys in turn.
func (d *Devices) Type(ctx context.Context, keys []Keysym) error {
	l, err := d.layout()
	if err != nil {
		return err
	}
	defer d.suspendCapsLock(l)()
	for len(keys) > 0 {
		n, err := d.prepare(ctx, l, keys)
		if err != nil {
			return err
		}
		for _, key := range keys[:n] {
			d.tap(l, key)
		}
		if err := d.read(ctx); err != nil {
			return err
		}
		keys = keys[n:]
	}
	return nil
}

// Tap types one key, even into an application that is behind with its input: a person cannot be told to try again.
func (d *Devices) Tap(key Keysym) error {
	l, err := d.layout()
	if err != nil {
		return err
	}
	resume := d.suspendCapsLock(l)
	_, _ = d.prepare(context.Background(), l, []Keysym{key})
	d.tap(l, key)
	resume()
	_ = d.read(context.Background())
	return d.display.Sync()
}

func (d *Devices) suspendCapsLock(l *layout) (resume func()) {
	if _, capsLock, _ := d.display.Pointer(); !capsLock {
		return func() {}
	}
	d.tap(l, keyCapsLock)
	return func() { d.tap(l, keyCapsLock) }
}

// Press holds a chord for the duration.
func (d *Devices) Press(ctx context.Context, chord Chord, hold time.Duration) error {
	return d.Holding(ctx, append(slices.Clone(chord.Modifiers), chord.Key), func() error { return wait.For(ctx, hold) })
}

// Holding runs do with the keys down.
func (d *Devices) Holding(ctx context.Context, keys []Keysym, do func() error) error {
	if len(keys) > 0 {
		l, err := d.layout()
		if err != nil {
			return err
		}
		if _, err := d.prepare(ctx, l, keys); err != nil {
			return err
		}
		defer d.releaseKeys()
		for _, key := range keys {
			d.hold(l, key)
		}
	}
	return do()
}

func (d *Devices) tap(l *layout, key Keysym) {
	d.hold(l, key)
	d.releaseKeys()
}

func (d *Devices) hold(l *layout, key Keysym) {
	at := l.find(key)
	if at.shifted && key != keyShift {
		d.hold(l, keyShift)
	}
	if !slices.Contains(d.keys, at.keycode) {
		d.keys = append(d.keys, at.keycode)
		d.display.SetKey(at.keycode, true)
	}
}

func (d *Devices) releaseKeys() {
	for _, code := range slices.Backward(d.keys) {
		d.display.SetKey(code, false)
	}
	d.keys = d.keys[:0]
}
