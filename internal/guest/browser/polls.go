package browser

import (
	"hash/maphash"
	"maps"
	"regexp"
	"slices"
	"time"
)

const (
	// An address that is fetched this often, at most this far apart, with no input to explain it, is polled.
	pollCount  = 3
	pollGap    = 3 * time.Second
	pollBodies = 8
	maxPolls   = 200
	// burst is the time within which requests are those of one event, and not repeats.
	burst = 40 * time.Millisecond
	// A request that is open for heldFor, and is made again within renewGap of its end, is a long poll.
	heldFor  = time.Second
	renewGap = 300 * time.Millisecond
)

// polls tells the requests that a page makes anyway from those that input causes. The zero value is ready for use.
type polls struct {
	known map[string]poll      // by method and address
	held  map[string]time.Time // by shape, when one that may be a long poll was answered
}

type poll struct {
	count  int
	last   time.Time
	body   uint64   // of the last
	bodies []uint64 // hashes of the first few that differ
}

// explains tells the poll from another request to its address, as in GraphQL. If its body never repeats, that cannot be told.
func (p poll) explains(body uint64) bool {
	return p.count >= pollCount && (slices.Contains(p.bodies, body) || len(p.bodies) == min(p.count, pollBodies))
}

var (
	bodySeed = maphash.MakeSeed()
	// stamps are the times and random numbers with which pages get past caches.
	stamps  = regexp.MustCompile(`([?&=]|=0\.)\d{10,}`)
	numbers = regexp.MustCompile(`\d+`)
)

// shape is the same for the requests of one long poll, which pass on a position.
func shape(e networkEvent) string {
	return numbers.ReplaceAllString(e.Request.Method+e.Request.URL+e.Request.PostData, "")
}

// note takes a script's request and reports whether it is a poll. Input is the time of the last input if its
// results are still being watched, and otherwise zero.
func (ps *polls) note(e networkEvent, now, input time.Time) bool {
	maps.DeleteFunc(ps.known, func(_ string, p poll) bool { return now.Sub(p.last) > pollGap })
	maps.DeleteFunc(ps.held, func(_ string, ended time.Time) bool { return now.Sub(ended) > renewGap })
	key, body := e.Request.Method+stamps.ReplaceAllString(e.Request.URL, "$1"), maphash.String(bodySeed, e.Request.PostData)
	p, known := ps.known[key]
	repeated := p.last.After(input) && body == p.body && now.Sub(p.last) > burst
	if input.IsZero() || repeated {
		p.count++
		if len(p.bodies) < pollBodies && !slices.Contains(p.bodies, body) {
			p.bodies = append(p.bodies, body)
		}
	}
	if known || len(ps.known) < maxPolls {
		if ps.known == nil {
			ps.known = map[string]poll{}
		}
		p.last, p.body = now, body
		ps.known[key] = p
	}
	_, renewed := ps.held[shape(e)]
	return renewed || p.explains(body)
}

// noteHeld takes the answer to a request that may be a long poll.
func (ps *polls) noteHeld(shape string, now time.Time) {
	if ps.held == nil {
		ps.held = map[string]time.Time{}
	}
	ps.held[shape] = now
}
