package screen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/surface/elements"
	"computer-mcp/internal/guest/surface/native"
	"computer-mcp/internal/guest/surface/web"
	"computer-mcp/internal/guest/system/files"
)

const (
	maxElementBytes = 14_000
	maxTextBytes    = 24_000
	maxLineBytes    = 2000
)

var errNoWindow = errors.New("no window is open; open_path or launch_app opens one")

// Read returns the screen, or the clipboard, as text.
func (s *Screen) Read(ctx context.Context, request api.Read, _ files.Place) (api.Reply, error) {
	read, ok := map[string]func(context.Context, front, api.Read) ([]string, error){
		"elements": s.readElements, "text": s.readText, "windows": s.readWindows, "clipboard": s.readClipboard,
	}[cmp.Or(request.What, "elements")]
	if !ok {
		return api.Reply{}, fmt.Errorf("what is %.40q and must be elements, text, windows or clipboard", request.What)
	}
	lines, err := read(ctx, s.front(ctx), request)
	if errors.Is(err, browser.ErrNavigated) {
		time.Sleep(200 * time.Millisecond)
		lines, err = read(ctx, s.front(ctx), request)
	}
	if errors.Is(err, errNoWindow) || errors.Is(err, native.ErrUnreadable) {
		lines, err = []string{s.heading(s.front(ctx)), "Nothing to read: " + err.Error() + "."}, nil
	}
	return api.TextReply(strings.Join(lines, "\n")), err
}

// heading says what is being read.
func (s *Screen) heading(f front) string {
	words := []string{fmt.Sprintf("Window %q", elements.Shorten(f.title(), 200))}
	if f.tab != nil {
		words = []string{fmt.Sprintf("Page %q %s", elements.Shorten(f.tab.Title, 200), elements.Shorten(f.tab.URL, 300))}
	} else if f.window.ID == 0 {
		words = nil
	}
	return strings.Join(append(words, s.remarks(f)...), "\n")
}

// pageReadable is whether a page is in front and running.
func (f front) pageReadable() bool { return f.tab != nil && f.tab.Dialog == nil && !f.tab.Crashed }

// list returns the elements of what is in front.
func (s *Screen) list(ctx context.Context, f front, q elements.Query) (found elements.Listing, err error) {
	if f.window.ID == 0 {
		return found, errNoWindow
	}
	var page elements.Listing
	var pageErr error
	var wg sync.WaitGroup
	if f.pageReadable() {
		wg.Go(func() {
			var p *web.Page
			if p, pageErr = web.Open(ctx, f.tab, f.window.Bounds); pageErr == nil {
				page, pageErr = p.List(ctx, q)
			}
		})
	}
	app, err := s.native.Find(ctx, f.window)
	if err == nil && f.tab != nil {
		found, err = app.ListBrowser(ctx, q, f.tab.Siblings > 0)
	} else if err == nil {
		found, err = app.List(ctx, q)
		found.Elements = s.withoutClosedOptions(found.Elements)
	}
	if wg.Wait(); f.tab != nil {
		found.Add(page)
		return found, pageErr
	}
	return found, err
}

// withoutClosedOptions is for Qt 5, which calls a closed drop-down's options visible.
func (s *Screen) withoutClosedOptions(found []elements.Element) []elements.Element {
	open := map[string]bool{"": true}
	for _, e := range found {
		open[e.List] = open[e.List] || isOption(e) && e.InView && s.Display.PopupAt(e.At)
	}
	return slices.DeleteFunc(found, func(e elements.Element) bool { return isOption(e) && !open[e.List] })
}

func (s *Screen) readElements(ctx context.Context, f front, request api.Read) ([]string, error) {
	q := elements.Query{Find: request.Find, All: request.All}
	found, err := s.list(ctx, f, q)
	if err != nil {
		return nil, err
	}
	view := s.name(f, found)
	if !q.Wide() {
		s.told.Store(&view)
	}
	lines := page(elements.Lines(view.Elements, s.toView), request.Offset, maxElementBytes)
	switch {
	case len(found.Elements) == 0 && request.Find != "":
		lines = append(lines, fmt.Sprintf("Nothing matches %.80q; try less of it, or leave find out.", request.Find))
	case len(found.Elements) == 0:
		lines = append(lines, `No controls or headings are in view; try what: "text", or computer_observe.`)
	}
	if found.Beyond > 0 {
		lines = append(lines, fmt.Sprintf("(%d more are out of view; find or all: true lists them)", found.Beyond))
	}
	if found.Omitted > 0 {
		lines = append(lines, fmt.Sprintf("(%d more are left out; narrow the list with find)", found.Omitted))
	}
	return slices.Concat([]string{s.heading(f)}, lines, found.Notes), nil
}

