package storage

import (
	"context"
	"errors"
	"strings"
	"time"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/system/crash"
)

// linger is how long a hidden page waits for more work.
const linger = 3 * time.Second

// hiddenPage is an empty document of an origin, in no window. It never reaches the network or the site's service worker.
type hiddenPage struct {
	frame
	ready chan struct{}
	err   error

	// Link.mu guards these.
	users    int
	lastUsed time.Time
}

// Hides reports whether an address is a hidden page's. DevTools lists each as a tab. A nil Link has none.
func (l *Link) Hides(address string) bool { return l != nil && strings.Contains(address, l.hiddenPath) }

// inHidden does some work in a hidden page of the origin.
func (l *Link) inHidden(ctx context.Context, origin string, work func(context.Context, *frame) error) (err error) {
	l.mu.Lock()
	page := l.hidden[origin]
	if page == nil {
		page = &hiddenPage{frame: frame{origin: origin}, ready: make(chan struct{})}
		l.hidden[origin] = page
		crash.Go(func() { l.keep(page) })
	}
	page.users++
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		page.users--
		page.lastUsed = time.Now()
		if err != nil {
			// It may have crashed, or left a request in a database's queue, where the site's own would wait behind it.
			l.retire(page)
		}
	}()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-page.ready:
	}
	if page.err != nil {
		return page.err
	}
	return work(ctx, &page.frame)
}

// keep loads the page, and closes it when it is no longer used.
func (l *Link) keep(page *hiddenPage) {
	page.err = l.load(&page.frame)
	close(page.ready)
	for unused := false; !unused; {
		time.Sleep(linger / 20)
		l.mu.Lock()
		if time.Since(page.lastUsed) > linger && page.users == 0 {
			l.retire(page)
		}
		unused = page.users == 0 && l.hidden[page.origin] != page
		l.mu.Unlock()
	}
	l.conn.Send("", "Target.closeTarget", cdp.Params{"targetId": page.id})
}

// retire gives a page no more work. It needs mu.
func (l *Link) retire(page *hiddenPage) {
	if l.hidden[page.origin] == page {
		delete(l.hidden, page.origin)
	}
}

func (l *Link) load(f *frame) error {
	ctx, cancel := context.WithTimeout(context.Background(), holdLimit)
	defer cancel()
	var reply struct{ TargetID, SessionID, ErrorText string }
	if err := l.conn.Call(ctx, "", "Target.createTarget", cdp.Params{"url": "about:blank#" + l.hiddenPath, "hidden": true, "background": true}, &reply); err != nil {
		return err
	}
	f.id = reply.TargetID
	if err := l.conn.Call(ctx, "", "Target.attachToTarget", cdp.Params{"targetId": f.id, "flatten": true}, &reply); err != nil {
		return err
	}
	f.session = reply.SessionID
	l.conn.Send(f.session, "Network.enable", nil)
	l.conn.Send(f.session, "Network.setBypassServiceWorker", cdp.Params{"bypass": true})
	if err := l.conn.Call(ctx, f.session, "Page.navigate", cdp.Params{"url": f.origin + l.hiddenPath + "?" + f.origin}, &reply); err != nil {
		return err
	}
	if reply.ErrorText != "" {
		return errors.New(reply.ErrorText)
	}
	return nil
}

// serveHidden answers a hidden page's request. If Chromium tries HTTPS in place of HTTP, that fails, so that it falls back.
func (l *Link) serveHidden(id, address string) {
	if !strings.HasSuffix(address, "?"+originOf(address)) {
		l.conn.Send("", "Fetch.failRequest", cdp.Params{"requestId": id, "errorReason": "ConnectionRefused"})
		return
	}
	headers := []cdp.Params{{"name": "Content-Type", "value": "text/html"}, {"name": "Content-Security-Policy", "value": "default-src 'none'"}}
	l.conn.Send("", "Fetch.fulfillRequest", cdp.Params{"requestId": id, "responseCode": 200, "responseHeaders": headers, "body": ""})
}
