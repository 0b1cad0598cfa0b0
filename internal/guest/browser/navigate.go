package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/wait"
)

// leaveLimit is how long a page may take to let a navigation begin.
const leaveLimit = 10 * time.Second

const blankPage = "about:blank"

// open begins with a blank page if there is a device to set up before the first script.
func (b *Browser) open(ctx context.Context, visit surface.Visit) error {
	if visit.Device == (surface.Device{}) {
		return b.conn.Call(ctx, "", "Target.createTarget", cdp.Params{"url": cmp.Or(visit.Address, blankPage)}, nil)
	}
	var page struct{ TargetID string }
	if err := b.conn.Call(ctx, "", "Target.createTarget", cdp.Params{"url": blankPage}, &page); err != nil {
		return err
	}
	var tab *Tab
	ready := wait.Until(ctx, openLimit, func() bool {
		tabs, _ := b.tabs(ctx)
		for _, t := range tabs {
			if t.page != nil && t.page.id == page.TargetID {
				tab = t
			}
		}
		return tab != nil && len(b.pageWindows()) > 0
	})
	if !ready {
		return errNoTab
	}
	return tab.visit(ctx, visit)
}

// Load shows an address in the tab that a window shows, or in a new one if that has just closed.
func (k *Keeper) Load(ctx context.Context, w screen.Window, visit surface.Visit) error {
	ctx, cancel := context.WithTimeoutCause(ctx, openLimit, surface.ErrBusy)
	defer cancel()
	tab, err := k.TabIn(ctx, w)
	switch {
	case err != nil:
		return err
	case tab == nil || tab.page == nil:
		return k.Open(ctx, visit)
	case tab.Dialog != nil: // which loading would dismiss unasked, and leave the new page without the keyboard
		return errors.New("the tab shows a JavaScript dialog, so nothing was loaded; answer that first, or leave tab out to open a new one")
	}
	if err := tab.visit(ctx, visit); err != nil {
		return fmt.Errorf(`the tab did not load the address (%w); leave tab out to open a new one`, err)
	}
	return nil
}

func (t *Tab) visit(ctx context.Context, visit surface.Visit) error {
	if err := t.emulate(ctx, visit.Device); err != nil {
		return err
	}
	t.browser.conn.Send(t.page.session, "Page.bringToFront", nil) // or the keyboard may stay in the address bar
	return t.navigate(ctx, visit.Address)
}

// navigate returns once the request is on its way, or the page has asked whether to leave.
func (t *Tab) navigate(ctx context.Context, address string) error {
	b, began := t.browser, time.Now()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	answer := make(chan error, 1) // comes only with the server's
	crash.Go(func() { answer <- b.conn.Call(ctx, t.page.session, "Page.navigate", cdp.Params{"url": address}, nil) })
	begun := wait.Until(ctx, leaveLimit, func() bool {
		b.mu.Lock()
		defer b.mu.Unlock()
		return len(answer) > 0 || t.page.loads.next.asked.After(began) || t.page.dialog.asksToLeave()
	})
	switch {
	case len(answer) > 0:
		return <-answer
	case !begun:
		return errors.New("its page does not answer")
	}
	return nil
}
