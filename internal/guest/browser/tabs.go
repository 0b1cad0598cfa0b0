package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
)

// Tab is a tab as it was when it was looked up.
type Tab struct {
	ID         string
	Title, URL string
	Active     bool // in its window
	Dialog     *Dialog
	Crashed    bool
	Starved    bool // it crashed as the computer ran out of memory
	Load       surface.Load
	// TabIn sets these: all the tabs, and whether the print dialog is over this one.
	All      []surface.Tab
	Printing bool

	browser *Browser
	page    *target // nil for a moment while the tab is new
}

// printDialog is the address of a print dialog, which DevTools lists as a tab with the title of the one that it prints.
const printDialog = "chrome://print/"

func isPrintDialog(t *Tab) bool { return t.URL == printDialog && !t.Active }

func (b *Browser) tabs(ctx context.Context) ([]*Tab, error) {
	all, err := b.tabsAndDialogs(ctx)
	return slices.DeleteFunc(all, isPrintDialog), err
}

// tabsAndDialogs is answered by the browser's main process, so a hung page does not delay it.
func (b *Browser) tabsAndDialogs(ctx context.Context) ([]*Tab, error) {
	var reply struct{ TargetInfos []targetInfo }
	if err := b.conn.Call(ctx, "", "Target.getTargets", cdp.Params{"filter": onlyTabs}, &reply); err != nil {
		return nil, err
	}
	reply.TargetInfos = slices.DeleteFunc(reply.TargetInfos, func(info targetInfo) bool { return b.storage.Hides(info.URL) })
	slices.SortStableFunc(reply.TargetInfos, func(a, b targetInfo) int { return a.Tab.Index - b.Tab.Index })
	b.mu.Lock()
	defer b.mu.Unlock()
	var tabs []*Tab
	for _, info := range reply.TargetInfos {
		tab := &Tab{Title: info.Title, URL: info.URL, Active: info.Tab.Active, browser: b, ID: info.ID}
		for _, t := range b.targets {
			if t.kind == "page" && t.parent != nil && t.parent.id == info.ID {
				tab.page, tab.Dialog, tab.Crashed = t, t.dialog, t.crashed
				tab.Starved, tab.Load = t.starved, t.loads.load()
				if t.heldBack { // the browser already gives the address that it may go to
					tab.URL = cmp.Or(t.address, tab.URL)
				}
			}
		}
		tabs = append(tabs, tab)
	}
	return tabs, nil
}

var errNoTab = errors.New("the browser has no tab")

func (t *Tab) describe() surface.Tab {
	return surface.Tab{Key: t.ID, Title: t.Title, Address: t.URL, Active: t.Active, Device: t.Emulation().Device}
}

// front returns the tab that a window shows.
func (b *Browser) front(ctx context.Context, window screen.Window) (*Tab, error) {
	all, err := b.tabsAndDialogs(ctx)
	if err != nil {
		return nil, err
	}
	active := slices.DeleteFunc(slices.Clone(all), func(t *Tab) bool { return !t.Active })
	if len(active) == 0 {
		return nil, errNoTab
	}
	tab := b.shownIn(ctx, active, window)
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	for _, other := range all {
		if isPrintDialog(other) {
			tab.Printing = tab.Printing || other.showsInFront(ctx, len(active))
		} else {
			tab.All = append(tab.All, other.describe())
		}
	}
	return tab, nil
}

// showsInFront reports whether a dialog is over the tab in front. It hides while its own tab does, and among
// several windows only the one in front can give it the keyboard.
func (t *Tab) showsInFront(ctx context.Context, windows int) bool {
	var state struct{ Visible, Focused bool }
	if top, err := t.Frames(); err == nil {
		_ = top.Evaluate(ctx, "({visible: !document.hidden, focused: document.hasFocus()})", &state)
	}
	return state.Visible && (windows == 1 || state.Focused)
}

// activate makes the tab the one that its window shows.
func (t *Tab) activate(ctx context.Context) error {
	return t.browser.conn.Call(ctx, "", "Target.activateTarget", cdp.Params{"targetId": t.ID}, nil)
}
