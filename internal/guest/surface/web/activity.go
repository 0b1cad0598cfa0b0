package web

import (
	"context"
	"errors"
	"fmt"
	"time"

	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/wait"
)

const (
	// clockSlack covers an animation's start being rounded down to its frame's.
	clockSlack   = 100 * time.Millisecond
	chooserLimit = 3 * time.Second
)

// afterFrame waits for the next frame, before which the page handles pending input. It then gives an index into
// activities, from the animations in view that began within the last age ms. The timer is for a page that draws no
// frames, such as one still blocked on its style sheets.
const afterFrame = `(age => new Promise(done => { requestAnimationFrame(done); setTimeout(done, 250) }).then(() =>
  Math.max(0, ...document.getAnimations().slice(0, 200).map(a => {
    const box = a.effect?.target?.getBoundingClientRect();
    if (a.playState !== 'running' || a.timeline !== document.timeline || a.currentTime > age) return 0;
    if (!(box?.bottom >= 0 && box.top <= innerHeight)) return 0;
    return a.effect.getComputedTiming().endTime - a.currentTime < 2500 ? 2 : 1;
  }))))(%d)`

var activities = []surface.Activity{surface.Resting, surface.Spinning, surface.Changing}

func (s *tabSurface) CatchUp(ctx context.Context, since time.Time) surface.Activity {
	activity := s.awaitFrame(ctx, time.Since(since)+clockSlack)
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
func (s *tabSurface) awaitFrame(ctx context.Context, age time.Duration) surface.Activity {
	var index int
	top, err := s.tab.Frames()
	if err == nil {
		err = top.Evaluate(ctx, fmt.Sprintf(afterFrame, age.Milliseconds()), &index)
	}
	if err != nil && !errors.Is(err, browser.ErrBlocked) && !errors.Is(err, cdp.ErrClosed) {
		return surface.Changing
	}
	return activities[index]
}
