package session

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Claim returns the session's slot, counted from 1, and gives it the lowest free one if it has none.
func (r *Registry[State]) Claim(s *Session[State]) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := context.Cause(s.life); err != nil {
		return 0, err
	}
	if slot := r.slotOf(s); slot != 0 {
		return slot, nil
	}
	if i := slices.Index(r.slots, nil); i >= 0 {
		r.slots[i] = s
		return i + 1, nil
	}
	var holders strings.Builder
	for i, holder := range r.slots {
		fmt.Fprintf(&holders, "\nscreen %d: %q", i+1, holder.Title)
		if holder.life.Err() != nil {
			holders.WriteString(" (ended, still being watched)")
		}
	}
	return 0, fmt.Errorf("all %d screens are in use; call end_session on one that you no longer need, or try again "+
		"later (shell and file tools need no screen)%s", len(r.slots), &holders)
}

// Release frees the session's slot. Ending a session does not, since its screen may outlive it.
func (r *Registry[State]) Release(s *Session[State]) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if slot := r.slotOf(s); slot != 0 {
		r.slots[slot-1] = nil
	}
}

// Holder returns the session, live or ended, that has the slot, or nil.
func (r *Registry[State]) Holder(slot int) *Session[State] {
	r.mu.Lock()
	defer r.mu.Unlock()
	if slot < 1 || slot > len(r.slots) {
		return nil
	}
	return r.slots[slot-1]
}

func (r *Registry[State]) slotOf(s *Session[State]) int { return slices.Index(r.slots, s) + 1 }
