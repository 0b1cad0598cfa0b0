// Package web is the surface of a browser's tab. It reads the page over DevTools.
//
// A snapshot of the layout says what exists and where, closed shadow roots and click handlers included. The
// accessibility tree is then asked about only the elements that will be shown, since fetching all of it takes
// seconds on a large page.
package web

import (
	"context"
	"errors"
	"slices"

	"github.com/sourcegraph/conc"

	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/system/memory"
)

// Frame is the browser's own window around a page, which DevTools does not show.
type Frame interface {
	// ListAroundPage returns its dialogs, menus, bubbles and find bar, its tabs if asked, and its toolbar for a wide query.
	ListAroundPage(ctx context.Context, q surface.Query, withTabs bool) (surface.Listing, error)
}

type tabSurface struct {
	tab     *browser.Tab
	window  screen.Window
	frame   Frame
	windows screen.WindowManager
}

// New returns the surface of the tab that a window shows.
func New(tab *browser.Tab, window screen.Window, frame Frame, windows screen.WindowManager) surface.Surface {
	return &tabSurface{tab: tab, window: window, frame: frame, windows: windows}
}

func (s *tabSurface) About() surface.About {
	about := surface.About{Window: s.window, Title: s.window.Title, Name: s.tab.Title, Address: s.tab.URL, Load: s.tab.Load, Tabs: s.tab.All, Tab: s.tab.ID}
	if s.tab.Title != "" { // the window's own title lags behind
		about.Title = s.tab.Title + " - Chromium"
	}
	switch dialog := s.tab.Dialog; {
	case dialog != nil:
		about.Prompt = surface.Prompt{Kind: surface.ScriptDialog, Type: dialog.Type, Message: dialog.Message}
	case s.tab.Printing:
		about.Prompt.Kind = surface.PrintDialog
	case s.tab.Crashed:
		about.Prompt.Kind = surface.CrashedTab
		if s.tab.Starved {
			about.Prompt.Memory = memory.Limit()
		}
	}
	return about
}

func (s *tabSurface) running() bool { return s.tab.Dialog == nil && !s.tab.Crashed }

// List puts the browser's own controls after the page's. If those cannot be read, the page's are still of use.
func (s *tabSurface) List(ctx context.Context, q surface.Query) (surface.Listing, error) {
	var found surface.Listing
	var err error
	var reading conc.WaitGroup
	if s.running() {
		reading.Go(func() { found, err = s.listPage(ctx, q) })
	}
	// No target means a button of the toolbar, which would stand in for a page's own that has yet to appear.
	outer := surface.Query{Find: q.Find, All: q.All && q.InRow == nil}
	around, aroundErr := s.frame.ListAroundPage(ctx, outer, len(s.tab.All) > 1)
	reading.Wait()

	for _, e := range around.Elements {
		e.Outer = true
		found.Elements = append(found.Elements, e)
	}
	// A text with no control beside it is the address of the link under the pointer.
	if slices.ContainsFunc(around.Elements, func(e surface.Element) bool { return e.Role != surface.TabRole }) {
		found.Texts = append(found.Texts, around.Texts...)
	}
	found.Beyond += around.Beyond + around.Crowded
	found.Gaps.Cut, found.Gaps.Browser = around.Gaps.Cut, aroundErr != nil
	return found, err
}

func (s *tabSurface) listPage(ctx context.Context, q surface.Query) (surface.Listing, error) {
	doc, err := s.read(ctx)
	if err != nil {
		return surface.Listing{}, err
	}
	askListeners(ctx, doc.root)
	found := doc.list(ctx, q)
	if q.Find != "" {
		found.Gaps.PDF = doc.findInPDFs(ctx, q)
	}
	return found, context.Cause(ctx)
}

func (s *tabSurface) Text(ctx context.Context) (surface.Text, error) {
	var text surface.Text
	if !s.running() {
		return text, nil
	}
	doc, err := s.read(ctx)
	if err != nil {
		return text, err
	}
	text.Secrets, text.Gaps.Frames = secretsIn(doc.root), doc.missingFrames
	text.Body, text.Gaps.PDF = doc.textWithPDFs(ctx, func(root *node) string { return markdown(root, s.tab.URL) })
	return text, nil
}

func (s *tabSurface) PlainText(ctx context.Context) (string, error) {
	switch {
	case s.tab.Dialog != nil:
		return s.tab.Dialog.Message, surface.ErrDialog
	case s.tab.Crashed:
		return "", surface.ErrCrashed
	}
	doc, err := s.read(ctx)
	if err != nil {
		return "", err
	}
	text, err := doc.textWithPDFs(ctx, plainText)
	if doc.missingFrames > 0 {
		err = surface.ErrFramesUnread
	}
	return text, err
}

// read takes a snapshot of the whole page.
func (s *tabSurface) read(ctx context.Context) (*document, error) {
	p, err := openPage(ctx, s.tab, s.window.Bounds)
	if err != nil {
		return nil, asFault(err)
	}
	doc, err := p.capture(ctx)
	return doc, asFault(err)
}

func asFault(err error) error {
	switch {
	case errors.Is(err, browser.ErrNavigated):
		return surface.ErrNavigated
	case errors.Is(err, cdp.ErrTooLarge):
		return surface.ErrTooLarge
	}
	return err
}
