package docker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"

	"computer-mcp/internal/api"
)

const (
	maxRaces   = 600
	racePause  = 50 * time.Millisecond
	maxMoves   = 10
	portLinger = 5 * time.Second
)

// Start makes sure that the container runs: it makes a missing one, upgrades or starts a stopped one and
// leaves a running one as it is. Progress, which may be nil, hears of slow work. The notes are for the user.
func (c *Computer) Start(ctx context.Context, progress func(line string)) (notes []string, err error) {
	s, err := c.newStartup(ctx, progress)
	if err != nil {
		return nil, err
	}
	var running *box
	for races := 0; running == nil; {
		running, err = s.step(ctx)
		if errors.Is(err, errRaced) {
			if races++; races > maxRaces {
				return nil, s.engine.failed("starting the container "+s.name, err)
			}
			err = sleep(ctx, racePause)
		}
		if err != nil {
			return nil, err
		}
	}
	if s.joined {
		s.engine.sweepNetworks(ctx, s.name)
	}
	return s.report(running), nil
}

// startup is one call of Start. Each step reads the containers' state, makes one change, and yields if
// another server got there first.
type startup struct {
	computer *Computer
	engine   *engine
	name     string
	progress func(string)

	first    *lineup  // what the first step found
	image    string   // this server's own, once known
	setback  error    // why this call has given up on an upgrade
	clashes  int      // times that another server had the name of the trial
	joined   bool     // this call may have made a network
	refused  []int    // port bases at which a container did not start
	launched string   // the trial that this call has started
	made     string   // the container that this call made last
	notes    []string // about that one
}

func (c *Computer) newStartup(ctx context.Context, progress func(string)) (s *startup, err error) {
	if progress == nil {
		progress = func(string) {}
	}
	s = &startup{computer: c, progress: progress}
	if s.name, err = c.settings.Name(); err == nil {
		s.engine, err = c.engine(ctx)
	}
	return s, err
}

// step returns the container once it runs.
func (s *startup) step(ctx context.Context) (running *box, err error) {
	l, err := s.engine.lineup(ctx, s.name)
	if err != nil {
		return nil, err
	}
	if s.first == nil {
		s.first = &l
	}
	switch b := l.current; {
	case b.changing(), l.passed.changing():
		return nil, errRaced
	case b != nil && b.State.Running:
		// A leftover that stays does no harm, and the next start tries again.
		_, _ = s.discard(ctx, l.trial), s.discard(ctx, l.passed)
		return b, b.checkRunning()
	case l.passed != nil:
		return nil, s.promote(ctx, l.passed, b)
	case l.trial != nil:
		return nil, s.try(ctx, l.trial, b)
	case b == nil:
		return nil, s.create(ctx)
	case b.State.Dead:
		return nil, fmt.Errorf("the engine has marked the container %s as dead; %s", s.name, b.remakeAdvice())
	case s.upgrade(ctx, b):
		return nil, ctx.Err()
	}
	return s.resume(ctx, l.current)
}

func (s *startup) create(ctx context.Context) error {
	p, err := s.plan()
	if err != nil {
		return err
	}
	if s.image == "" {
		// A build can take minutes, so the next step looks at the container again.
		s.image, err = s.computer.Prepare(ctx, false, s.progress)
		return err
	}
	return s.make(ctx, p)
}

// plan describes a container of this server's image and settings.
func (s *startup) plan() (p plan, err error) {
	p = plan{name: s.name, image: s.image}
	if p.Container, err = s.computer.settings.Container(); err == nil {
		p.origin, err = s.computer.origin()
	}
	return p, err
}

