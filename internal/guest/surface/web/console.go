package web

import (
	"context"

	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
)

// Console returns that of the tab which a window shows.
func Console(ctx context.Context, tab *browser.Tab, window screen.Window) surface.Console {
	s, console := &tabSurface{tab: tab, window: window}, tab.Console(ctx)
	console.About = s.About()
	if len(console.Problems) > 0 && s.running() {
		if doc, err := s.read(ctx); err == nil { // a page may well log what its fields hold
			console.Secrets = secretsIn(doc.root)
		}
	}
	return console
}
