// Package wait pauses, polls and locks in ways that a context can end.
package wait

import (
	"context"
	"time"
)

const pollPace = 10 * time.Millisecond

// For waits for the duration, or returns why ctx ended.
func For(ctx context.Context, duration time.Duration) error {
	timer := time.NewTimer(duration)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// Until reports whether the condition came true within the limit.
func Until(ctx context.Context, limit time.Duration, condition func() bool) bool {
	for deadline := time.Now().Add(limit); !condition(); {
		if time.Now().After(deadline) || For(ctx, pollPace) != nil {
			return false
		}
	}
	return true
}

// Lock is a mutex that a caller can give up on.
type Lock chan struct{}

// NewLock returns a free lock.
func NewLock() Lock { return make(Lock, 1) }

// Acquire takes the lock, or returns why ctx ended.
func (l Lock) Acquire(ctx context.Context) error {
	select {
	case l <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Release frees the lock.
func (l Lock) Release() { <-l }
