package screen

import (
	"context"
	"fmt"
	"time"

	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/screen/x11"
	"computer-mcp/internal/guest/surface/elements"
)

// front is what has the keyboard: a window and, if that is the browser's, the tab that it shows.
type front struct {
	window x11.Window
	tab    *browser.Tab
}

func (s *Screen) front(ctx context.Context) front {
	f := front{window: s.Display.Active()}
	if b := s.browser(); b != nil && showsTabs(b, f.window) {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		f.tab, _ = b.Front(ctx, f.window.Bounds, f.window.Title)
	}
	return f
}

// frontMeanwhile lets the browser's answer be awaited while a screenshot is taken.
func (s *Screen) frontMeanwhile(ctx context.Context) <-chan front {
	found := make(chan front, 1)
	go func() { found <- s.front(ctx) }()
	return found
}

// showsTabs tells a browser's page windows from its file choosers and other dialogs.
func showsTabs(b *browser.Browser, w x11.Window) bool {
	return w.PID == b.PID() && (w.Role == "browser" || w.Role == "pop-up")
}

// title asks DevTools about a page, since the X title lags behind it.
func (f front) title() string {
	if f.tab == nil || f.tab.Title == "" {
		return f.window.Title
	}
	return f.tab.Title + " - Chromium"
}

// remarks returns what the agent needs to know and may not see.
func (s *Screen) remarks(f front) []string { return append(s.browserNews(), f.notes()...) }

func isChooser(w x11.Window) bool { return w.Role == "GtkFileChooserDialog" }

func (f front) notes() []string {
	switch {
	case isChooser(f.window):
		return []string{"A file chooser is open: type the file's absolute path and a newline (to save, with clear: true), or key escape."}
	case f.tab == nil:
	case f.tab.Dialog != nil:
		return []string{fmt.Sprintf("A JavaScript %s dialog is open: %q. The page waits for it: key enter accepts, key escape dismisses.",
			f.tab.Dialog.Type, elements.Shorten(f.tab.Dialog.Message, 500))}
	case f.tab.Printing:
		return []string{"A print dialog is open. It has no refs: key enter saves or prints, key escape closes it, and a screenshot shows its options."}
	case f.tab.Crashed:
		return []string{"This tab has crashed; key f5 reloads it."}
	}
	return nil
}
