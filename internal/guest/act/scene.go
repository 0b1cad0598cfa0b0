package act

import (
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	"computer-mcp/internal/guest/look"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
)

// scene is what a batch last knew of the screen. An event is a difference between two scenes, or is reported.
type scene struct {
	front   surface.About
	windows []screen.Window
	first   []screen.Window // those before any input
	tabs    []surface.Tab   // nil until a browser has been in front
	// pages is the last that was seen of each tab, by its key.
	pages map[string]surface.About
}

// beginScene takes the screen as it is before any input.
func (b *batch) beginScene(ctx context.Context) {
	now := b.actor.Looker.Situation(ctx)
	b.scene = scene{front: now.Front, windows: b.display.Windows(), tabs: now.Front.Tabs, pages: map[string]surface.About{now.Front.Tab: now.Front}}
	b.scene.first = b.scene.windows
	b.keepEarlier(now.Events...)
}

// keepEarlier keeps events that no action of the batch caused. A download under way is reported anew each time.
func (b *batch) keepEarlier(events ...surface.Event) {
	for _, e := range events {
		if e.Kind != surface.Downloading {
			b.outcome.Earlier = append(b.outcome.Earlier, e)
		}
	}
}

// hearNow is hear for the present situation, which it returns.
func (b *batch) hearNow(ctx context.Context) look.Situation {
	now := b.actor.Looker.Situation(ctx)
	b.hear(&now)
	return now
}

// hear gives the actions the events that they caused, and leaves in the situation only what has yet to be told.
func (b *batch) hear(now *look.Situation) {
	var underWay []surface.Event
	for _, e := range now.Events {
		switch cause := b.causeAt(e.At); {
		case e.Kind == surface.Downloading:
			underWay = append(underWay, e)
		case cause == nil:
			b.keepEarlier(e)
		case e.Kind != surface.TabOpened || b.scene.tabs == nil: // or else the scenes tell it, with its address
			cause.add(e)
		}
	}
	now.Events = underWay

	windows, last := b.display.Windows(), b.cause()
	events := b.scene.tabEvents(now.Front.Tabs)
	events = append(events, b.windowEvents(windows, now.Front, len(events) > 0)...)
	for _, e := range events {
		if !last.opens || e.Kind != surface.TabOpened && e.Kind != surface.WindowOpened {
			last.add(e)
		}
	}
	if e, ok := b.scene.pageEvent(now.Front, last.asked); ok {
		last.add(e)
	}
	b.hearPrompt(now.Front.Prompt)

	b.scene.front, b.scene.windows = now.Front, windows
	if now.Front.Load.Next == "" { // or else the address may be either document's
		b.scene.pages[now.Front.Tab] = now.Front
	}
	if now.Front.Tabs != nil {
		b.scene.tabs = now.Front.Tabs
	}
	if b.prompted >= 0 {
		now.Front.Prompt = surface.Prompt{}
	}
}

func (b *batch) hearPrompt(now surface.Prompt) {
	if now == b.scene.front.Prompt {
		return
	}
	if b.prompted >= 0 {
		b.outcome.Effects[b.prompted].Answered = true
	}
	b.prompted = -1
	if now.Kind != 0 {
		b.prompted = b.causeIndex()
		b.cause().Prompt, b.cause().Answered = now, false
	}
}

// add keeps of several addresses the last, and each other event once.
func (e *Effect) add(event surface.Event) {
	isAddress := func(e surface.Event) bool { return e.Kind == surface.Navigated }
	if isAddress(event) || event.Kind == surface.LoadFailed || event.Kind == surface.StatusFailed {
		e.Events = slices.DeleteFunc(e.Events, isAddress)
	}
	same := func(other surface.Event) bool {
		return other.Kind == event.Kind && other.Name == event.Name && other.Text == event.Text
	}
	if !slices.ContainsFunc(e.Events, same) {
		e.Events = append(e.Events, event)
	}
}

func (s *scene) tabEvents(now []surface.Tab) (events []surface.Event) {
	if s.tabs == nil || now == nil {
		return nil
	}
	key := func(t surface.Tab) string { return t.Key }
	for _, tab := range lacking(now, s.tabs, key) {
		events = append(events, surface.Event{Kind: surface.TabOpened, Name: tab.Address})
	}
	for _, tab := range lacking(s.tabs, now, key) {
		events = append(events, surface.Event{Kind: surface.TabClosed, Name: tab.Title})
	}
	return events
}

// windowEvents leaves out the windows that are told as tabs or as a prompt.
func (b *batch) windowEvents(now []screen.Window, front surface.About, tabsTold bool) (events []surface.Event) {
	id := func(w screen.Window) uint32 { return w.ID }
	for _, w := range lacking(now, b.scene.windows, id) {
		told := tabsTold && b.actor.Browser.ShowsPages(w) || w.ID == front.Window.ID && front.Prompt.Kind == surface.FileChooser
		if !told && !b.display.IsSplash(w) {
			events = append(events, surface.Event{Kind: surface.WindowOpened, Name: w.Title})
		}
	}
	for _, w := range lacking(b.scene.windows, now, id) {
		if !tabsTold || !b.actor.Browser.ShowsPages(w) {
			events = append(events, surface.Event{Kind: surface.WindowClosed, Name: w.Title})
		}
	}
	return events
}

// lacking returns those of all that are not among the others.
func lacking[T any, K comparable](all, others []T, key func(T) K) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool {
		return slices.ContainsFunc(others, func(other T) bool { return key(other) == key(one) })
	})
}

// pageEvent tells of a new address or a failed load in the tab in front. Asked is the address that the action gave, if any.
func (s *scene) pageEvent(now surface.About, asked string) (surface.Event, bool) {
	const firstErrorStatus = 400
	before, seen := s.pages[now.Tab]
	wasOpen := slices.ContainsFunc(s.tabs, func(t surface.Tab) bool { return t.Key == now.Tab })
	arrived := now.Load.Serial != before.Load.Serial || now.Load.Status != before.Load.Status || now.Load.Error != before.Load.Error
	loaded := seen && arrived || !seen && !wasOpen && (s.tabs != nil || asked != "")
	moved := seen && strings.TrimSuffix(now.Address, "#") != strings.TrimSuffix(before.Address, "#")
	if asked != "" {
		moved = (moved || loaded) && now.Address != "about:blank" && !samePage(asked, now.Address)
	}
	switch {
	case now.Tab == "" || now.Load.Next != "":
	case loaded && now.Load.Status >= firstErrorStatus:
		return surface.Event{Kind: surface.StatusFailed, Name: now.Address, Count: int64(now.Load.Status)}, true
	case loaded && now.Load.Error != "":
		return surface.Event{Kind: surface.LoadFailed, Name: now.Address, Text: now.Load.Error}, true
	case moved:
		return surface.Event{Kind: surface.Navigated, Name: now.Address}, true
	}
	return surface.Event{}, false
}

// samePage passes over what the browser itself makes of an address.
func samePage(asked, shown string) bool {
	a, errA := url.Parse(asked)
	b, errB := url.Parse(shown)
	if errA != nil || errB != nil {
		return asked == shown
	}
	return strings.EqualFold(a.Hostname(), b.Hostname()) && path.Clean("/"+a.Path) == path.Clean("/"+b.Path) && a.Query().Encode() == b.Query().Encode()
}
