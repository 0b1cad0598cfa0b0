package screen

import (
	"context"
	"errors"
	"sync"
	"time"

	"computer-mcp/internal/guest/screen/input"
)

// ErrUserHasControl refuses or ends a turn.
var ErrUserHasControl = errors.New("the user has control")

// control is the gate between the agent's input and that of people.
type control struct {
	mu        sync.Mutex
	people    int
	handovers int                     // how often a person has taken it
	interrupt context.CancelCauseFunc // of the running turn
}

// Turn is the agent's sole use of the keyboard and pointer.
type Turn struct {
	Devices *input.Devices
	Began   time.Time
}

// TakeTurn waits for earlier turns, then runs work under a context that ends if a person takes control.
// Unless work succeeds, every key and button is released. After too long a wait, it returns ErrQueued instead.
func (s *Screen) TakeTurn(ctx context.Context, work func(context.Context, Turn) error) error {
	if err := s.awaitTurn(ctx); err != nil {
		return err
	}
	defer s.turn.Release()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	if !s.control.admit(cancel) {
		return ErrUserHasControl
	}
	turn := Turn{Devices: s.devices}
	err := s.sample(func() {
		turn.Began = time.Now()
		s.tracker.Begin(turn.Began)
	})
	if err != nil {
		return err
	}
	succeeded := false
	defer func() { // also after a panic
		if !succeeded {
			s.devices.Release()
		}
	}()
	err = work(ctx, turn)
	succeeded = err == nil
	return err
}

func (c *control) admit(interrupt context.CancelCauseFunc) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.interrupt = interrupt
	return c.people == 0
}

func (c *control) take() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.people++
	c.handovers++
	if c.interrupt != nil {
		c.interrupt(ErrUserHasControl)
	}
}

func (c *control) leave() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.people--
}

// TakeControl stops the agent's input, and returns once none is left in flight and its keys are up. The
// caller sends the person's input only between then and its call of handBack.
func (s *Screen) TakeControl() (handBack func()) {
	s.control.take()
	if s.OnTakeover != nil {
		s.OnTakeover()
	}
	_ = s.turn.Acquire(context.Background())
	defer s.turn.Release()
	s.devices.Release()

	return sync.OnceFunc(func() {
		s.passPersonsInput()
		s.control.leave()
	})
}

// passPersonsInput waits for events that went to the server's VNC socket. Two round trips take it past them.
func (s *Screen) passPersonsInput() {
	for range 2 {
		_ = s.Display.Sync()
	}
}

// TapForPerson presses a key for the person who has control, in order with their other input.
func (s *Screen) TapForPerson(key input.Keysym) error {
	_ = s.turn.Acquire(context.Background())
	defer s.turn.Release()
	s.passPersonsInput()
	return s.devices.Tap(key)
}

// Controlled reports whether a person has control, and how often one has taken it.
func (s *Screen) Controlled() (now bool, handovers int) {
	s.control.mu.Lock()
	defer s.control.mu.Unlock()
	return s.control.people > 0, s.control.handovers
}
