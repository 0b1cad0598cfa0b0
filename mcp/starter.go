package mcp

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// startPatience is how long one call waits for the computer.
	startPatience = 45 * time.Second
	// startLimit ends a start that is stuck, so that a later call can begin again.
	startLimit = time.Hour
)

var errStillStarting = errors.New("the computer is still starting")

// starter runs Computer.Start apart from any call, because a first build outlasts a client's time limit.
type starter struct {
	mu      sync.Mutex
	attempt *attempt // running, or failed with no caller told yet
	line    string
	notes   []string // that no caller has had yet
}

type attempt struct {
	done chan struct{}
	err  error
}

// await starts the computer or joins the start under way. At the deadline it gives up with errStillStarting.
func (s *starter) await(ctx, life context.Context, computer Computer, deadline time.Time) error {
	s.mu.Lock()
	if s.attempt == nil {
		s.attempt, s.line = &attempt{done: make(chan struct{})}, "starting the computer"
		go s.run(life, computer, s.attempt)
	}
	a := s.attempt
	s.mu.Unlock()

	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Until(deadline)):
		return errStillStarting
	case <-a.done:
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.attempt == a {
		s.attempt = nil
	}
	return a.err
}

func (s *starter) run(ctx context.Context, computer Computer, a *attempt) {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	notes, err := computer.Start(ctx, func(line string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.line = line
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notes, a.err = append(s.notes, notes...), err
	if err == nil {
		s.attempt = nil // by the next call the computer may have stopped again
	}
	close(a.done)
}

func (s *starter) progress() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.line
}

func (s *starter) takeNotes() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	notes := s.notes
	s.notes = nil
	return notes
}
