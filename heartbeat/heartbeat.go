// Package heartbeat tells the daemon which servers are still alive. It does no I/O of its own.
package heartbeat

import (
	"context"
	"sync"
	"time"

	"github.com/google/uuid"
)

const (
	interval = 10 * time.Second
	// patience is three missed beats, and a little for the third to arrive late.
	patience = 3*interval + 2*time.Second
)

// NewOwner returns a random id for this process.
func NewOwner() string { return uuid.NewString() }

// Send calls beat every ten seconds until ctx ends. A failed beat is simply a missed one.
func Send(ctx context.Context, beat func(context.Context) error) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			once, cancel := context.WithTimeout(ctx, interval)
			_ = beat(once)
			cancel()
		}
	}
}

// Monitor finds owners that have gone silent. It reads no clock: its caller passes the time in which the
// computer was really running, so that sleep counts for nothing. The zero value is ready for use.
type Monitor struct {
	mu      sync.Mutex
	silence map[string]time.Duration
}

// Beat notes that the owner is alive.
func (m *Monitor) Beat(owner string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.silence == nil {
		m.silence = map[string]time.Duration{}
	}
	m.silence[owner] = 0
}

// Advance lets time pass, and returns and forgets the owners that have missed three beats in a row.
func (m *Monitor) Advance(elapsed time.Duration) (lost []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for owner := range m.silence {
		m.silence[owner] += elapsed
		if m.silence[owner] >= patience {
			delete(m.silence, owner)
			lost = append(lost, owner)
		}
	}
	return lost
}
