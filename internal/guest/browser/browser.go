package browser

import (
	"context"
	"sync"
	"time"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/browser/logins"
	"computer-mcp/internal/guest/browser/storage"
	"computer-mcp/internal/guest/system/proc"
)

const closeGrace = 3 * time.Second

// Browser is one run of Chromium. It outlives its last window, so that the next one opens at once.
type Browser struct {
	config         Config
	process        *proc.Process
	conn           *cdp.Conn
	port           int
	address        string // of DevTools
	network        *network
	news           *news
	member         *logins.Member // nil for a private browser
	storage        *storage.Link  // the same
	extensionReady func()
	closing        sync.Once

	mu          sync.Mutex
	targets     map[string]*target // by DevTools session
	attachments int
	chooserAt   time.Time // when a page last asked for a file chooser
}

func (b *Browser) alive() bool {
	select {
	case <-b.conn.Done():
		return false
	default:
		return true
	}
}

// pid is the process that owns the browser's windows.
func (b *Browser) pid() int { return b.process.Pid() }

func (b *Browser) connect(ctx context.Context, address string) error {
	conn, err := cdp.Dial(ctx, address, b.handle)
	if err != nil {
		return err
	}
	b.mu.Lock() // for the handler of events, which uses it
	b.conn, b.address = conn, address
	b.mu.Unlock()
	conn.Send("", "Browser.setDownloadBehavior", cdp.Params{"behavior": "default", "eventsEnabled": true})
	if err := b.shareStorage(ctx); err != nil {
		return err
	}
	err = conn.Call(ctx, "", "Target.setAutoAttach", autoAttach([]cdp.Params{{"type": "tab"}, {"type": "service_worker"}}), nil)
	if err != nil && b.storage != nil {
		b.storage.Leave()
	}
	return err
}

func (b *Browser) shareStorage(ctx context.Context) error {
	if b.config.SiteData == nil {
		return nil
	}
	link, err := storage.Start(ctx, b.conn, b.config.SiteData, b.config.profile())
	b.mu.Lock()
	defer b.mu.Unlock()
	b.storage = link
	return err
}

// closeWhenGone tidies up after a browser that has quit or crashed.
func (b *Browser) closeWhenGone() {
	<-b.conn.Done()
	b.detachAll()
	b.close()
}

// close lets the browser save its profile, then ends all that is left of it.
func (b *Browser) close() {
	b.closing.Do(func() {
		if b.member != nil {
			b.member.Leave()
		}
		if b.storage != nil {
			b.storage.Leave()
		}
		// Unlike a signal, this makes it write the bookmarks that it has put off writing.
		b.conn.Send("", "Browser.close", nil)
		select {
		case <-b.process.Done():
			if b.storage != nil && b.process.ExitCode() == 0 {
				b.storage.Exited()
			}
		case <-time.After(closeGrace):
		}
		b.process.Kill()
		b.conn.Close()
		b.news.failDownloads()
		removeLocks(b.config.profile())
	})
}
