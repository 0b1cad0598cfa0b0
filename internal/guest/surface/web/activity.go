package web

import (
	"context"
	"errors"
	"time"

	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/wait"
)

const (
	// clockSlack covers an animation's start being rounded down to its frame's.
	clockSlack   = 50 * time.Millisecond
	chooserLimit = 3 * time.Second
)

var (
	activities  = map[string]surface.Activity{"spinning": surface.Spinning, "changing": surface.Changing, "shifting": surface.Shifting}
	noticeKinds = map[string]surface.EventKind{
		"alert": surface.Alerted, "modal": surface.ModalOpened, "rejected": surface.Rejected, "undropped": surface.Undropped,
	}
)

type catchUpAnswer struct {
	Beyond, PDF bool
	Status      int
	Failure     string
	Reports     []struct {
		Activity string
		Notices  []struct {
			Kind, Name, Text string
			Age              float64 // in ms
		}
	}
}

func (s *tabSurface) CatchUp(ctx context.Context, since time.Time) surface.Activity {
	activity := s.awaitFrame(ctx, since)
	// A file chooser takes a while to appear, and nothing moves until it does.
	if s.tab.TakeChooserRequest(since) {
		wait.Until(ctx, chooserLimit, func() bool {
			active := s.windows.Active().ID
			return active != 0 && active != s.window.ID
		})
		return surface.Opening
	}
	return activity
}

// awaitFrame takes a page that cannot run for a resting one.
func (s *tabSurface) awaitFrame(ctx context.Context, since time.Time) surface.Activity {
	age := func() int64 { return (time.Since(since) + clockSlack).Milliseconds() }
	var answer catchUpAnswer
	top, err := s.tab.Frames()
	if err == nil {
		err = realmOf(top).run(ctx, catchUpScript, &answer, age())
	}
	if errors.Is(err, browser.ErrBlocked) || errors.Is(err, cdp.ErrClosed) {
		return surface.Resting
	}
	if err != nil {
		return surface.Shifting
	}
	top.NoteArrival(answer.Status, answer.Failure)
	activity := s.hear(&answer)
	if answer.PDF {
		if shown, _ := askFrames[bool](ctx, top, pdfScript); shown == nil || !*shown {
			return surface.Shifting
		}
	}
	if answer.Beyond {
		inner, _ := askFrames[catchUpAnswer](ctx, top, catchUpScript, age())
		if inner != nil {
			activity = max(activity, s.hear(inner))
		}
	}
	return activity
}

// hear passes an answer's notices on as events, and returns the most that is going on.
func (s *tabSurface) hear(answer *catchUpAnswer) (activity surface.Activity) {
	for _, report := range answer.Reports {
		activity = max(activity, activities[report.Activity])
		for _, notice := range report.Notices {
			at := time.Now().Add(-time.Duration(notice.Age * float64(time.Millisecond)))
			s.tab.Report(surface.Event{Kind: noticeKinds[notice.Kind], Name: notice.Name, Text: notice.Text, At: at})
		}
	}
	return activity
}
