package x11

import (
	"image"
	"slices"
	"strings"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"computer-mcp/internal/guest/screen"
)

// Active returns the window that has the keyboard.
func (d *Display) Active() screen.Window { return d.describe(d.activeID()) }

// Windows returns the managed windows, topmost first.
func (d *Display) Windows() (windows []screen.Window) {
	for _, id := range slices.Backward(d.numbers(d.root, "_NET_CLIENT_LIST_STACKING")) {
		if w := d.describe(xproto.Window(id)); w.ID != 0 {
			windows = append(windows, w)
		}
	}
	return windows
}

// Managed reports whether the display has a window manager.
func (d *Display) Managed() (bool, error) {
	reply, err := xproto.GetSelectionOwner(d.conn, d.atom("WM_S0")).Reply()
	return reply != nil && reply.Owner != 0, lost(err)
}

// IsSplash reports whether a window only shows that its application is starting.
func (d *Display) IsSplash(w screen.Window) bool {
	return slices.Contains(d.numbers(xproto.Window(w.ID), "_NET_WM_WINDOW_TYPE"), uint32(d.atom("_NET_WM_WINDOW_TYPE_SPLASH")))
}

// Raise asks the window manager to show and focus the window.
func (d *Display) Raise(w screen.Window) {
	const fromPager = 2 // exempt from focus-stealing prevention
	d.tellManager(xproto.Window(w.ID), "_NET_ACTIVE_WINDOW", fromPager)
}

// PopupAt reports whether a window that the window manager does not manage, such as a menu, lies over a point.
func (d *Display) PopupAt(at image.Point) bool {
	place, _ := xproto.TranslateCoordinates(d.conn, d.root, d.root, int16(at.X), int16(at.Y)).Reply()
	if place == nil || place.Child == 0 {
		return false
	}
	// The manager's own frames are unmanaged too, but only an application's window has a type.
	window, _ := xproto.GetWindowAttributes(d.conn, place.Child).Reply()
	kinds := d.numbers(place.Child, "_NET_WM_WINDOW_TYPE")
	return window != nil && window.OverrideRedirect && len(kinds) > 0 && !slices.Contains(kinds, uint32(d.atom("_NET_WM_WINDOW_TYPE_TOOLTIP")))
}

func (d *Display) activeID() xproto.Window {
	if ids := d.numbers(d.root, "_NET_ACTIVE_WINDOW"); len(ids) > 0 {
		return xproto.Window(ids[0])
	}
	return 0
}

func (d *Display) describe(id xproto.Window) screen.Window {
	if id == 0 {
		return screen.Window{}
	}
	// All the requests go out before the first reply is awaited.
	title, oldTitle, class := d.ask(id, "_NET_WM_NAME"), d.ask(id, "WM_NAME"), d.ask(id, "WM_CLASS")
	role, pid := d.ask(id, "WM_WINDOW_ROLE"), d.ask(id, "_NET_WM_PID")
	originCookie := xproto.TranslateCoordinates(d.conn, id, d.root, 0, 0)
	size, _ := xproto.GetGeometry(d.conn, xproto.Drawable(id)).Reply()
	origin, _ := originCookie.Reply()
	if size == nil || origin == nil {
		return screen.Window{}
	}
	w := screen.Window{ID: uint32(id), Title: string(value(title)), Role: string(value(role))}
	if w.Title == "" {
		w.Title = string(value(oldTitle))
	}
	w.Title = strings.ToValidUTF8(w.Title, "?")
	w.Instance, w.Class, _ = strings.Cut(strings.TrimRight(string(value(class)), "\x00"), "\x00")
	if raw := value(pid); len(raw) >= 4 {
		w.PID = int(xgb.Get32(raw))
	}
	w.Bounds = image.Rect(0, 0, int(size.Width), int(size.Height)).Add(image.Pt(int(origin.DstX), int(origin.DstY)))
	return w
}

func (d *Display) ask(window xproto.Window, property string) xproto.GetPropertyCookie {
	return xproto.GetProperty(d.conn, false, window, d.atom(property), xproto.GetPropertyTypeAny, 0, 1024)
}

func value(cookie xproto.GetPropertyCookie) []byte {
	if reply, _ := cookie.Reply(); reply != nil {
		return reply.Value
	}
	return nil
}

func (d *Display) numbers(window xproto.Window, property string) (numbers []uint32) {
	for raw := value(d.ask(window, property)); len(raw) >= 4; raw = raw[4:] {
		numbers = append(numbers, xgb.Get32(raw))
	}
	return numbers
}
