package daemon

import (
	"slices"
	"sync"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/reply"
	"computer-mcp/internal/guest/viewer"
	"computer-mcp/internal/guest/viewer/timeline"
)

const timelineLimit = 500_000_000

// activity is what a session has been doing, for the viewer.
type activity struct {
	mu       sync.Mutex
	running  []string // summaries, oldest first
	last     string   // the call that ended last
	outcome  string
	recorded int
}

// record shows a call as running. The function that it returns adds it to the timeline, unless a person had
// control at any time during it. A question is meant to be answered by taking control, so only its end counts.
func (d *daemon) record(c *call, tool string, request any) func(reply.Reply, error) {
	began, w := time.Now(), c.State
	heldAtStart, handoversAtStart := w.controlled()
	origin := ""
	if c.byScript {
		origin = "script: "
	}
	summary := origin + w.redactor.Summary(tool, request)
	w.activity.begin(summary)

	return func(result reply.Reply, err error) {
		held, handovers := w.controlled()
		if _, asked := request.(api.Ask); !asked {
			held = held || heldAtStart || handovers > handoversAtStart
		}
		record := w.redactor.Record(tool, request, result, err)
		record.Summary = origin + record.Summary

		a := &w.activity
		a.mu.Lock()
		defer a.mu.Unlock()
		mine := slices.Index(a.running, summary)
		a.running, a.last, a.outcome = slices.Delete(a.running, mine, mine+1), record.Summary, record.Outcome
		if held || w.config.NoTimeline {
			return
		}
		a.recorded++
		d.timelines.Record(timeline.Session{ID: c.ID, Title: c.Title, Started: c.Started}, timeline.Call{
			Number: a.recorded, At: began, Millis: time.Since(began).Milliseconds(), Tool: tool, Failed: err != nil,
			Summary: record.Summary, Arguments: record.Arguments, Result: record.Result, ImageType: record.ImageType,
		}, record.Image)
	}
}

func (a *activity) begin(summary string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.running = append(a.running, summary)
}

// describe fills in what the session is doing, or else what it did last.
func (a *activity) describe(s *viewer.Session) {
	a.mu.Lock()
	defer a.mu.Unlock()
	s.LastAction, s.Outcome, s.Recorded = a.last, a.outcome, a.recorded
	if n := len(a.running); n > 0 {
		s.LastAction, s.Outcome, s.Busy = a.running[n-1], "", true
	}
}
