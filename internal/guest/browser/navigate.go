package browser

import (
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
	}
	if err := tab.navigate(ctx, visit.Address); err != nil {
		return fmt.Errorf(`the tab did not load the address (%w); leave tab out to open a new one`, err)
	}
	return nil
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
		return len(answer) > 0 || t.page.loads.next.asked.After(began) || t.page.dialog != nil && t.page.dialog.Type == "beforeunload"
	})
	switch {
	case len(answer) > 0:
		return <-answer
	case !begun:
		return errors.New("its page does not answer")
	}
	return nil
}
