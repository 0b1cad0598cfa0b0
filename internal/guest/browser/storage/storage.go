// Package storage connects one Chromium's localStorage and IndexedDB to the shared site data, over DevTools.
// It holds back an origin's documents and service workers until that origin is up to date.
package storage

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"log"
	"net/url"
	"strings"
	"sync"
	"time"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/browser/logins/sitedata"
	"computer-mcp/internal/guest/system/crash"
)

// holdLimit bounds how long a document waits for its origin's data.
const holdLimit = 10 * time.Second

// Link is the connection between one browser and the store.
type Link struct {
	*sitedata.Member
	conn       *cdp.Conn
	context    string // the profile's; incognito windows and those that DevTools isolates have others
	hiddenPath string

	mu       sync.Mutex
	lasting  string
	sessions map[string]string // the sessions of the profile's pages and frames, each with its parent
	frames   map[string]*frame // by id
	workers  map[string]bool   // the origins whose service workers have run
	holding  map[string]int    // how many documents are held back, by origin
	hidden   map[string]*hiddenPage
}

// frame is a document that has its origin's own storage.
type frame struct {
	id, session string
	origin      string // empty until it is known to have that storage
}

// Start links a browser that has no page yet. The caller passes it the browser's events.
func Start(ctx context.Context, conn *cdp.Conn, store *sitedata.Store, profile string) (*Link, error) {
	var contexts struct{ DefaultBrowserContextID string }
	if err := conn.Call(ctx, "", "Target.getBrowserContexts", nil, &contexts); err != nil {
		return nil, err
	}
	l := &Link{
		conn: conn, context: contexts.DefaultBrowserContextID, hiddenPath: "/" + rand.Text(),
		sessions: map[string]string{}, frames: map[string]*frame{}, workers: map[string]bool{},
		holding: map[string]int{}, hidden: map[string]*hiddenPage{},
	}
	l.Member = store.Join(l, profile)
	conn.Send("", "Fetch.enable", cdp.Params{"patterns": []cdp.Params{{"resourceType": "Document"}}})
	return l, nil
}

// originOf is empty for an address that is not on the web.
func originOf(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	authority, _, _ := strings.Cut(rest, "/")
	u, err := url.Parse(scheme + "://" + authority) // a browser allows more in a path than this does
	if err != nil || scheme != "http" && scheme != "https" {
		return ""
	}
	return scheme + "://" + u.Host
}

// ownerOf returns the origin whose own storage a key names. The key of a partition goes on after the slash, and has no owner.
func ownerOf(storageKey string) string {
	if origin := originOf(storageKey); storageKey == origin+"/" {
		return origin
	}
	return ""
}

type frameInfo struct{ ID, ParentID, SecurityOrigin string }

// eventParams holds the fields of all the events that matter here.
type eventParams struct {
	RequestID  string
	Request    struct{ URL string }
	SessionID  string
	TargetInfo struct{ Type, URL, BrowserContextID string }
	Frame      frameInfo
	FrameID    string
	Reason     string
	StorageID  struct {
		StorageKey     string
		IsLocalStorage bool
	}
	StorageKey string
	Key        json.RawMessage
}

// Handle takes an event before anything else has answered it, and reports whether it has dealt with it for good. It never waits.
func (l *Link) Handle(event cdp.Event) (done bool) {
	if strings.HasPrefix(event.Method, "Network.") {
		return false
	}
	var p eventParams
	_ = json.Unmarshal(event.Params, &p) // a field of another type stays unset
	l.mu.Lock()
	defer l.mu.Unlock()
	switch event.Method {
	case "Fetch.requestPaused":
		if event.Session == "" {
			l.requested(p.RequestID, p.Request.URL)
		}
	case "Target.attachedToTarget":
		return l.attached(event.Session, p)
	case "Target.detachedFromTarget":
		l.detached(p.SessionID)
	case "Page.frameNavigated":
		l.navigated(event.Session, p.Frame)
	case "Page.frameDetached":
		if f := l.frames[p.FrameID]; f != nil && f.session == event.Session {
			l.remove(f)
		}
	case "DOMStorage.domStorageItemAdded", "DOMStorage.domStorageItemUpdated", "DOMStorage.domStorageItemRemoved", "DOMStorage.domStorageItemsCleared":
		if origin := ownerOf(p.StorageID.StorageKey); origin != "" && p.StorageID.IsLocalStorage {
			l.Changed(sitedata.Area{Origin: origin, Kind: sitedata.Local}, string(p.Key))
		}
	case "Storage.indexedDBListUpdated", "Storage.indexedDBContentUpdated":
		if origin := ownerOf(p.StorageKey); origin != "" {
			l.Changed(sitedata.Area{Origin: origin, Kind: sitedata.Indexed}, "")
		}
	}
	return false
}

