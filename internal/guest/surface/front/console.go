package front

import (
	"context"
	"errors"
	"slices"

	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/surface/web"
)

var errNoConsole = errors.New("only a browser's tab has a console, and none is open; open_path opens one")

// Console returns that of the tab which the browser's topmost window shows.
func (f Finder) Console(ctx context.Context) (surface.Console, error) {
	windows := f.Windows.Windows()
	i := slices.IndexFunc(windows, f.Browser.ShowsPages)
	if i < 0 {
		return surface.Console{}, errNoConsole
	}
	finding, cancel := context.WithTimeoutCause(ctx, frontLimit, surface.ErrBusy)
	defer cancel()
	tab, err := f.Browser.TabIn(finding, windows[i])
	if err != nil {
		return surface.Console{}, err
	}
	if tab == nil {
		return surface.Console{}, errNoConsole
	}
	return web.Console(ctx, tab, windows[i]), context.Cause(ctx)
}
