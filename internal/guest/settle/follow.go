package settle

import (
	"context"
	"time"

	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/wait"
)

const (
	// scrollLead is within how long of its cause a smooth scroll first shows.
	scrollLead = 45 * time.Millisecond
	// followPace is how often the surface is asked while a request is out.
	followPace = 25 * time.Millisecond
	// calmFor is how long an application that cannot answer must draw nothing and be idle, and calmLimit the wait for that.
	calmFor   = 35 * time.Millisecond
	calmLimit = time.Second
)

// BeforeInput says that input is about to be sent. Follow then waits only for what starts from now on.
func (s *Settler) BeforeInput() { s.loading.NoteInput() }

// Follow waits, up to Limit after the last input, until what that input started has ended: its navigation and
// requests, and whatever moves, comes or goes. ForPointer says that the next input depends on where things are.
// It reports false if it gave up on a request.
func (s *Settler) Follow(ctx context.Context, forPointer bool) (landed bool) {
	deadline := s.input.Add(Limit)
	if !time.Now().Before(deadline) {
		s.React(ctx)
		return true
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	var due time.Time // before which an answer does not show that all has ended
	if forPointer {
		due = s.input.Add(scrollLead)
	}
	for ctx.Err() == nil {
		asked := time.Now()
		switch s.catchUp(ctx, s.moving) {
		case surface.Unconfirmed:
			s.awaitCalm(ctx)
			return true
		case surface.Shifting, surface.Opening:
			due = time.Now().Add(stillFor)
		}
		// The end of one thing often starts the next, as an answer does a reload.
		now := time.Now()
		due = latest(due, s.loading.Caused(now).Add(stillFor))
		// An answer comes after a frame, so it speaks for the time up to that frame.
		if !latest(asked, now.Add(-samplePace)).Before(due) {
			return true
		}
		_ = wait.For(ctx, max(time.Millisecond, min(followPace, time.Until(due)-2*samplePace)))
	}
	// What moves still will not stop for the next action either.
	now := time.Now()
	s.moving = now
	return s.loading.Caused(now).Before(now)
}

// awaitCalm gives up for good on an application that is always at work.
func (s *Settler) awaitCalm(ctx context.Context) {
	if s.neverCalm {
		_ = wait.For(ctx, reactPause)
		return
	}
	active := time.Now()
	s.neverCalm = !wait.Until(ctx, calmLimit, func() bool {
		changed, err := s.screen.LastChange()
		if s.screen.ApplicationBusy() {
			changed = time.Now()
		}
		active = latest(active, changed)
		return err != nil || time.Since(active) >= calmFor
	})
}
