package settle

import (
	"context"
	"errors"
	"image"
	"testing"
	"testing/synctest"
	"time"

	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/screen/screentest"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/surface/surfacetest"
)

const ms = time.Millisecond

// scene is a screen on simulated time, with input just sent.
type scene struct {
	t       *testing.T
	display *screentest.Display
	screen  *screen.Screen
	front   *surfacetest.Fake
}

func newScene(t *testing.T) scene {
	display := screentest.New(t, image.Pt(320, 320))
	return scene{t: t, display: display, screen: screen.New(screen.Config{Display: display}), front: &surfacetest.Fake{}}
}

// animate repaints an area every 16 ms for a time.
func (s scene) animate(area image.Rectangle, duration time.Duration) {
	end := time.Now().Add(duration)
	go func() {
		for grey := byte(1); time.Now().Before(end); grey++ {
			s.display.Paint(area, grey)
			select {
			case <-time.After(16 * ms):
			case <-s.t.Context().Done():
				return
			}
		}
	}()
}

func (s scene) activityFor(activity surface.Activity, duration time.Duration) {
	s.front.Set(func(state *surfacetest.State) { state.Activity = activity })
	timer := time.AfterFunc(duration, func() { s.front.Set(func(state *surfacetest.State) { state.Activity = surface.Resting }) })
	s.t.Cleanup(func() { timer.Stop() })
}

// settle takes a turn whose input has an effect, and returns how long its result took.
func (s scene) settle(ctx context.Context, grace time.Duration, effect func(scene)) (took time.Duration, rested bool, err error) {
	err = s.screen.TakeTurn(ctx, func(ctx context.Context, turn screen.Turn) error {
		settler := Begin(s.screen, s.front)
		defer settler.Stop()
		settler.Expect(grace)
		effect(s)
		rested, err = settler.Settle(ctx)
		took = time.Since(turn.Began)
		return err
	})
	return took, rested, err
}

var spinner, panel = image.Rect(0, 0, 30, 30), image.Rect(100, 100, 300, 300)

func TestTheResultIsTakenWhenItIsThereAndNoLater(t *testing.T) {
	for name, c := range map[string]struct {
		grace       time.Duration
		effect      func(scene)
		least, most time.Duration
	}{
		"nothing happens": {0, func(scene) {}, 70 * ms, 80 * ms},
		"after typing":    {TypingGrace, func(scene) {}, 380 * ms, 390 * ms},
		"an animation":    {0, func(s scene) { s.animate(panel, 400*ms) }, 450 * ms, 490 * ms},
		"a request": {0, func(s scene) {
			s.front.Set(func(state *surfacetest.State) { state.LoadingUntil = time.Now().Add(800 * ms) })
		}, 870 * ms, 880 * ms},
		"a busy application that has yet to draw": {0, func(s scene) {
			s.front.Set(func(state *surfacetest.State) { state.BusyUntil = time.Now().Add(500 * ms) })
		}, 570 * ms, 580 * ms},
		"a transition that moves no pixel yet": {0, func(s scene) { s.activityFor(surface.Changing, 300*ms) }, 300 * ms, 320 * ms},
		"a new spinner that stalls":            {0, func(s scene) { s.activityFor(surface.Spinning, time.Hour) }, 400 * ms, 410 * ms},
		"an application that cannot say":       {0, func(s scene) { s.activityFor(surface.Unconfirmed, time.Hour) }, 150 * ms, 160 * ms},
		"a window that has just opened":        {0, func(s scene) { s.activityFor(surface.Opening, time.Hour) }, 270 * ms, 290 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				took, rested, err := newScene(t).settle(t.Context(), c.grace, c.effect)
				if err != nil || !rested || took < c.least || took > c.most {
					t.Errorf("rested is %v after %v, with %v; want a rest after %v to %v", rested, took, err, c.least, c.most)
				}
			})
		})
	}
}

func TestWhatMovedBeforeDoesNotHoldUpTheResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScene(t)
		s.animate(spinner, time.Hour)
		time.Sleep(time.Second)
		took, rested, err := s.settle(t.Context(), 0, func(s scene) { s.animate(panel, 200*ms) })
		if err != nil || !rested || took < 260*ms || took > 290*ms {
			t.Errorf("rested is %v after %v, with %v", rested, took, err)
		}
	})
}

func TestWhatNeverRestsIsGivenUpOnAndToldOf(t *testing.T) {
	for name, effect := range map[string]func(scene){
		"pixels":  func(s scene) { s.animate(panel, time.Hour) },
		"loading": func(s scene) { s.front.Set(func(f *surfacetest.State) { f.LoadingUntil = time.Now().Add(time.Hour) }) },
		"hung":    func(s scene) { s.front.Set(func(f *surfacetest.State) { f.BusyUntil = time.Now().Add(time.Hour) }) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				if took, rested, err := newScene(t).settle(t.Context(), 0, effect); err != nil || rested || took != Limit {
					t.Errorf("rested is %v after %v, with %v", rested, took, err)
				}
			})
		})
	}
}

func TestACancelledWaitIsNoRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cause := errors.New("cancelled")
		ctx, cancel := context.WithTimeoutCause(t.Context(), 20*ms, cause)
		defer cancel()
		if _, rested, err := newScene(t).settle(ctx, 0, func(scene) {}); rested || !errors.Is(err, cause) {
			t.Errorf("rested is %v, with %v", rested, err)
		}
	})
}

type lostScreen struct{ *screen.Screen }

var errLost = errors.New("the X server stopped")

func (lostScreen) LastChange() (time.Time, error) { return time.Time{}, errLost }

func TestALostScreenIsAnError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScene(t)
		if rested, err := Begin(lostScreen{s.screen}, s.front).Settle(t.Context()); rested || !errors.Is(err, errLost) {
			t.Errorf("rested is %v, with %v", rested, err)
		}
	})
}

func TestReactWaitsForTheSurfaceWithinALimit(t *testing.T) {
	for _, c := range []struct {
		activity   surface.Activity
		busy, want time.Duration
	}{{surface.Resting, 0, 0}, {surface.Unconfirmed, 0, 15 * ms}, {surface.Resting, 300 * ms, 300 * ms}, {surface.Resting, time.Hour, 2 * time.Second}} {
		synctest.Test(t, func(t *testing.T) {
			s, began := newScene(t), time.Now()
			s.front.Set(func(f *surfacetest.State) { f.Activity, f.BusyUntil = c.activity, began.Add(c.busy) })
			Begin(s.screen, s.front).React(t.Context())
			if took := time.Since(began); took != c.want {
				t.Errorf("%+v took %v", c, took)
			}
		})
	}
}
