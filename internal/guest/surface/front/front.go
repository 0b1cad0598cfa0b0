// Package front finds the surface that has the keyboard. It is the only place that tells web from native.
package front

import (
	"context"
	"time"

	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/surface/native"
	"computer-mcp/internal/guest/surface/web"
)

const frontLimit = 2 * time.Second

// PageScript is what a browser must run in every document for its surfaces to work.
var PageScript = web.Watcher

// Finder is the surface.Finder of a real desktop.
type Finder struct {
	Windows screen.WindowManager
	Browser *browser.Keeper
	Native  *native.Reader
}

// Front returns what has the keyboard now.
func (f Finder) Front(ctx context.Context) surface.Surface {
	window := f.Windows.Active()
	if window.ID == 0 {
		return surface.Empty{}
	}
	application := f.Native.Surface(window)
	ctx, cancel := context.WithTimeout(ctx, frontLimit)
	defer cancel()
	switch tab, err := f.Browser.TabIn(ctx, window); {
	case err != nil:
		return surface.Busy{Window: window}
	case tab != nil:
		return web.New(tab, window, application, f.Windows)
	}
	return application
}

// Tabs lists the browser's tabs, if it runs.
func (f Finder) Tabs(ctx context.Context) ([]surface.Tab, error) { return f.Browser.Tabs(ctx) }

// Events returns what has happened since it was last called.
func (f Finder) Events() []surface.Event { return f.Browser.Events() }

// WatchLoading follows the navigations and requests that start from now on.
func (f Finder) WatchLoading() surface.Loading { return f.Browser.WatchLoading() }
