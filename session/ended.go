package session

import (
	"fmt"
	"slices"
)

// Reason says why a session ended, in words that follow "because".
type Reason string

// The ways in which a session ends.
const (
	Finished       Reason = "end_session was called"
	EndedByUser    Reason = "the user ended it in the viewer"
	OwnerShutDown  Reason = "its server shut down"
	HeartbeatsLost Reason = "its server's heartbeats stopped"
	Idle           Reason = "it was idle for too long"
	Restarted      Reason = "the computer restarted"
	Restored       Reason = "the user restored the home folder from a backup"
)

func (r Reason) err() error {
	if r == Restored {
		return fmt.Errorf("this session ended because %s; call start_computer for a new one (the files are now the backup's)", r)
	}
	return fmt.Errorf("this session ended because %s; call start_computer for a new one (files are kept)", r)
}

// remembered bounds how many ended sessions can still say why they ended.
const remembered = 500

// Record is what outlives a session. Reason is empty while it is live.
type Record struct {
	ID     string `json:"id"`
	Reason Reason `json:"reason,omitempty"`
}

// Records returns what a later NewRegistry needs in order to explain today's ids.
func (r *Registry[State]) Records() []Record {
	r.mu.Lock()
	defer r.mu.Unlock()
	records := slices.Clone(r.ended)
	for id := range r.live {
		records = append(records, Record{ID: id})
	}
	return records
}

func (r *Registry[State]) remember(id string, reason Reason) {
	if len(r.ended) == remembered {
		r.ended = slices.Delete(r.ended, 0, 1)
	}
	r.ended = append(r.ended, Record{ID: id, Reason: reason})
}
