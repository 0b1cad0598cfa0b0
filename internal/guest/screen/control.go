package screen

import (
	"context"
	"errors"
	"sync"
)

var errUserHasControl = errors.New("the user has control of this screen, so your input is paused. " +
	"Observe, wait with ask_user, or try again later; shell and file tools still work")

// control is the gate between the agent's input and that of people.
type control struct {
	mu        sync.Mutex
	people    int
	handovers int                     // how often a person has taken it
	interrupt context.CancelCauseFunc // of the running batch
}

// admit lets a batch that has the turn begin, under a context that ends if a person takes control.
func (c *control) admit(ctx context.Context) (context.Context, func(), error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.people > 0 {
		return nil, nil, errUserHasControl
	}
	ctx, cancel := context.WithCancelCause(ctx)
	c.interrupt = cancel
	return ctx, func() { cancel(nil) }, nil
}

// TakeControl stops the agent's input, and returns once none is left in flight and its keys are up. The
// caller sends the person's input only between then and its call of handBack.
func (s *Screen) TakeControl() (handBack func()) {
	c := &s.control
	c.mu.Lock()
	c.people++
	c.handovers++
	if c.interrupt != nil {
		c.interrupt(errUserHasControl)
	}
	c.mu.Unlock()

	if b := s.bridge.Load(); b != nil {
		b.Interrupt()
	}
	s.turn <- struct{}{}
	s.devices.Release()
	s.repeats = repeats{}
	<-s.turn

	return sync.OnceFunc(func() {
		// The person's last events are on another socket. Two round trips take the server past it.
		_, _ = s.Display.Sync(), s.Display.Sync()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.people--
	})
}

// Controlled reports whether a person has control, and how often one has taken it.
func (s *Screen) Controlled() (now bool, handovers int) {
	s.control.mu.Lock()
	defer s.control.mu.Unlock()
	return s.control.people > 0, s.control.handovers
}
