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
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/wait"
)

const (
	racePause  = 50 * time.Millisecond
	maxMoves   = 10
	portLinger = 5 * time.Second
	portLag    = 15 * time.Second
)

// startup is the backend.Changes of one start.
type startup struct {
	driver   *driver
	engine   *engine
	name     string
	progress func(string)

	first    *lineup  // what the first Look found
	now      lineup   // and the latest
	joined   bool     // this start may have made a network
	refused  []int    // port bases at which a container did not start
	launched string   // the trial that this start has launched
	made     string   // the container that this start made last
	notes    []string // about that one

	missed        int // looks that found a restricted computer with no gateway
	gatewayStarts int
	gatewayNotes  []string
}

func (d *driver) Ensure(ctx context.Context, progress func(string)) (backend.Changes, error) {
	e, name, err := d.named(ctx)
	if err != nil {
		return nil, err
	}
	return &startup{driver: d, engine: e, name: name, progress: progress}, nil
}

func (s *startup) Look(ctx context.Context) (backend.Instance, error) {
	l, err := s.engine.lineup(ctx, s.name)
	found, err := s.engine.describe(ctx, l, err)
	s.now = l
	if s.first == nil {
		s.first = &l
	}
	switch {
	case l.current.changing(), l.passed.changing():
		found.State = backend.StateChanging
	case l.lacksGateway():
		found.State = backend.StateReplacing
	case l.current != nil && l.current.State.Running:
	case l.trial != nil, l.passed != nil:
		found.State = backend.StateReplacing
	}
	return found, err
}

func (s *startup) Create(ctx context.Context, image backend.Image) error {
	p, err := s.plan(image)
	if err == nil {
		err = s.arrange(ctx, &p)
	}
	if err != nil {
		return err
	}
	return s.make(ctx, p)
}

// plan describes a container with this server's settings.
func (s *startup) plan(image backend.Image) (p plan, err error) {
	p = plan{name: s.name, image: image.Name, version: image.Age.Version}
	if p.Container, err = s.driver.settings.Container(); err == nil {
		p.origin, err = s.driver.origin()
	}
	return p, err
}

func (s *startup) make(ctx context.Context, p plan) error {
	// Duplicate networks would be swept up, but each takes the engine a second or two.
	unlock, err := s.driver.locks.take(ctx, networkLock, func() {})
	if err != nil {
		return err
	}
	defer unlock()
	wanted := p.PortBase
	// Only the engine can refuse the ports of an upgrade: what holds them now may be another server's trial.
	if !p.restricted && (p.reason == "" || p.reason == reasonPorts || slices.Contains(s.refused, wanted)) {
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
		notes = append(notes, movedNote(wanted, p.PortBase))
	}
	s.made, s.notes = id, notes
	return nil
}

func movedNote(wanted, got int) string {
	return fmt.Sprintf("A port from %d to %d was taken, so the computer uses %d to %d.", wanted, wanted+api.MaxScreens, got, got+api.MaxScreens)
}

func (s *startup) Resume(ctx context.Context) (running bool, err error) {
	b := s.now.current
	p, badSetting := s.planLike(b) // which matters only if a container is made
	firstChoice := p.PortBase
	if err := s.arrange(ctx, &p); err != nil {
		return false, err
	}
	if p.restricted != b.restricted() {
		if badSetting != nil {
			return false, badSetting
		}
		return false, s.remake(ctx, b, p, reasonNetwork)
	}
	if !p.restricted {
		err = s.checkViewerPort(ctx, b)
	}
	if err == nil {
		err = s.launch(ctx, b)
	}
	switch {
	case err == nil:
		return !p.restricted, nil
	case errors.Is(err, backend.ErrRaced):
		return false, err
	case portTaken(err) && badSetting != nil:
		return false, badSetting
	case portTaken(err) && len(s.refused) < maxMoves:
		s.refused, p.PortBase = append(s.refused, b.portBase()), firstChoice
		return false, s.remake(ctx, b, p, reasonPorts)
	}
	return false, fmt.Errorf("%w Failing that, %s", s.engine.failed("starting the container "+s.name, err), b.remakeAdvice())
}

// checkViewerPort fails as launch does if a program on this machine listens where the link would lead, which an
// engine in a virtual machine may not notice. Such an engine also takes seconds to give up a stopped container's ports.
func (s *startup) checkViewerPort(ctx context.Context, b *box) error {
	for deadline := time.Now().Add(portLinger); s.engine.endpoint.local() && listening(ctx, b.portBase()); {
		if s.overtaken(ctx, b, nil) || s.rivalled(ctx, b) {
			return backend.ErrRaced
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("port %d: %s", b.portBase(), addressInUse)
		}
		if err := wait.For(ctx, 2*racePause); err != nil {
			return err
		}
	}
	return nil
}

// launch starts a stopped container. The error is the engine's own, or wraps backend.ErrRaced.
func (s *startup) launch(ctx context.Context, b *box) error {
	s.joined = true
	if err := s.engine.repairNetwork(ctx, s.name, b, s.driver.locks); err != nil {
		return err
	}
	for tries := 1; ; tries++ {
		err := s.engine.ContainerStart(ctx, b.ID, container.StartOptions{})
		switch {
		case err == nil:
			return nil
		case s.overtaken(ctx, b, err), portTaken(err) && s.rivalled(ctx, b):
			return fmt.Errorf("%w: %w", backend.ErrRaced, err)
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
	for _, other := range []*box{l.trial, l.passed, l.current, l.gateway} {
		if other != nil && other.ID != b.ID && !other.restricted() && (other.State.Running || other.changing()) {
			return true
		}
	}
	return false
}

// awaitPorts waits for the engine to report the viewer's port, which Docker Desktop does a moment after the start.
// If it never does, asking for the viewer's address says so.
func (s *startup) awaitPorts(ctx context.Context) {
	front := s.now.current
	if front.restricted() {
		front = s.now.gateway
	}
	if front == nil || front.portBase() == 0 || front.State.Running && front.viewer() != "" {
		return
	}
	for deadline := time.Now().Add(portLag); time.Now().Before(deadline); {
		now, err := s.engine.inspectAs(ctx, s.name, front.name())
		if err != nil || now.checkRunning() != nil || now.viewer() != "" || now.disconnected() || wait.For(ctx, racePause) != nil {
			return
		}
	}
}

// Finish tells what became of the computer during this start, whichever server did it.
func (s *startup) Finish(ctx context.Context) (notes []string, upgraded bool) {
	// A leftover that stays does no harm, and the next start tries again.
	_ = s.discard(ctx, s.now.trial)
	_ = s.discard(ctx, s.now.passed)
	if s.joined {
		s.engine.sweepNetworks(ctx, s.name)
	}
	b := s.now.current
	if !b.restricted() {
		s.sweepGateway(ctx)
	}
	s.awaitPorts(ctx)
	replaced := s.first.current == nil || s.first.current.ID != b.ID
	if loss := b.loss(); replaced && loss != "" {
		notes = append(notes, loss)
	}
	if s.made == b.ID {
		notes = append(notes, s.notes...)
	}
	return append(notes, s.gatewayNotes...), replaced && !slices.Contains([]string{reasonPorts, reasonNetwork}, b.Config.Labels[reasonLabel])
}
