package browser

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// A response that has begun and then sends nothing for this long is a stream, or is not being read.
	stalledAfter = 600 * time.Millisecond
	maxFlights   = 2000
)

// network follows what pages load. The zero value is ready for use.
type network struct {
	mu       sync.Mutex
	watchers []*loading
	flights  map[string]*flight // by request id, or frame id for a page's own loading
	polls    polls
}

type flight struct {
	session, frame, loader string
	shape                  string // of a script's request
	polled, fetches        bool
	started                time.Time
	heard                  time.Time // the last piece of the response; zero before the first
}

type networkEvent struct {
	RequestID, LoaderID, FrameID, Type string
	ErrorText, BlockedReason           string
	CorsErrorStatus                    struct{ CorsError string }
	Canceled                           bool
	Request                            struct{ Method, URL, PostData string }
	Response                           struct {
		MimeType string
		Status   int
	}
	Frame struct{ ID, LoaderID, URL, UnreachableURL string }
}

func (n *network) handle(method string, e networkEvent, from *target) {
	n.mu.Lock()
	defer n.mu.Unlock()
	now := time.Now()
	switch method {
	case "Network.requestWillBeSent":
		n.request(e, from.session, now)
	case "Network.responseReceived", "Network.dataReceived":
		n.hear(e, now)
	case "Network.loadingFinished", "Network.loadingFailed":
		n.land(e.RequestID, now)
	case "Page.frameStartedLoading":
		if from.kind == "page" && e.FrameID == from.id {
			n.takeOff(e.FrameID, &flight{session: from.session, started: now})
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

func (n *network) request(e networkEvent, session string, now time.Time) {
	if !awaited(e) {
		return
	}
	f := &flight{session: session, frame: e.FrameID, loader: e.LoaderID, fetches: e.Request.Method == http.MethodGet, started: now}
	if e.Type == "XHR" || e.Type == "Fetch" {
		f.shape, f.polled = shape(e), n.polls.note(e, now, n.lastInput())
	}
	n.takeOff(e.RequestID, f)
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

// lastInput is zero while nobody watches.
func (n *network) lastInput() (last time.Time) {
	for _, l := range n.watchers {
		if l.sinceInput.from.After(last) {
			last = l.sinceInput.from
		}
	}
	return last
}

func (n *network) takeOff(id string, f *flight) {
	if n.flights == nil {
		n.flights = map[string]*flight{}
	}
	if len(n.flights) >= maxFlights {
		maps.DeleteFunc(n.flights, func(_ string, old *flight) bool { return f.started.Sub(old.started) > time.Minute })
	}
	n.flights[id] = f
}

func (n *network) hear(e networkEvent, now time.Time) {
	if e.Response.MimeType == "text/event-stream" || strings.HasPrefix(e.Response.MimeType, "multipart/") {
		n.land(e.RequestID, now)
	} else if f := n.flights[e.RequestID]; f != nil {
		f.heard = now
		n.noteAnswer(f, now)
	}
}

// noteAnswer takes a piece or the end of a response, either of which may renew a long poll. Slow requests
// that the last input caused may be a row of saves instead, unless they only fetch.
func (n *network) noteAnswer(f *flight, now time.Time) {
	input := n.lastInput()
	uncaused := f.polled || input.IsZero() || f.started.Before(input)
	if f.shape != "" && (uncaused || f.fetches) && now.Sub(f.started) >= heldFor {
		n.polls.noteHeld(f.shape, now)
	}
}

func (n *network) land(id string, now time.Time) {
	f := n.flights[id]
	if f == nil {
		return
	}
	delete(n.flights, id)
	n.noteAnswer(f, now)
	for _, l := range n.watchers {
		l.all.land(f, now)
		l.sinceInput.land(f, now)
	}
}

// begin and end follow something that is no request, such as a download.
func (n *network) begin(id string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.takeOff(id, &flight{started: time.Now()})
}

func (n *network) end(id string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.land(id, time.Now())
}

// holdBack stops following a page's own loading, and reports whether there was any.
func (n *network) holdBack(pageID string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	_, loading := n.flights[pageID]
	delete(n.flights, pageID)
	return loading
}

func (n *network) forget(session string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	maps.DeleteFunc(n.flights, func(_ string, f *flight) bool { return f.session == session })
}

// period is the flights that start from some time on, other than polls.
type period struct{ from, landed time.Time }

func (p *period) holds(f *flight) bool { return !f.polled && !f.started.Before(p.from) }

func (p *period) land(f *flight, now time.Time) {
	if p.holds(f) {
		p.landed = now
	}
}

// loading is the surface.Loading of a network, whose lock guards it.
type loading struct {
	network         *network
	all, sinceInput period
}

func (n *network) watch() *loading {
	n.mu.Lock()
	defer n.mu.Unlock()
	now := period{from: time.Now()}
	l := &loading{network: n, all: now, sinceInput: now}
	n.watchers = append(n.watchers, l)
	return l
}

func (l *loading) Stop() {
	l.network.mu.Lock()
	defer l.network.mu.Unlock()
	l.network.watchers = slices.DeleteFunc(l.network.watchers, func(other *loading) bool { return other == l })
}

func (l *loading) NoteInput() {
	l.network.mu.Lock()
	defer l.network.mu.Unlock()
	l.sinceInput = period{from: time.Now()}
}

func (l *loading) Latest(now time.Time) time.Time { return l.latest(&l.all, now) }
func (l *loading) Caused(now time.Time) time.Time { return l.latest(&l.sinceInput, now) }

func (l *loading) latest(p *period, now time.Time) time.Time {
	l.network.mu.Lock()
	defer l.network.mu.Unlock()
	for _, f := range l.network.flights {
		if p.holds(f) && (f.heard.IsZero() || now.Sub(f.heard) < stalledAfter) {
			return now
		}
	}
	return p.landed
}
