package browser

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"computer-mcp/internal/guest/browser/cdp"
)

const (
	// A response that has begun and then sends nothing for this long is a stream, or is not being read.
	stalledAfter = 600 * time.Millisecond
	// An address that is fetched this often, at most this far apart, with no input to explain it, is polled.
	pollCount  = 3
	pollGap    = 3 * time.Second
	pollBodies = 8
)

// network follows what pages load, while some batch of input is being watched.
type network struct {
	mu       sync.Mutex
	watchers int
	flights  map[string]*flight // by request id, or frame id for a page's own loading
	landed   time.Time
	polls    map[string]poll
}

type flight struct {
	session, frame, loader string
	started                time.Time
	heard                  time.Time // the last piece of the response; zero before the first
}

type poll struct {
	count  int
	last   time.Time
	bodies []uint64 // hashes of the first few that differ
}

// explains tells the poll from another request to its address, as in GraphQL. If its body never repeats, that cannot be told.
func (p poll) explains(body uint64) bool {
	return p.count >= pollCount && (slices.Contains(p.bodies, body) || len(p.bodies) == min(p.count, pollBodies))
}

var bodySeed = maphash.MakeSeed()

type networkEvent struct {
	RequestID, LoaderID, FrameID, Type string
	Request                            struct{ URL, PostData string }
	Response                           struct{ MimeType string }
	Frame                              struct{ ID, LoaderID string }
}

func (n *network) handle(event cdp.Event, isPage bool, targetID string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.watchers == 0 && event.Method != "Network.requestWillBeSent" || strings.HasSuffix(event.Method, "ExtraInfo") {
		return
	}
	e, now := decode[networkEvent](event), time.Now()
	switch event.Method {
	case "Network.requestWillBeSent":
		if !n.polled(e, now) && n.watchers > 0 && awaited(e) {
			n.flights[e.RequestID] = &flight{session: event.Session, frame: e.FrameID, loader: e.LoaderID, started: now}
		}
	case "Network.responseReceived", "Network.dataReceived":
		n.hear(e, now)
	case "Network.loadingFinished", "Network.loadingFailed":
		n.land(e.RequestID, now)
	case "Page.frameStartedLoading":
		if isPage && e.FrameID == targetID {
			n.flights[e.FrameID] = &flight{session: event.Session, started: now}
		}
	case "Page.frameStoppedLoading":
		n.land(e.FrameID, now)
	case "Page.frameNavigated":
		// The old document's requests end without a word.
		maps.DeleteFunc(n.flights, func(_ string, f *flight) bool { return f.frame == e.Frame.ID && f.loader != e.Frame.LoaderID })
	case "Page.frameDetached":
		maps.DeleteFunc(n.flights, func(_ string, f *flight) bool { return f.frame == e.FrameID && f.loader != "" && !f.heard.IsZero() })
	}
}

// awaited reports whether a request may change the page and will be seen to end. A worker's script, which
// has no loader, ends in the worker.
func awaited(e networkEvent) bool {
	switch e.Type {
	case "EventSource", "WebSocket", "Media", "Ping", "Prefetch", "CSPViolationReport", "Preflight", "Other":
		return false
	}
	return e.LoaderID != "" && !strings.HasPrefix(e.Request.URL, "data:")
}

func (n *network) polled(e networkEvent, now time.Time) bool {
	if e.Type != "XHR" && e.Type != "Fetch" {
		return false
	}
	maps.DeleteFunc(n.polls, func(_ string, p poll) bool { return now.Sub(p.last) > pollGap })
	address, body := e.Request.URL, maphash.String(bodySeed, e.Request.PostData)
	p := n.polls[address]
	if n.watchers == 0 && len(n.polls) < 200 {
		p.count++
		if len(p.bodies) < pollBodies && !slices.Contains(p.bodies, body) {
			p.bodies = append(p.bodies, body)
		}
	}
	if p.count > 0 {
		if n.polls == nil {
			n.polls = map[string]poll{}
		}
		p.last = now
		n.polls[address] = p
	}
	return p.explains(body)
}

func (n *network) hear(e networkEvent, now time.Time) {
	if e.Response.MimeType == "text/event-stream" || strings.HasPrefix(e.Response.MimeType, "multipart/") {
		n.land(e.RequestID, now)
	} else if f := n.flights[e.RequestID]; f != nil {
		f.heard = now
	}
}

func (n *network) land(id string, now time.Time) {
	if n.flights[id] != nil {
		delete(n.flights, id)
		n.landed = now
	}
}

// begin and end follow something that is no request, such as a download.
func (n *network) begin(id string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.watchers > 0 {
		n.flights[id] = &flight{started: time.Now()}
	}
}

func (n *network) end(id string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.land(id, time.Now())
}

func (n *network) forget(session string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	maps.DeleteFunc(n.flights, func(_ string, f *flight) bool { return f.session == session })
}

// loading is the surface.Loading of a network.
type loading struct {
	network *network
	since   time.Time
}

func (n *network) watch() *loading {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.watchers++
	if n.watchers == 1 {
		n.flights = map[string]*flight{}
	}
	return &loading{network: n, since: time.Now()}
}

func (l *loading) Stop() {
	l.network.mu.Lock()
	defer l.network.mu.Unlock()
	l.network.watchers--
}

func (l *loading) Latest(now time.Time) time.Time {
	l.network.mu.Lock()
	defer l.network.mu.Unlock()
	for _, f := range l.network.flights {
		if f.started.After(l.since) && (f.heard.IsZero() || now.Sub(f.heard) < stalledAfter) {
			return now
		}
	}
	return l.network.landed
}