func (s *startup) make(ctx context.Context, p plan) error {
	// Duplicate networks would be swept up, but each takes the engine a second or two.
	unlock, err := s.computer.locks.take(ctx, networkLock, func() {})
	if err != nil {
		return err
	}
	defer unlock()
	wanted := p.PortBase
	// Only the engine can refuse the ports of an upgrade: what holds them now may be another server's trial.
	if p.reason == "" || p.reason == reasonPorts || slices.Contains(s.refused, wanted) {
		if p.PortBase, err = s.engine.freePorts(ctx, wanted, s.refused); err != nil {
			return err
		}
	}
	s.joined = true
	id, notes, err := s.engine.create(ctx, p)
	if err != nil {
		return err
	}
	if p.PortBase != wanted {
		notes = append(notes, fmt.Sprintf("A port from %d to %d was taken, so the computer uses %d to %d.",
			wanted, wanted+api.MaxScreens, p.PortBase, p.PortBase+api.MaxScreens))
	}
	s.made, s.notes = id, notes
	return nil
}

func (s *startup) resume(ctx context.Context, b *box) (running *box, err error) {
	if err := b.checkSafe(s.name); err != nil {
		return nil, errors.Join(err, s.setback)
	}
	if err = s.checkViewerPort(ctx, b); err == nil {
		err = s.launch(ctx, b)
	}
	switch {
	case err == nil:
		return b, nil
	case errors.Is(err, errRaced):
		return nil, err
	case portTaken(err) && len(s.refused) < maxMoves:
		s.refused = append(s.refused, b.portBase())
		return nil, s.remake(ctx, b)
	}
	return nil, fmt.Errorf("%w Failing that, %s", s.engine.failed("starting the container "+s.name, err), b.remakeAdvice())
}

// checkViewerPort fails as launch does if a program on this machine listens where the link would lead, which an
// engine in a virtual machine may not notice. Such an engine also takes seconds to give up a stopped container's ports.
func (s *startup) checkViewerPort(ctx context.Context, b *box) error {
	for deadline := time.Now().Add(portLinger); s.engine.endpoint.local() && listening(ctx, b.portBase()); {
		if s.overtaken(ctx, b, nil) || s.rivalled(ctx, b) {
			return errRaced
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("port %d: %s", b.portBase(), addressInUse)
		}
		if err := sleep(ctx, 2*racePause); err != nil {
			return err
		}
	}
	return nil
}

// launch starts a stopped container. The error is the engine's own, or wraps errRaced.
func (s *startup) launch(ctx context.Context, b *box) error {
	s.joined = true
	if err := s.engine.repairNetwork(ctx, s.name, b, s.computer.locks); err != nil {
		return err
	}
	for tries := 1; ; tries++ {
		err := s.engine.ContainerStart(ctx, b.ID, container.StartOptions{})
		switch {
		case err == nil:
			return nil
		case s.overtaken(ctx, b, err), portTaken(err) && s.rivalled(ctx, b):
			return fmt.Errorf("%w: %w", errRaced, err)
		case !portTaken(err) || tries == 2: // the first time, another server may only have been trying the port
			return err
		}
	}
}

// overtaken reports whether a change failed because another server started, removed or renamed the container.
func (s *startup) overtaken(ctx context.Context, b *box, failure error) bool {
	now, err := s.engine.inspectAs(ctx, s.name, b.name())
	return errdefs.IsConflict(failure) || err == nil && (now == nil || now.ID != b.ID || now.State.Status != b.State.Status)
}

// rivalled reports whether another of the computer's containers runs, and so may be what holds the ports.
func (s *startup) rivalled(ctx context.Context, b *box) bool {
	l, _ := s.engine.lineup(ctx, s.name)
	for _, other := range []*box{l.trial, l.passed, l.current} {
		if other != nil && other.ID != b.ID && (other.State.Running || other.changing()) {
			return true
		}
	}
	return false
}

// report tells what became of the computer during this call, whichever server did it.
func (s *startup) report(b *box) (notes []string) {
	replaced := s.first.current == nil || s.first.current.ID != b.ID
	if loss := b.loss(); replaced && loss != "" {
		notes = append(notes, loss)
	}
	if s.setback != nil && (!replaced || b.Config.Labels[reasonLabel] == reasonPorts) {
		notes = append(notes, "The computer could not be upgraded, so it runs its old image. The next start after a stop tries again. "+
			"The cause: "+s.setback.Error())
	}
	if s.made == b.ID {
		notes = append(notes, s.notes...)
	}
	return notes
}
