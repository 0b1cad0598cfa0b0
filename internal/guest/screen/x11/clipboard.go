package x11

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"computer-mcp/internal/guest/screen"
)

type clipboard struct {
	text    atomic.Pointer[[]byte]
	changes atomic.Uint64
	reading sync.Mutex
}

// SetClipboard offers the text to applications until one of them copies something else.
func (d *Display) SetClipboard(text string) error {
	data := []byte(text)
	d.clipboard.text.Store(&data)
	xproto.SetSelectionOwner(d.conn, d.own, d.atom("CLIPBOARD"), xproto.TimeCurrentTime)
	return d.Sync()
}

// ClearClipboard leaves it and the selection with no owner. A VNC client would take an empty text for a copy.
func (d *Display) ClearClipboard() {
	d.clipboard.text.Store(nil)
	for _, selection := range []xproto.Atom{d.atom("CLIPBOARD"), xproto.AtomPrimary} {
		xproto.SetSelectionOwner(d.conn, xproto.WindowNone, selection, xproto.TimeCurrentTime)
	}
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

// ClipboardChanges counts the times that an application has copied something.
func (d *Display) ClipboardChanges() uint64 { return d.clipboard.changes.Load() }

// Clipboard returns the text on the clipboard, cut to screen.MaxClipboard, or "" if it holds none.
func (d *Display) Clipboard(ctx context.Context) (string, error) {
	d.clipboard.reading.Lock()
	defer d.clipboard.reading.Unlock()
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	errSilent := errors.New("the application that holds the clipboard does not answer; copy again")
	property := d.atom("_COMPUTER_CLIPBOARD")
	ask := func() {
		xproto.ConvertSelection(d.conn, d.own, d.atom("CLIPBOARD"), d.atom("UTF8_STRING"), property, xproto.TimeCurrentTime)
	}
	event := d.await(ctx, ask, func(event xgb.Event) bool { _, ok := event.(xproto.SelectionNotifyEvent); return ok })
	if event == nil {
		return "", errSilent
	}
	var text []byte
	// A long text comes in parts. Deleting the property asks for the next, and an empty one is the last.
	for inParts := false; event.(xproto.SelectionNotifyEvent).Property != xproto.AtomNone; {
		part, err := xproto.GetProperty(d.conn, false, d.own, property, xproto.GetPropertyTypeAny, 0, screen.MaxClipboard/4).Reply()
		if err != nil {
			return "", lost(err)
		}
		if part.Type == d.atom("INCR") {
			inParts = true
		} else {
			text = append(text, part.Value[:min(len(part.Value), screen.MaxClipboard-len(text))]...)
		}
		next := func() { xproto.DeleteProperty(d.conn, d.own, property) }
		if !inParts || len(part.Value) == 0 {
			next()
			break
		}
		if d.await(ctx, next, d.newValueOf(property)) == nil {
			return "", errSilent
		}
	}
	return strings.ToValidUTF8(string(text), "\ufffd"), nil
}
