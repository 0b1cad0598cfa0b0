package x11

import (
	"image"
	"slices"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
)

// Pointer returns where the pointer is, and whether Caps Lock is on.
func (d *Display) Pointer() (at image.Point, capsLock bool, err error) {
	reply, err := xproto.QueryPointer(d.conn, d.root).Reply()
	if err != nil {
		return at, false, lost(err)
	}
	return image.Pt(int(reply.RootX), int(reply.RootY)), reply.Mask&xproto.ModMaskLock != 0, nil
}

// MovePointer puts the pointer at a point.
func (d *Display) MovePointer(to image.Point) {
	xtest.FakeInput(d.conn, xproto.MotionNotify, 0, 0, d.root, int16(to.X), int16(to.Y), 0)
}

// SetButton presses or releases a pointer button.
func (d *Display) SetButton(button byte, down bool) { d.fake(xproto.ButtonPress, button, down) }

// SetKey presses or releases a key.
func (d *Display) SetKey(keycode byte, down bool) { d.fake(xproto.KeyPress, keycode, down) }

func (d *Display) fake(press, detail byte, down bool) {
	if !down {
		press++ // each release event follows its press event in the protocol's numbering
	}
	xtest.FakeInput(d.conn, press, detail, 0, 0, 0, 0, 0)
}

// Keymap returns the keysyms of each keycode, unshifted and shifted first. It is indexed by keycode, and
// nil where the server has no such keycode.
func (d *Display) Keymap() ([][]uint32, error) {
	setup := xproto.Setup(d.conn)
	reply, err := xproto.GetKeyboardMapping(d.conn, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	if err != nil {
		return nil, lost(err)
	}
	keymap := make([][]uint32, setup.MinKeycode)
	for keysyms := range slices.Chunk(reply.Keysyms, int(reply.KeysymsPerKeycode)) {
		row := make([]uint32, len(keysyms))
		for i, keysym := range keysyms {
			row[i] = uint32(keysym)
		}
		keymap = append(keymap, row)
	}
	return keymap, nil
}

// Bind makes the keycodes from first on give the keysyms, with or without Shift. It then tells the focused
// application: Chromium does not subscribe to the server's own notice, and would give pages the old keys.
func (d *Display) Bind(first byte, keysyms []uint32) {
	var levels []xproto.Keysym
	for _, keysym := range keysyms {
		levels = append(levels, xproto.Keysym(keysym), xproto.Keysym(keysym))
	}
	xproto.ChangeKeyboardMapping(d.conn, byte(len(keysyms)), xproto.Keycode(first), 2, levels)
	if window, setup := d.activeID(), xproto.Setup(d.conn); window != 0 {
		event := xproto.MappingNotifyEvent{
			Request: xproto.MappingKeyboard, FirstKeycode: setup.MinKeycode, Count: byte(setup.MaxKeycode - setup.MinKeycode + 1),
		}
		xproto.SendEvent(d.conn, false, window, 0, string(event.Bytes()))
	}
}