func (l *Link) requested(id, address string) {
	if l.Hides(address) {
		l.serveHidden(id, address)
		return
	}
	crash.Go(func() {
		defer l.conn.Send("", "Fetch.continueRequest", cdp.Params{"requestId": id})
		l.prepare(originOf(address))
	})
}

func (l *Link) prepare(origin string) {
	if origin == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), holdLimit)
	defer cancel()
	l.countHeld(origin, 1)
	defer l.countHeld(origin, -1)
	if err := l.Prepare(ctx, origin); err != nil {
		log.Printf("%s opens without the other screens' latest data: %v", origin, err)
	}
}

func (l *Link) countHeld(origin string, more int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.holding[origin] += more
}

func (l *Link) attached(parent string, p eventParams) (done bool) {
	info := p.TargetInfo
	if info.BrowserContextID != l.context {
		return false
	}
	switch origin := originOf(info.URL); {
	case parent == "" && info.Type == "other": // a hidden page
		return true
	case info.Type == "page" || info.Type == "iframe":
		l.sessions[p.SessionID] = parent
		l.conn.Send(p.SessionID, "DOMStorage.enable", nil)
	case info.Type == "service_worker" && origin != "" && !l.workers[origin]:
		// A worker can answer for a document with no request to hold back. So it waits itself, and its origin stays open.
		l.workers[origin] = true
		crash.Go(func() {
			l.prepare(origin)
			l.mu.Lock()
			l.open(origin, p.SessionID)
			l.mu.Unlock()
			l.conn.Release(parent, p.SessionID)
		})
		return true
	}
	return false
}

// Lasting names a session that outlives every page, in which to hear of changes to IndexedDB. The browser's own cannot.
func (l *Link) Lasting(session string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lasting = session
}

// open needs mu. The session is that of the origin's page, which has to do if the lasting one fails.
func (l *Link) open(origin, session string) {
	for _, in := range []string{l.lasting, session} {
		l.conn.Send(in, "Storage.trackIndexedDBForStorageKey", cdp.Params{"storageKey": origin + "/"})
	}
	l.Opened(origin)
}

func (l *Link) detached(session string) {
	delete(l.sessions, session)
	for _, f := range l.frames {
		if f.session == session {
			l.remove(f)
		}
	}
	for child, parent := range l.sessions {
		if parent == session {
			l.detached(child)
		}
	}
}

func (l *Link) navigated(session string, info frameInfo) {
	if _, ours := l.sessions[session]; !ours {
		return
	}
	if old := l.frames[info.ID]; old != nil {
		l.remove(old)
	}
	f, origin := &frame{id: info.ID, session: session}, originOf(info.SecurityOrigin)
	if origin == "" {
		return
	}
	l.frames[f.id] = f
	crash.Go(func() {
		own := info.ParentID == "" || l.hasOwnStorage(f, origin)
		l.mu.Lock()
		defer l.mu.Unlock()
		if own && l.frames[f.id] == f {
			f.origin = origin
			l.open(origin, session)
		}
	})
}

// hasOwnStorage reports whether an inner frame has its origin's storage, and not a partition. For a moment after
// a navigation, the browser still answers for the document before.
func (l *Link) hasOwnStorage(f *frame, origin string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), holdLimit)
	defer cancel()
	for pause := 20 * time.Millisecond; pause < 2*time.Second; pause *= 2 {
		time.Sleep(pause)
		var reply struct{ StorageKey string }
		_ = l.conn.Call(ctx, f.session, "Storage.getStorageKey", cdp.Params{"frameId": f.id}, &reply) // a sandboxed frame has none
		if originOf(reply.StorageKey) == origin {
			return ownerOf(reply.StorageKey) == origin
		}
	}
	return false
}

func (l *Link) remove(f *frame) {
	delete(l.frames, f.id)
	if f.origin != "" && l.frameOf(f.origin) == nil && !l.workers[f.origin] {
		l.Closed(f.origin)
	}
}

func (l *Link) frameOf(origin string) *frame {
	for _, f := range l.frames {
		if f.origin == origin {
			return f
		}
	}
	return nil
}
