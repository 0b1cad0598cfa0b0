package browser

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/conc/iter"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/surface"
)

const (
	replayLimit = 3 * time.Second
	// storedMessages is how many Chromium keeps for each process of a page, of all levels together.
	storedMessages = 1000
	maxReplayed    = 50 // frames in other processes
	maxLookedInto  = 100
)

// Console returns the tab's problems. Nothing listens to its console meanwhile, which would slow pages down and
// which they can detect. Chromium stores the messages anyway, and replays them to a new listener.
func (t *Tab) Console(ctx context.Context) (console surface.Console) {
	top, err := t.Frames()
	if err != nil {
		return surface.Console{Unread: surface.ErrNavigated}
	}
	var logged []failure
	switch {
	case t.Dialog != nil:
		console.Unread = surface.ErrDialog
	case t.Crashed:
		console.Unread = surface.ErrCrashed
	default:
		logged, console.Dropped, console.Unread = t.browser.replayAll(ctx, top)
	}
	t.browser.mu.Lock()
	requests, dropped := slices.Clone(t.page.failures.failed), t.page.failures.dropped
	if result := t.page.loads.shown.unseenFailure(); result != "" {
		requests = tally(requests, failure{Problem: surface.Problem{Kind: surface.FailedRequest, Text: result, Address: t.URL}})
	}
	t.browser.mu.Unlock()
	console.Problems, console.Dropped = merge(requests, logged), console.Dropped || dropped
	return console
}

// unseenFailure is what a page has said of its own request, if that failed and was not seen, as a tab's first is not.
func (n navigation) unseenFailure() string {
	switch {
	case n.request != "":
		return ""
	case n.status >= firstErrorStatus:
		return strconv.Itoa(n.status)
	}
	return n.failure
}

// merge takes a failed request from the log only if it was not seen otherwise.
func merge(requests, logged []failure) (problems []surface.Problem) {
	seen := map[string]bool{}
	for _, r := range requests {
		seen[r.Address] = true
	}
	byTime := func(a, b failure) int { return a.at.Compare(b.at) }
	slices.SortStableFunc(logged, byTime)
	for _, f := range logged {
		if f.Kind != surface.FailedRequest || !seen[f.Address] {
			requests = tally(requests, f)
		}
	}
	slices.SortStableFunc(requests, byTime)
	for _, f := range requests {
		problems = append(problems, f.Problem)
	}
	return problems
}

func (b *Browser) replayAll(ctx context.Context, top *Frame) (logged []failure, dropped bool, unread error) {
	ctx, cancel := context.WithTimeout(ctx, replayLimit)
	defer cancel()
	frames := top.WithAllBelow()
	if len(frames) > maxReplayed {
		frames, unread = frames[:maxReplayed], surface.ErrFramesUnread
	}
	replays := iter.Mapper[*Frame, *replay]{MaxGoroutines: maxReplayed}.Map(frames, func(f **Frame) *replay { return b.replay(ctx, *f) })
	for i, r := range replays {
		logged, dropped = append(logged, r.logged...), dropped || r.dropped
		if r.err != nil && i == 0 {
			unread = surface.ErrPageHung
		} else if r.err != nil && frames[i].Attached() {
			unread = cmp.Or(unread, error(surface.ErrFramesUnread))
		}
	}
	return logged, dropped, unread
}

// replay is what Chromium had stored for one process of a page.
type replay struct {
	logged  []failure
	dropped bool
	err     error
}

// replay listens on a connection of its own. To stop listening on the usual one would void the objects that it holds.
func (b *Browser) replay(ctx context.Context, f *Frame) *replay {
	var mu sync.Mutex
	var heard []cdp.Event
	conn, err := cdp.Dial(ctx, b.address, func(event cdp.Event) {
		mu.Lock()
		defer mu.Unlock()
		heard = append(heard, event)
	})
	if err != nil {
		return &replay{err: err}
	}
	defer conn.Close()
	var to struct{ SessionID string }
	err = conn.Call(ctx, "", "Target.attachToTarget", cdp.Params{"targetId": f.ID, "flatten": true}, &to)
	for _, method := range []string{"Log.enable", "Runtime.enable"} {
		if err == nil {
			err = conn.Call(ctx, to.SessionID, method, nil, nil)
		}
	}
	mu.Lock()
	events := slices.Clone(heard)
	mu.Unlock()

	looks := 0
	r := readReplay(events, func(object string) (found properties) {
		if looks++; looks <= maxLookedInto {
			_ = conn.Call(ctx, to.SessionID, "Runtime.getProperties", cdp.Params{"objectId": object, "ownProperties": true, "generatePreview": true}, &found)
		}
		return found
	})
	r.err = err
	return r
}

type source struct {
	URL        string
	LineNumber int // from 0
}

// stored is the parameters of any event in a replay.
type stored struct {
	Type        string
	Timestamp   float64
	Args        []value
	StackTrace  struct{ CallFrames []source }
	ExceptionID int

	ExceptionDetails struct {
		source
		ExceptionID int
		Text        string
		Exception   *value
	}
	Entry struct {
		URL, Source, Level, Text string
		LineNumber               *int
		Timestamp                float64
	}
}

// readReplay picks the problems from the events of a replay. It goes backwards, so that the latest objects are looked into.
func readReplay(events []cdp.Event, lookInto func(object string) properties) *replay {
	r, counts, handled := &replay{}, map[string]int{}, map[int]bool{}
	add := func(kind surface.ProblemKind, text string, from source, timestamp float64) {
		p := surface.Problem{Kind: kind, Text: bounded(text), Address: bounded(from.URL), Line: from.LineNumber + 1}
		r.logged = append(r.logged, failure{Problem: p, at: time.UnixMicro(int64(timestamp * 1000))})
	}
	for _, event := range slices.Backward(events) {
		e := decode[stored](event)
		switch details := e.ExceptionDetails; event.Method {
		case "Runtime.exceptionRevoked": // a rejected promise that was given a handler after all
			handled[e.ExceptionID] = true
		case "Runtime.exceptionThrown":
			if !handled[details.ExceptionID] {
				add(surface.Exception, thrown(details.Text, details.Exception, lookInto), details.source, e.Timestamp)
			}
		case "Runtime.consoleAPICalled":
			r.dropped = r.dropped || e.Type == "clear"
			if e.Type == "error" || e.Type == "assert" {
				add(surface.LoggedError, format(e.Args, lookInto), append(e.StackTrace.CallFrames, source{})[0], e.Timestamp)
			}
		case "Log.entryAdded":
			if e.Entry.Level == "error" {
				kind, text, from := readEntry(e)
				add(kind, text, from, e.Entry.Timestamp)
			}
		default:
			continue
		}
		domain, _, _ := strings.Cut(event.Method, ".")
		counts[domain]++
		r.dropped = r.dropped || counts[domain] >= storedMessages
	}
	slices.Reverse(r.logged)
	return r
}

// readEntry reads what the browser itself has logged.
func readEntry(e stored) (surface.ProblemKind, string, source) {
	from := source{URL: e.Entry.URL, LineNumber: -1}
	if result, isRequest := strings.CutPrefix(e.Entry.Text, "Failed to load resource: "); isRequest && e.Entry.Source == "network" {
		return surface.FailedRequest, strings.TrimPrefix(result, "the server responded with a status of "), from
	}
	if e.Entry.LineNumber != nil {
		from.LineNumber = *e.Entry.LineNumber
	}
	return surface.LoggedError, e.Entry.Text, from
}
