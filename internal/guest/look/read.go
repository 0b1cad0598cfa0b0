package look

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/wait"
)

// navigationPause lets the page that replaced the one being read appear.
const navigationPause = 200 * time.Millisecond

// Reading is Elements, Text, Windows, Console, Clipboard or Nothing.
type Reading interface{ isReading() }

// Elements is a listing.
type Elements struct {
	Situation Situation
	View      View
	Omitted   int // left out for being too many
}

// Text is the text of what is in front.
type Text struct {
	Situation Situation
	Text      surface.Text
}

// Windows is the windows, topmost first, and the browser's tabs.
type Windows struct {
	Windows []screen.Window
	Active  uint32
	Tabs    []surface.Tab
	// WindowRefs and TabRefs are in the order of those.
	WindowRefs, TabRefs []string
	// NoTabs is why the tabs are not known.
	NoTabs error
}

// Clipboard is the text on the clipboard.
type Clipboard string

// Nothing says why there is nothing to read, and will not be.
type Nothing struct {
	Situation Situation
	Why       error
}

func (Elements) isReading()  {}
func (Text) isReading()      {}
func (Windows) isReading()   {}
func (Clipboard) isReading() {}
func (Nothing) isReading()   {}

// Read returns what the request asks for, whole. Only a listing is narrowed by its Find.
func (l *Looker) Read(ctx context.Context, request api.Read) (Reading, error) {
	reading, err := l.read(ctx, request)
	if errors.Is(err, surface.ErrNavigated) && wait.For(ctx, navigationPause) == nil {
		reading, err = l.read(ctx, request)
	}
	if errors.Is(err, surface.ErrNoWindow) || errors.Is(err, surface.ErrUnreadable) {
		return Nothing{Situation: l.Situation(ctx), Why: err}, nil
	}
	return reading, err
}

func (l *Looker) read(ctx context.Context, request api.Read) (Reading, error) {
	switch cmp.Or(request.What, "elements") {
	case "elements":
		return l.readElements(ctx, surface.Query{Find: request.Find, All: request.All})
	case "text":
		return l.readText(ctx)
	case "windows":
		return l.readWindows(ctx)
	case "console":
		return l.readConsole(ctx)
	case "clipboard":
		text, err := l.screen.Display.Clipboard(ctx)
		return Clipboard(text), err
	}
	return nil, fmt.Errorf("what is %.40q and must be elements, text, windows, console or clipboard", request.What)
}

func (l *Looker) readElements(ctx context.Context, q surface.Query) (Reading, error) {
	front := l.surfaces.Front(ctx)
	found, err := front.List(ctx, q)
	if err != nil {
		return nil, err
	}
	view := l.name(front, found, true)
	if !q.Wide() {
		view.inherit(*cmp.Or(l.told.Load(), &View{}), l.hidden(front.About(), found))
		l.told.Store(&view)
	}
	return Elements{Situation: l.situation(front), View: view, Omitted: found.Omitted}, nil
}

func (l *Looker) readText(ctx context.Context) (Reading, error) {
	front := l.surfaces.Front(ctx)
	text, err := front.Text(ctx)
	if err != nil {
		return nil, err
	}
	return Text{Situation: l.situation(front), Text: text}, nil
}

func (l *Looker) readWindows(ctx context.Context) (Reading, error) {
	front, windows := l.surfaces.Front(ctx).About(), l.screen.Display.Windows()
	if len(windows) == 0 {
		return nil, surface.ErrNoWindow
	}
	for i := range windows {
		w := &windows[i]
		w.Bounds = image.Rectangle{Min: l.screen.ToView(w.Bounds.Min), Max: l.screen.ToView(w.Bounds.Max)}
		if w.ID == front.Window.ID {
			w.Title = front.Title
		}
	}
	tabs, err := l.surfaces.Tabs(ctx)
	all := Windows{Windows: windows, Active: front.Window.ID, Tabs: tabs, NoTabs: err}
	for _, w := range windows {
		all.WindowRefs = append(all.WindowRefs, l.refs.NamePlace(surface.Place{Window: w.ID, PID: w.PID}, w.Title))
	}
	for _, tab := range tabs {
		all.TabRefs = append(all.TabRefs, l.refs.NamePlace(surface.Place{Tab: tab.Key}, tab.Title))
	}
	return all, nil
}
