package screen_test

import (
	"context"
	"errors"
	"image"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sourcegraph/conc/panics"

	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/screen/screentest"
	"computer-mcp/internal/wait"
)

func newScreen(t *testing.T) (*screen.Screen, *screentest.Display) {
	display := screentest.New(t, image.Pt(320, 320))
	return screen.New(screen.Config{Display: display}), display
}

func holdButton(duration time.Duration) func(context.Context, screen.Turn) error {
	return func(ctx context.Context, turn screen.Turn) error {
		turn.Devices.SetButton(input.Left, true)
		return wait.For(ctx, duration)
	}
}

func TestTurnsDoNotOverlapAndAWaitingOneCanGiveUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := newScreen(t)
		start := time.Now()
		go func() { _ = s.TakeTurn(t.Context(), holdButton(time.Second)) }()
		synctest.Wait()
		brief, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if err := s.TakeTurn(brief, nil); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("giving up gave %v", err)
		}
		_ = s.TakeTurn(t.Context(), func(_ context.Context, turn screen.Turn) error {
			if waited := turn.Began.Sub(start); waited != time.Second {
				t.Errorf("the next turn began after %v", waited)
			}
			return nil
		})
	})
}

func TestOnlyATurnThatSucceedsLeavesAButtonDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, display := newScreen(t)
		for name, end := range map[string]func() error{"an error": func() error { return errors.New("failed") }, "a panic": func() error { panic("bug") }} {
			if err := s.TakeTurn(t.Context(), holdButton(0)); err != nil || display.Held() != 1 {
				t.Fatalf("%d are held, with %v", display.Held(), err)
			}
			panics.Try(func() { _ = s.TakeTurn(t.Context(), func(context.Context, screen.Turn) error { return end() }) })
			if display.Held() != 0 {
				t.Errorf("the button is down after %s", name)
			}
		}
	})
}

func TestTheAgentIsPausedUntilEveryPersonHasHandedBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, display := newScreen(t)
		takeovers := 0
		s.OnTakeover = func() { takeovers++ }
		interrupted := make(chan error, 1)
		go func() { interrupted <- s.TakeTurn(t.Context(), holdButton(time.Hour)) }()
		synctest.Wait()

		first, second := s.TakeControl(), s.TakeControl()
		if err := <-interrupted; !errors.Is(err, screen.ErrUserHasControl) || display.Held() != 0 || takeovers != 2 {
			t.Fatalf("the running turn gave %v, with %d held and %d takeovers", err, display.Held(), takeovers)
		}
		first()
		first()
		if err := s.TakeTurn(t.Context(), nil); !errors.Is(err, screen.ErrUserHasControl) {
			t.Errorf("with one person left, a turn gave %v", err)
		}
		second()
		if now, handovers := s.Controlled(); now || handovers != 2 || s.TakeTurn(t.Context(), holdButton(0)) != nil {
			t.Errorf("controlled is %v after %d handovers", now, handovers)
		}
	})
}

func TestAnImageIsSentOnlyWhenTheAgentLacksIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, display := newScreen(t)
		want := func(what string, force, image bool, frame int) {
			t.Helper()
			if shot, err := s.Shoot(force); err != nil || (shot.Image != nil) != image || shot.Frame != frame {
				t.Errorf("%s: frame %d with %d bytes, and %v", what, shot.Frame, len(shot.Image), err)
			}
		}
		area := image.Rect(0, 0, 50, 50)
		want("the first", false, true, 1)
		want("unchanged", false, false, 1)
		want("forced", true, true, 2)

		display.Paint(area, 9)
		if shot, err := s.ShootRegion(area); err != nil || shot.Size != image.Pt(200, 200) || shot.Frame != 2 {
			t.Errorf("a region is %v in frame %d, with %v", shot.Size, shot.Frame, err)
		}
		want("changed, and only a region seen", false, true, 3)

		display.Paint(area, 0)
		time.Sleep(time.Second)
		display.Paint(area, 9)
		want("changed and changed back", false, false, 3)
		s.ForgetShot()
		want("not delivered", false, true, 4)
	})
}

func TestAScaledScreensPointsMapBothWays(t *testing.T) {
	s := screen.New(screen.Config{Display: screentest.New(t, image.Pt(1920, 1200)), MaxShortSide: 768})
	for x := range s.View().X {
		p := image.Pt(x, x%s.View().Y)
		if on := s.ToScreen(p); !on.In(s.Area()) || s.ToView(on) != p {
			t.Fatalf("%v is %v on the screen, and %v again", p, on, s.ToView(on))
		}
	}
}
