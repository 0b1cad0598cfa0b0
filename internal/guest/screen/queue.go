package screen

import (
	"context"
	"errors"
	"time"

	"computer-mcp/internal/api"
)

// ErrQueued refuses a call that has waited so long for its turn that it might not finish.
var ErrQueued = errors.New("this call was queued behind others on the same screen for too long, and did not run. " +
	"Repeat it when they have finished, and send one at a time; for work in parallel, start more sessions")

type arrivalKey struct{}

// Arrived marks the start of a call. Its wait for a turn ends api.QueueLimit after that.
func Arrived(ctx context.Context) context.Context {
	return context.WithValue(ctx, arrivalKey{}, time.Now())
}

// awaitTurn takes the turn, unless it returns an error.
func (s *Screen) awaitTurn(ctx context.Context) error {
	select {
	case s.turn <- struct{}{}: // with no queue, a call that is late for another reason still runs
	default:
		if err := s.queue(ctx); err != nil {
			return err
		}
	}
	// A free turn can win over a context that has ended.
	err := context.Cause(ctx)
	if err != nil {
		s.turn.Release()
	}
	return err
}

func (s *Screen) queue(ctx context.Context) error {
	arrival, marked := ctx.Value(arrivalKey{}).(time.Time)
	if !marked {
		arrival = time.Now()
	}
	ctx, cancel := context.WithDeadlineCause(ctx, arrival.Add(api.QueueLimit), ErrQueued)
	defer cancel()
	return s.turn.Acquire(ctx)
}
