package browser

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"

	"computer-mcp/internal/guest/browser/cdp"
)

// Tab is a tab as it was when it was looked up.
type Tab struct {
	Title, URL string
	Active     bool // in its window
	Dialog     *Dialog
	Crashed    bool
	// Front sets these: how many other tabs there are, and whether the print dialog is among them.
	Siblings int
	Printing bool

	browser *Browser
	id      string
	page    *target // nil for a moment while the tab is new
}

// Open shows the address in a new tab, in a new window if there is none.
func (b *Browser) Open(ctx context.Context, url string) error {
	return b.conn.Call(ctx, "", "Target.createTarget", cdp.Params{"url": url}, nil)
}

// Tabs lists the tabs. The browser's main process answers this, so a hung page does not delay it.
func (b *Browser) Tabs(ctx context.Context) ([]*Tab, error) {
	var reply struct{ TargetInfos []targetInfo }
	if err := b.conn.Call(ctx, "", "Target.getTargets", cdp.Params{"filter": onlyTabs}, &reply); err != nil {
		return nil, err
	}
	slices.SortStableFunc(reply.TargetInfos, func(a, b targetInfo) int { return a.Tab.Index - b.Tab.Index })
	b.mu.Lock()
	defer b.mu.Unlock()
	var tabs []*Tab
	for _, info := range reply.TargetInfos {
		tab := &Tab{Title: info.Title, URL: info.URL, Active: info.Tab.Active, browser: b, id: info.ID}
		for _, t := range b.targets {
			if t.kind == "page" && t.parent != nil && t.parent.id == info.ID {
				tab.page, tab.Dialog, tab.Crashed = t, t.dialog, t.crashed
			}
		}
		tabs = append(tabs, tab)
	}
	return tabs, nil
}

// Front returns the tab that the browser window with these bounds and this title shows.
func (b *Browser) Front(ctx context.Context, bounds image.Rectangle, title string) (*Tab, error) {
	tabs, err := b.Tabs(ctx)
	if err != nil {
		return nil, err
	}
	count, printing := len(tabs), slices.ContainsFunc(tabs, func(t *Tab) bool { return t.URL == "chrome://print/" })
	tabs = slices.DeleteFunc(tabs, func(t *Tab) bool { return !t.Active })
	if len(tabs) == 0 {
		return nil, errors.New("the browser has no tab")
	}
	best, least := tabs[0], -1
	for _, tab := range tabs {
		if len(tabs) == 1 {
			break
		}
		// Nothing links a DevTools window to an X window, so the closest in place, then in title, wins.
		distance := 2 * tab.distance(ctx, bounds)
		if !strings.HasPrefix(title, tab.Title+" - ") {
			distance++
		}
		if least < 0 || distance < least {
			best, least = tab, distance
		}
	}
	best.Siblings, best.Printing = count-1, printing
	return best, nil
}

// Activate makes the tab the one that its window shows.
func (t *Tab) Activate(ctx context.Context) error {
	return t.browser.conn.Call(ctx, "", "Target.activateTarget", cdp.Params{"targetId": t.id}, nil)
}

// Window returns where the tab's window is on the screen.
func (t *Tab) Window(ctx context.Context) (image.Rectangle, error) {
	var window struct {
		Bounds struct{ Left, Top, Width, Height int }
	}
	err := t.browser.conn.Call(ctx, "", "Browser.getWindowForTarget", cdp.Params{"targetId": t.id}, &window)
	w := window.Bounds
	return image.Rect(w.Left, w.Top, w.Left+w.Width, w.Top+w.Height), err
}

func (t *Tab) distance(ctx context.Context, bounds image.Rectangle) (sum int) {
	w, _ := t.Window(ctx)
	for _, d := range []int{w.Min.X - bounds.Min.X, w.Min.Y - bounds.Min.Y, w.Dx() - bounds.Dx(), w.Dy() - bounds.Dy()} {
		sum += max(d, -d)
	}
	return sum
}
