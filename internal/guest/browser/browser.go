package browser

import (
	"context"
	"log"
	"sync"
	"sync/atomic"
	"time"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/browser/logins"
	"computer-mcp/internal/guest/system/proc"
)

const (
	reconnectLimit = 10 * time.Second
	closeGrace     = 3 * time.Second
)

// Browser is one run of Chromium. It outlives its last window, so that the next one opens at once.
type Browser struct {
	config         Config
	process        *proc.Process
	port           int
	address        string // of its DevTools socket
	network        *network
	news           *news
	member         *logins.Member // nil for a private browser
	extensionReady func()

	connection atomic.Pointer[cdp.Conn]
	ended      atomic.Bool
	closing    sync.Once

	mu        sync.Mutex
	targets   map[string]*target // by DevTools session
	chooserAt time.Time          // when a page last asked for a file chooser
}

func (b *Browser) conn() *cdp.Conn { return b.connection.Load() }

func (b *Browser) alive() bool { return !b.ended.Load() }

// pid is the process that owns the browser's windows.
func (b *Browser) pid() int { return b.process.Pid() }

func (b *Browser) connect(ctx context.Context) error {
	conn, err := cdp.Dial(ctx, b.address, b.handle)
	if err != nil {
		return err
	}
	b.connection.Store(conn)
	conn.Send("", "Browser.setDownloadBehavior", cdp.Params{"behavior": "default", "eventsEnabled": true})
	return conn.Call(ctx, "", "Target.setAutoAttach", autoAttach([]cdp.Params{{"type": "tab"}, {"type": "service_worker"}}), nil)
}

// stayConnected gives the browser up only when it cannot be reached again. Chromium drops the connection
// when a page makes an answer larger than its own buffer, and its tabs are none the worse for that.
func (b *Browser) stayConnected() {
	defer b.close()
	for {
		<-b.conn().Done()
		b.detachAll()
		if !b.alive() || b.reconnect() != nil {
			return
		}
		log.Printf("the browser of screen %d dropped its DevTools connection, which was made again", b.config.Screen)
	}
}

func (b *Browser) reconnect() error {
	ctx, cancel := context.WithTimeout(context.Background(), reconnectLimit)
	defer cancel()
	return b.connect(ctx)
}

// close lets the browser save its profile, then ends all that is left of it.
func (b *Browser) close() {
	b.closing.Do(func() {
		b.ended.Store(true)
		if b.member != nil {
			b.member.Leave()
		}
		// Unlike a signal, this makes it write the bookmarks that it has put off writing.
		b.conn().Send("", "Browser.close", nil)
		select {
		case <-b.process.Done():
		case <-time.After(closeGrace):
		}
		b.process.Kill()
		b.conn().Close()
		b.news.failDownloads()
		removeLocks(b.config.profile())
	})
}