func (s *Screen) name(f front, found elements.Listing) elements.View {
	return elements.View{Elements: s.refs.Name(found.Elements, f.window.ID), Texts: found.Texts}
}

// page returns the lines from offset, counted from 1, that fit in a reply, and says how to get the rest.
func page(all []string, offset, bytes int) []string {
	start := max(offset, 1) - 1
	if start > 0 && start >= len(all) {
		return []string{fmt.Sprintf("(offset %d is past the last of %d lines)", offset, len(all))}
	}
	lines := elements.Within(all[start:], bytes)
	if next := start + len(lines); next < len(all) {
		return append(lines, fmt.Sprintf("(%d more lines; call again with offset: %d, or narrow it with find)", len(all)-next, next+1))
	}
	return lines
}

// pageOfText splits text into lines, long ones in several, and filters and bounds them.
func pageOfText(text string, request api.Read) []string {
	var lines []string
	query := elements.Query{Find: request.Find}
	for line := range strings.SplitSeq(text, "\n") {
		for runes := []rune(line); query.Matches(line); {
			n := min(len(runes), maxLineBytes)
			if lines, runes = append(lines, string(runes[:n])), runes[n:]; len(runes) == 0 {
				break
			}
		}
	}
	if len(lines) == 0 {
		return []string{fmt.Sprintf("No line holds %.80q.", request.Find)}
	}
	return page(lines, request.Offset, maxTextBytes)
}

func (s *Screen) readText(ctx context.Context, f front, request api.Read) ([]string, error) {
	var text string
	var notes []string
	switch {
	case f.window.ID == 0:
		return nil, errNoWindow
	case f.pageReadable():
		p, err := web.Open(ctx, f.tab, f.window.Bounds)
		if err == nil {
			text, notes, err = p.Markdown(ctx)
		}
		if err != nil {
			return nil, err
		}
	case f.tab == nil:
		var err error
		if text, notes, err = s.nativeText(ctx, f); err != nil {
			return nil, err
		}
	}
	if f.tab != nil && strings.Contains(strings.ToLower(f.tab.URL), ".pdf") {
		notes = append(notes, "(A PDF's own text is not included: use computer_observe, or in shell pdftotext from the package poppler-utils.)")
	}
	text = cmp.Or(text, "(no text; computer_observe shows what is there)")
	return slices.Concat([]string{s.heading(f), ""}, pageOfText(text, request), notes), nil
}

func (s *Screen) nativeText(ctx context.Context, f front) (text string, notes []string, err error) {
	app, err := s.native.Find(ctx, f.window)
	if err != nil {
		return "", nil, err
	}
	return app.Text(ctx)
}

func (s *Screen) readWindows(ctx context.Context, f front, request api.Read) ([]string, error) {
	var lines []string
	for _, w := range s.Display.Windows() {
		title, state := w.Title, ""
		if w.ID == f.window.ID {
			title, state = f.title(), " active"
		}
		corner, far := s.toView(w.Bounds.Min), s.toView(w.Bounds.Max)
		lines = append(lines, fmt.Sprintf("window %q %s (%d,%d) %dx%d%s", elements.Shorten(title, 200), w.Class, corner.X, corner.Y, far.X-corner.X, far.Y-corner.Y, state))
	}
	if lines == nil {
		return nil, errNoWindow
	}
	if b := s.browser(); b != nil {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		tabs, _ := b.Tabs(ctx)
		for _, tab := range tabs {
			lines = append(lines, fmt.Sprintf("tab %q %s%s", elements.Shorten(tab.Title, 200), elements.Shorten(tab.URL, 300), map[bool]string{true: " active"}[tab.Active]))
		}
	}
	return pageOfText(strings.Join(lines, "\n"), request), nil
}

func (s *Screen) readClipboard(ctx context.Context, _ front, request api.Read) ([]string, error) {
	text, err := s.Display.Clipboard(ctx)
	if len(text) <= maxTextBytes && request.Find == "" && request.Offset == 0 {
		return []string{cmp.Or(text, "(the clipboard holds no text)")}, err
	}
	return pageOfText(text, request), err
}
