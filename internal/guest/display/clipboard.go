package display

import (
	"encoding/binary"
	"slices"
	"sync/atomic"

	"github.com/jezek/xgb/xproto"
)

// MaxClipboard bounds the text on the clipboard, in bytes.
const MaxClipboard = 1 << 20

type clipboard struct {
	text atomic.Pointer[[]byte]
}

// SetClipboard offers the text to applications until one of them copies something else.
func (d *Display) SetClipboard(text string) error {
	data := []byte(text)
	d.clipboard.text.Store(&data)
	xproto.SetSelectionOwner(d.conn, d.own, d.atom("CLIPBOARD"), xproto.TimeCurrentTime)
	return d.Sync()
}

func (d *Display) serveClipboard(request xproto.SelectionRequestEvent) {
	utf8, targets := d.atom("UTF8_STRING"), d.atom("TARGETS")
	offered := []xproto.Atom{targets, utf8, d.atom("text/plain;charset=utf-8"), d.atom("text/plain"), xproto.AtomString}
	property, text := request.Property, d.clipboard.text.Load()
	switch {
	case text == nil || !slices.Contains(offered, request.Target):
		property = xproto.AtomNone
	case request.Target == targets:
		list, _ := binary.Append(nil, binary.LittleEndian, offered)
		xproto.ChangeProperty(d.conn, xproto.PropModeReplace, request.Requestor, property, xproto.AtomAtom, 32, uint32(len(offered)), list)
	default:
		// One request holds at most 256 KB, so the property is built up in parts.
		xproto.ChangeProperty(d.conn, xproto.PropModeReplace, request.Requestor, property, request.Target, 8, 0, nil)
		for part := range slices.Chunk(*text, 128<<10) {
			xproto.ChangeProperty(d.conn, xproto.PropModeAppend, request.Requestor, property, request.Target, 8, uint32(len(part)), part)
		}
	}
	done := xproto.SelectionNotifyEvent{
		Time: request.Time, Requestor: request.Requestor, Selection: request.Selection, Target: request.Target, Property: property,
	}
	xproto.SendEvent(d.conn, false, request.Requestor, 0, string(done.Bytes()))
}
