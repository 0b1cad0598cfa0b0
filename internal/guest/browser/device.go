package browser

import (
	"context"
	"image"
	"math"
	"time"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/system/crash"
)

const (
	measureLimit = time.Second
	touchPoints  = 5
)

// Emulation is the device that a tab stands in for, and how that fits its window. The zero value is none.
type Emulation struct {
	surface.Device
	// Room is the part of the window that is for the page, from the window's corner.
	Room image.Rectangle
	zoom float64 // the browser's own, which would change the size in CSS pixels
}

// size is the viewport's in the pixels that the page is laid out in.
func (e Emulation) size() image.Point {
	side := func(css int) int { return int(math.Ceil(float64(css)*e.zoom - 0.01)) }
	return image.Pt(side(e.Viewport.X), side(e.Viewport.Y))
}

// Scale is how many pixels of the screen stand for one of those.
func (e Emulation) Scale() float64 {
	size := e.size()
	return min(1, float64(e.Room.Dx())/float64(size.X), float64(e.Room.Dy())/float64(size.Y))
}

// PageArea returns the part of a window that a page of that size fills, from the window's corner. That is below the
// toolbars and inside any border, unless a panel is docked at the right or the bottom. It reports false, and takes
// the usual toolbars, if the sizes do not add up.
func PageArea(window, page image.Point) (image.Rectangle, bool) {
	const widestBorder, tallestBars = 12, 200
	border := max(0, window.X-page.X) / 2
	if border > widestBorder {
		border = 0
	}
	bars := window.Y - page.Y - border
	if bars < 0 || bars > tallestBars {
		return image.Rectangle{Max: page}.Add(image.Pt(border, UsualBars)), false
	}
	return image.Rectangle{Max: page}.Add(image.Pt(border, bars)), true
}

// UsualBars is the height of the tab strip and the toolbar.
const UsualBars = 87

// Emulation returns the tab's as it is now. Another DevTools client may have put its own in its place.
func (t *Tab) Emulation() Emulation {
	if t.page == nil {
		return Emulation{}
	}
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	return t.page.emulation
}

// emulate has the tab stand in for a device from now on. It waits for no page, since one may be blocked.
func (t *Tab) emulate(ctx context.Context, device surface.Device) error {
	b, was, now := t.browser, t.Emulation(), Emulation{Device: device, zoom: 1}
	if device == was.Device && !device.Sized() {
		return nil
	}
	if was.Sized() {
		b.conn.Send(t.page.session, "Emulation.clearDeviceMetricsOverride", nil)
	}
	if device.Sized() {
		var err error
		if now.Room, err = t.room(ctx); err != nil {
			return err
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	t.page.emulation = now
	b.sendTraits(t.page.session, device)
	if device.Sized() {
		b.sendSize(t.page)
	}
	return nil
}

// room measures what the tab's window leaves for a page.
func (t *Tab) room(ctx context.Context) (image.Rectangle, error) {
	window, err := t.Window(ctx)
	if err != nil {
		return image.Rectangle{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, measureLimit)
	defer cancel()
	var page image.Point
	if top, err := t.Frames(); err == nil {
		_ = top.Evaluate(ctx, "({x: Math.round(innerWidth * devicePixelRatio), y: Math.round(innerHeight * devicePixelRatio)})", &page)
	}
	if area, sound := PageArea(window.Size(), page); sound && area.Dx() > window.Dx()/2 && area.Max.X <= window.Dx() {
		return area, nil
	}
	return image.Rect(0, UsualBars, window.Dx(), window.Dy()), nil
}

// sendTraits tells a page, or a frame in another process, all of a device but its size.
func (b *Browser) sendTraits(session string, device surface.Device) {
	scheme := "" // the browser's own
	if device.Dark {
		scheme = "dark"
	}
	b.conn.Send(session, "Emulation.setEmulatedMedia", cdp.Params{"features": []cdp.Params{{"name": "prefers-color-scheme", "value": scheme}}})
	b.conn.Send(session, "Emulation.setTouchEmulationEnabled", cdp.Params{"enabled": device.Touch(), "maxTouchPoints": touchPoints})
	b.conn.Send(session, "Emulation.setScrollbarsHidden", cdp.Params{"hidden": device.Touch()}) // a phone's take no room
}

// sendSize leaves mobile off. With it, a page that overflows or has no viewport tag would be wider than was asked.
func (b *Browser) sendSize(page *target) {
	e := page.emulation
	size, scale := e.size(), e.Scale()
	orientation := cdp.Params{"type": "landscapePrimary", "angle": 0}
	if size.Y > size.X {
		orientation["type"] = "portraitPrimary"
	}
	b.conn.Send(page.session, "Emulation.setDeviceMetricsOverride", cdp.Params{
		"width": size.X, "height": size.Y, "screenWidth": e.Viewport.X, "screenHeight": e.Viewport.Y, "screenOrientation": orientation,
		"deviceScaleFactor": 0, "mobile": false, "scale": scale, "dontSetVisibleSize": true,
	})
	b.conn.Send(page.session, "Emulation.setVisibleSize", cdp.Params{
		"width": math.Round(float64(size.X) * scale), "height": math.Round(float64(size.Y) * scale),
	})
}

// keepSize makes up for the browser's zoom, which each site has its own of. The caller holds the lock.
func (b *Browser) keepSize(page *target) {
	if !page.emulation.Sized() {
		return
	}
	crash.Go(func() {
		ctx, cancel := context.WithTimeout(context.Background(), openLimit)
		defer cancel()
		var metrics struct{ CSSVisualViewport struct{ Zoom float64 } }
		if b.conn.Call(ctx, page.session, "Page.getLayoutMetrics", nil, &metrics) != nil {
			return
		}
		b.mu.Lock()
		defer b.mu.Unlock()
		if zoom := metrics.CSSVisualViewport.Zoom; page.emulation.Sized() && zoom > 0 && zoom != page.emulation.zoom {
			page.emulation.zoom = zoom
			b.sendSize(page)
		}
	})
}
