package browser

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/system/crash"
)

// ErrBlocked means that the page cannot answer now: it shows a dialog, has crashed or has closed.
var ErrBlocked = errors.New("the page is not running")

// call sends a command to a page or frame, and gives up when the tab's page is blocked.
func (t *Tab) call(ctx context.Context, to *target, method string, params cdp.Params, result any) error {
	b := t.browser
	b.mu.Lock()
	interrupt, blocked := t.page.interrupt, t.page.dialog != nil || t.page.crashed || b.targets[to.session] == nil
	b.mu.Unlock()
	if blocked {
		return ErrBlocked
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	crash.Go(func() {
		select {
		case <-interrupt:
			cancel(ErrBlocked)
		case <-ctx.Done():
		}
	})
	return b.conn.Call(ctx, to.session, method, params, result)
}

type scriptReply struct {
	Result           struct{ Value json.RawMessage }
	ExceptionDetails *struct {
		Exception struct{ Description string }
	}
}

func (r *scriptReply) into(result any) error {
	if r.ExceptionDetails != nil {
		return errors.New(r.ExceptionDetails.Exception.Description)
	}
	if result == nil || r.Result.Value == nil {
		return nil
	}
	return json.Unmarshal(r.Result.Value, result)
}

// TakeChooserRequest reports, once, that a page has asked for a file chooser since that time.
func (t *Tab) TakeChooserRequest(since time.Time) bool {
	b := t.browser
	b.mu.Lock()
	defer b.mu.Unlock()
	asked := b.chooserAt.After(since)
	b.chooserAt = time.Time{}
	return asked
}
