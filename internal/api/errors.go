package api

import (
	"errors"
	"fmt"
)

// Error is a failure that the daemon reports. Its message is written for the agent.
type Error struct {
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Ended is ErrNotRunning for a computer that the engine stopped, or that failed.
type Ended struct{ Cause string }

func (e *Ended) Error() string { return ErrNotRunning.Error() + ", because " + e.Cause }
func (e *Ended) Unwrap() error { return ErrNotRunning }

var (
	// ErrNotRunning is what a Dialer returns, possibly wrapped, when there is no running computer.
	ErrNotRunning = errors.New("the computer is not running")
	// ErrNoHome is ErrNotRunning for a computer whose home folder has been deleted, or was never made.
	ErrNoHome = fmt.Errorf("%w, and has no home folder", ErrNotRunning)
	// ErrDropped means that the stream broke during a call, which may or may not have taken effect.
	ErrDropped = errors.New("the connection to the computer was lost")
	// ErrUnsupported means that the running daemon is older than the operation or feature.
	ErrUnsupported = errors.New("the running computer is too old for this")
)
