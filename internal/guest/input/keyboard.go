package input

import (
	"context"
	"errors"
	"slices"
	"time"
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

// layout is the keymap at the start of an action. Anyone may have changed it since the last one.
type layout struct {
	positions map[Keysym]position
	spare     []byte
}

func (d *Devices) layout() (*layout, error) {
	keymap, err := d.display.Keymap()
	if err != nil {
		return nil, err
	}
	l := &layout{positions: map[Keysym]position{}}
	for code, keysyms := range keymap {
		// Keycode 8 is no key to toolkits, which subtract 8 to get the hardware's number.
		if code <= 8 || len(keysyms) < 2 {
			continue
		}
		if slices.Max(keysyms) == 0 || keysyms[0] != 0 && d.borrowed[byte(code)] == keysyms[0] {
			l.spare = append(l.spare, byte(code))
		}
		// The lowest keycode wins: it is the key that a US keyboard has.
		for level, keysym := range keysyms[:2] {
			if _, known := l.positions[keysym]; !known && keysym != 0 {
				l.positions[keysym] = position{byte(code), level == 1}
			}
		}
	}
	return l, nil
}

// prepare binds what the layout lacks for as long a run of the keys as it can, and returns that length.
func (d *Devices) prepare(ctx context.Context, l *layout, keys []Keysym) (int, error) {
	free, bound, n := slices.Clone(l.spare), false, 0
	for ; n < min(len(keys), runLength); n++ {
		if at, ok := l.positions[keys[n]]; ok {
			free = slices.DeleteFunc(free, func(code byte) bool { return code == at.keycode })
			continue
		}
		if len(free) == 0 {
			break
		}
		code := free[0]
		free, bound = free[1:], true
		if old := d.borrowed[code]; l.positions[old].keycode == code {
			delete(l.positions, old)
		}
		d.borrowed[code], l.positions[keys[n]] = keys[n], position{keycode: code}
		d.display.Bind(code, keys[n])
	}
	if n == 0 {
		return 0, errors.New("the keyboard layout has no spare key for this character; use set_clipboard and paste it")
	}
	if bound {
		d.display.AnnounceKeymap()
		return n, d.read(ctx)
	}
	return n, nil
}

// read waits until the focused application has read all earlier events. An application looks a key up in
// the keymap as it is when it gets round to it, so a binding must neither lag nor change before then.
func (d *Devices) read(ctx context.Context) error {
	bounded, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	if d.display.AwaitFocused(bounded) {
		return context.Cause(ctx)
	}
	if bounded.Err() != nil && ctx.Err() == nil {
		return errors.New("the focused application has stopped reading input, so only part may have arrived; observe, then try again")
	}
	if err := d.display.Sync(); err != nil {
		return err
	}
	return Pause(ctx, slowReader)
}

// Type presses the keys in turn.
func (d *Devices) Type(ctx context.Context, keys []Keysym) error {
	l, err := d.layout()
	if err != nil {
		return err
	}
	if _, capsLock, _ := d.display.Pointer(); capsLock {
		d.tap(l, keyCapsLock)
		defer d.tap(l, keyCapsLock)
	}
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

// Press holds a chord for the duration.
func (d *Devices) Press(ctx context.Context, chord Chord, hold time.Duration) error {
	return d.Holding(ctx, append(slices.Clone(chord.Modifiers), chord.Key), func() error { return Pause(ctx, hold) })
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
	at := l.positions[key]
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
