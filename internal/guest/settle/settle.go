// Package settle decides when the result of input is there, from what the pixels and the surface in front say.
package settle

import (
	"context"
	"slices"
	"time"

	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/wait"
)

// The time that a result may take to begin.
const (
	// TypingGrace outlasts the usual debounce delays of 250 and 300 ms.
	TypingGrace = 380 * time.Millisecond
	// WindowGrace lets a new window fill in.
	WindowGrace = 250 * time.Millisecond
	// unconfirmedGrace is for an application that cannot say when it has drawn.
	unconfirmedGrace = 150 * time.Millisecond
	// spinnerGrace outlasts the frames that a new spinner drops on a busy machine.
	spinnerGrace = 400 * time.Millisecond
)

// Limit is the longest wait for a result.
const Limit = 3 * time.Second

const (
	// stillFor is how long pixels and loading must rest. It spans several frames, so an animation has no such gap.
	stillFor   = 70 * time.Millisecond
	samplePace = 8 * time.Millisecond
	reactLimit = 2 * time.Second
	// reactPause stands in for the answer of an application that cannot give one.
	reactPause = 15 * time.Millisecond
)

// Screen is what settling needs of a screen.
type Screen interface {
	// LastChange returns when the pixels last changed, other than by what was moving anyway.
	LastChange() (time.Time, error)
	NoteInput()
	NoteRest()
	// AwaitApplication waits until the application in front has read all earlier input, if it can say so.
	AwaitApplication(context.Context)
	// ApplicationBusy reports whether that application is using a processor or the disk.
	ApplicationBusy() bool
}

// Settler follows the effects of one call's input. Its user runs one method at a time.
type Settler struct {
	screen   Screen
	surfaces surface.Finder
	loading  surface.Loading
	began    time.Time
	input    time.Time // when the last ended
	// moving is the time from which Follow waits for what has begun to move.
	moving    time.Time
	neverCalm bool
	// earliest is the time before which the result cannot be taken to be there.
	earliest time.Time
}

// Begin starts to follow a screen. The caller calls Stop.
func Begin(screen Screen, surfaces surface.Finder) *Settler {
	now := time.Now()
	return &Settler{screen: screen, surfaces: surfaces, loading: surfaces.WatchLoading(), began: now, input: now, moving: now}
}

// Stop ends the following.
func (s *Settler) Stop() { s.loading.Stop() }

// Expect notes that input has just been sent, whose result may take up to grace to begin.
func (s *Settler) Expect(grace time.Duration) {
	s.screen.NoteInput()
	s.input = time.Now()
	s.notBefore(s.input.Add(grace))
}

func (s *Settler) notBefore(t time.Time) { s.earliest = latest(s.earliest, t) }

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

// React lets the surface in front handle the input so far, so that the next cannot overtake it. Chromium passes
// input to the page first, and moves the focus, or acts on a shortcut such as ctrl+l, only when the page has answered.
func (s *Settler) React(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, reactLimit)
	defer cancel()
	if s.catchUp(ctx, s.moving) == surface.Unconfirmed {
		_ = wait.For(ctx, reactPause)
	}
}

// Settle waits for the result, and reports whether it came to rest within Limit.
func (s *Settler) Settle(ctx context.Context) (rested bool, err error) {
	rested, err = s.Rest(ctx, Limit)
	if rested {
		s.screen.NoteRest()
	}
	return rested, err
}

// Fetching reports whether anything was on its way within the last Limit.
func (s *Settler) Fetching() bool { return time.Since(s.loading.Latest(time.Now())) < Limit }

// Rest waits for the screen to rest, and reports whether it did within the limit.
func (s *Settler) Rest(ctx context.Context, limit time.Duration) (rested bool, err error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err = s.awaitRest(limited)
	if err != nil && limited.Err() != nil {
		return false, context.Cause(ctx)
	}
	return err == nil, err
}

// awaitRest returns once the surface in front has handled all that came before, and pixels and loading
// have rested since then. Pixels alone would take a busy application for a finished one.
func (s *Settler) awaitRest(ctx context.Context) error {
	start := time.Now()
	var confirmed time.Time // when the surface last said that it had caught up
	for {
		changed, err := s.screen.LastChange()
		if err != nil {
			return err
		}
		now := time.Now()
		active := latest(start, changed, s.loading.Latest(now))
		due := latest(active.Add(stillFor), s.earliest)
		// The question goes out late in the wait, so that it covers the wait, yet in time not to extend it.
		askAt := due.Add(-stillFor * 2 / 3)

		if confirmed.Before(askAt) && now.After(askAt) {
			if s.confirm(ctx, start, active) {
				confirmed = time.Now()
			}
			// A slow answer means that the application was at work, and has yet to draw.
			if time.Since(now) > stillFor/2 {
				start = time.Now()
			}
		} else if now.After(due) {
			return nil
		}
		if err := wait.For(ctx, max(time.Millisecond, min(samplePace, time.Until(due)))); err != nil {
			return err
		}
	}
}

// confirm asks the surface whether it has caught up, and extends the wait as far as its answer calls for.
func (s *Settler) confirm(ctx context.Context, start, active time.Time) bool {
	switch s.catchUp(ctx, s.began) {
	case surface.Changing, surface.Shifting, surface.Opening:
		return false
	case surface.Unconfirmed:
		s.notBefore(start.Add(unconfirmedGrace))
	case surface.Spinning:
		s.notBefore(active.Add(spinnerGrace))
	}
	return true
}

// catchUp finds the surface only once the input has been read, since that may have changed what is in front.
func (s *Settler) catchUp(ctx context.Context, since time.Time) surface.Activity {
	s.screen.AwaitApplication(ctx)
	activity := s.surfaces.Front(ctx).CatchUp(ctx, since)
	if activity == surface.Opening {
		s.Expect(WindowGrace)
	}
	return activity
}
