package browser

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/screen"
)

// window is a browser's window as DevTools knows it. Nothing links that to an X window.
type window struct {
	id     int
	bounds image.Rectangle
	tab    *Tab // that it shows
}

// Window returns where the tab's window is on the screen.
func (t *Tab) Window(ctx context.Context) (image.Rectangle, error) {
	w, err := t.window(ctx)
	return w.bounds, err
}

func (t *Tab) window(ctx context.Context) (window, error) {
	var reply struct {
		WindowID int
		Bounds   struct{ Left, Top, Width, Height int }
	}
	err := t.browser.conn.Call(ctx, "", "Browser.getWindowForTarget", cdp.Params{"targetId": t.ID}, &reply)
	b := reply.Bounds
	return window{id: reply.WindowID, bounds: image.Rect(b.Left, b.Top, b.Left+b.Width, b.Top+b.Height), tab: t}, err
}

// pageWindows returns the browser's X windows that show pages, topmost first.
func (b *Browser) pageWindows() []screen.Window {
	return slices.DeleteFunc(b.config.Windows(), func(w screen.Window) bool { return !b.showsPagesIn(w) })
}

// shownIn returns the one of the active tabs that an X window shows.
func (b *Browser) shownIn(ctx context.Context, active []*Tab, wanted screen.Window) *Tab {
	if len(active) == 1 {
		return active[0]
	}
	windows := make([]window, len(active))
	for i, tab := range active {
		windows[i], _ = tab.window(ctx)
	}
	return nearest(windows, wanted, b.pageWindows()).tab
}

// nearest returns the window that is closest to one of the X windows in place, then in age, then in title.
// Both sides number their windows in the order of opening, which tells apart two that look the same.
func nearest(windows []window, wanted screen.Window, all []screen.Window) window {
	slices.SortFunc(windows, func(a, b window) int { return a.id - b.id })
	slices.SortFunc(all, func(a, b screen.Window) int { return cmp.Compare(a.ID, b.ID) })
	age := slices.IndexFunc(all, func(w screen.Window) bool { return w.ID == wanted.ID })
	distance := func(w window) (sum int) {
		corner, size := w.bounds.Min.Sub(wanted.Bounds.Min), w.bounds.Size().Sub(wanted.Bounds.Size())
		for _, d := range []int{corner.X, corner.Y, size.X, size.Y} {
			sum += 4 * max(d, -d)
		}
		if len(all) == len(windows) && age >= 0 && windows[age].id != w.id {
			sum += 2
		}
		if !strings.HasPrefix(wanted.Title, w.tab.Title+" - ") {
			sum++
		}
		return sum
	}
	return slices.MinFunc(windows, func(a, b window) int { return distance(a) - distance(b) })
}
