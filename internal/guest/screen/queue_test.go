package screen_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/wait"
)

func TestEachCallOfALongQueueRunsWholeOrNotAtAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const calls, each = 100, 700 * time.Millisecond
		s, _ := newScreen(t)
		began, results := 0, make(chan error)
		for range calls {
			go func() {
				ctx, cancel := context.WithTimeout(screen.Arrived(t.Context()), api.CallLimit+each)
				defer cancel()
				results <- s.TakeTurn(ctx, func(ctx context.Context, _ screen.Turn) error {
					began++
					return wait.For(ctx, each)
				})
			}()
		}
		finished := 0
		for range calls {
			switch err := <-results; {
			case err == nil:
				finished++
			case !errors.Is(err, screen.ErrQueued):
				t.Errorf("a call gave %v", err)
			}
		}
		if want := int(api.QueueLimit/each) + 1; finished != want || began != want {
			t.Errorf("%d began and %d finished, want %d", began, finished, want)
		}
	})
}

func TestALateCallRunsOnlyIfNoneIsAheadOfIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := newScreen(t)
		late := screen.Arrived(t.Context())
		time.Sleep(api.QueueLimit)
		err := s.TakeTurn(late, func(context.Context, screen.Turn) error {
			if err := s.TakeTurn(late, nil); !errors.Is(err, screen.ErrQueued) {
				t.Errorf("the second gave %v", err)
			}
			return nil
		})
		if err != nil {
			t.Errorf("the first gave %v", err)
		}
	})
}

func TestACancelledCallDoesNotTakeAFreeTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := newScreen(t)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		for range 50 {
			if err := s.TakeTurn(ctx, nil); !errors.Is(err, context.Canceled) {
				t.Fatalf("got %v", err)
			}
		}
		if err := s.TakeTurn(t.Context(), holdButton(0)); err != nil {
			t.Errorf("the next call gave %v", err)
		}
	})
}
