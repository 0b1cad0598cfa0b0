// Package session keeps the sessions of one computer: their owners, their screen slots and why they
// ended. It does no I/O.
package session

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
)

// Session is one agent's task. State is whatever the registry's user keeps with it.
type Session[State any] struct {
	ID      string
	Owner   string
	Title   string
	Started time.Time
	State   State

	life      context.Context
	end       context.CancelCauseFunc
	idleLimit time.Duration
	idle      time.Duration
	calls     int
}

// Context ends with the session. Its cause is the error that later calls get.
func (s *Session[State]) Context() context.Context { return s.life }

// Registry holds the live sessions and remembers the latest ended ones. It is safe for concurrent use.
type Registry[State any] struct {
	mu    sync.Mutex
	live  map[string]*Session[State]
	ended []Record
	slots []*Session[State]
}

// NewRegistry returns a registry with that many screen slots. Past holds the Records of an earlier run.
func NewRegistry[State any](slots int, past []Record) *Registry[State] {
	r := &Registry[State]{live: map[string]*Session[State]{}, slots: make([]*Session[State], slots)}
	for _, record := range past {
		r.remember(record.ID, cmp.Or(record.Reason, Restarted))
	}
	return r
}

// Start adds a session.
func (r *Registry[State]) Start(owner, title string, idleLimit time.Duration, state State) *Session[State] {
	id := uuid.New()
	s := &Session[State]{
		ID: hex.EncodeToString(id[:]), Owner: owner, Title: title, Started: time.Now(), State: state, idleLimit: idleLimit,
	}
	s.life, s.end = context.WithCancelCause(context.Background())
	r.mu.Lock()
	defer r.mu.Unlock()
	r.live[s.ID] = s
	return s
}

// Enter looks a session up for one call, and keeps it from idling until leave is called.
func (r *Registry[State]) Enter(id string) (s *Session[State], leave func(), err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s, err = r.find(id); err != nil {
		return nil, nil, err
	}
	s.calls++
	return s, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		s.calls--
		s.idle = 0
	}, nil
}

// Find looks a session up for work that does not keep it from idling.
func (r *Registry[State]) Find(id string) (*Session[State], error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.find(id)
}

func (r *Registry[State]) find(id string) (*Session[State], error) {
	if s := r.live[id]; s != nil {
		return s, nil
	}
	if i := slices.IndexFunc(r.ended, func(e Record) bool { return e.ID == id }); i >= 0 {
		return nil, r.ended[i].Reason.err()
	}
	return nil, fmt.Errorf("unknown session %.64q; call start_computer and pass the session id that it returns", id)
}

// Live returns the live sessions, oldest first.
func (r *Registry[State]) Live() []*Session[State] {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.SortedFunc(maps.Values(r.live), func(a, b *Session[State]) int { return a.Started.Compare(b.Started) })
}

// End ends the live sessions that match, and returns them.
func (r *Registry[State]) End(reason Reason, match func(*Session[State]) bool) (ended []*Session[State]) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for id, s := range r.live {
		if match(s) {
			delete(r.live, id)
			r.remember(id, reason)
			s.end(reason.err())
			ended = append(ended, s)
		}
	}
	return ended
}

// Advance lets time pass, and ends and returns the sessions that have now been idle too long. A session
// is not idle during a call, or while watched says so of its slot.
func (r *Registry[State]) Advance(elapsed time.Duration, watched func(slot int) bool) []*Session[State] {
	return r.End(Idle, func(s *Session[State]) bool {
		if slot := r.slotOf(s); s.calls > 0 || slot != 0 && watched(slot) {
			s.idle = 0
			return false
		}
		s.idle += elapsed
		return s.idleLimit > 0 && s.idle > s.idleLimit
	})
}
