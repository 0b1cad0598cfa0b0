package browser

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/guest/surface"
)

const (
	maxFailures      = 500
	maxKeptText      = 4000 // bytes of an address or a message
	firstErrorStatus = 400
)

// failures follows the requests of a tab's page and its frames, and keeps those that fail. The zero value is ready for use.
type failures struct {
	open    map[string]pending // by id
	failed  []failure
	dropped bool
}

type pending struct{ method, address string }

// failure is a problem, and when it first happened.
type failure struct {
	surface.Problem
	at      time.Time
	request string // the latest one's id
}

func (f *failures) handle(method string, e networkEvent, pageID string) {
	switch method {
	case "Network.requestWillBeSent":
		if f.open == nil || len(f.open) >= maxFlights { // some end without a word
			f.open = map[string]pending{}
		}
		f.open[e.RequestID] = pending{method: e.Request.Method, address: bounded(e.Request.URL)}
	case "Network.responseReceived":
		if e.Response.Status >= firstErrorStatus {
			f.fail(e.RequestID, fmt.Sprint(e.Response.Status))
		}
	case "Network.loadingFailed":
		if !e.Canceled {
			f.fail(e.RequestID, reason(e))
		}
		delete(f.open, e.RequestID)
	case "Network.loadingFinished":
		delete(f.open, e.RequestID)
	case "Page.frameNavigated":
		if e.Frame.ID == pageID { // whose own request has the id of its loader
			f.failed, f.dropped = slices.DeleteFunc(f.failed, func(old failure) bool { return old.request != e.Frame.LoaderID }), false
			for i := range f.failed {
				f.failed[i].Count = 1
			}
		}
	}
}

func reason(e networkEvent) string {
	switch {
	case e.CorsErrorStatus.CorsError != "":
		return "blocked by CORS"
	case e.BlockedReason != "" && e.BlockedReason != "other":
		return "blocked (" + e.BlockedReason + ")"
	case strings.Contains(e.ErrorText, "ERR_BLOCKED_BY_CLIENT"):
		return "blocked by ad blocking"
	}
	return e.ErrorText
}

func (f *failures) fail(id, result string) {
	r, seen := f.open[id]
	if !seen {
		return
	}
	delete(f.open, id)
	problem := surface.Problem{Kind: surface.FailedRequest, Text: result + " for " + r.method, Address: r.address}
	f.failed = tally(f.failed, failure{Problem: problem, at: time.Now(), request: id})
	if len(f.failed) > maxFailures {
		f.failed, f.dropped = slices.Delete(f.failed, 0, 1), true
	}
}

// tally adds a failure to a list, or counts it if it is there.
func tally(all []failure, next failure) []failure {
	for i := range all {
		if next.Count = all[i].Count; all[i].Problem == next.Problem {
			all[i].Count++
			all[i].request = next.request
			return all
		}
	}
	next.Count = 1
	return append(all, next)
}

// bounded copies what it keeps, so that the rest can be freed.
func bounded(text string) string {
	if len(text) <= maxKeptText {
		return text
	}
	return strings.ToValidUTF8(text[:maxKeptText], "") + "…"
}
