package docker

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"

	"computer-mcp/internal/api"
)

const (
	maxRaces  = 600
	racePause = 50 * time.Millisecond
	maxMoves  = 10
)

// Start makes sure that the container runs: it makes a missing one, starts a stopped one and leaves a
// running one as it is. Progress, which may be nil, hears of slow work. The notes are for the user.
func (c *Computer) Start(ctx context.Context, progress func(line string)) (notes []string, err error) {
	s := startup{computer: c, progress: progress}
	if s.name, err = c.settings.Name(); err != nil {
		return nil, err
	}
	if s.engine, err = c.engine(ctx); err != nil {
		return nil, err
	}
	for races := 0; ; {
		running, err := s.step(ctx)
		if errors.Is(err, errRaced) {
			if races++; races > maxRaces {
				return nil, s.engine.failed("starting the container "+s.name, err)
			}
			err = sleep(ctx, racePause)
		}
		if err != nil {
			return nil, err
		}
		if running {
			break
		}
	}
	if s.joined {
		s.engine.sweepNetworks(ctx, s.name)
	}
	return append(s.losses, s.notes...), nil
}

// startup is one call of Start. Each step reads the container's state, makes one change
// by the container's id, and yields if another server got there first.
type startup struct {
	computer *Computer
	engine   *engine
	name     string
	progress func(string)

	image   string   // once known
	joined  bool     // this call may have made a network
	refused []int    // port bases at which the container did not start
	notes   []string // about the container that this call made last
	losses  []string
}

func (s *startup) step(ctx context.Context) (running bool, err error) {
	b, err := s.engine.inspect(ctx, s.name)
	switch {
	case err != nil:
		return false, err
	case b == nil:
		return false, s.create(ctx)
	case b.State.Status == container.StateRemoving, b.State.Restarting:
		return false, errRaced
	case b.State.Dead:
		return false, fmt.Errorf("the engine has marked the container %s as dead; %s", s.name, b.remakeAdvice())
	case !b.State.Running:
		return s.resume(ctx, b)
	}
	return true, b.checkRunning()
}

func (s *startup) create(ctx context.Context) error {
	wanted, err := s.computer.settings.Container()
	if err != nil {
		return err
	}
	if s.image == "" {
		// A build can take minutes, so the next step looks at the container again.
		s.image, err = s.computer.Prepare(ctx, false, s.progress)
		return err
	}
	// Duplicate networks would be swept up, but each takes the engine a second or two.
	unlock, err := s.computer.locks.take(ctx, networkLock, func() {})
	if err != nil {
		return err
	}
	defer unlock()
	p := plan{name: s.name, image: s.image, Container: wanted}
	if p.PortBase, err = s.engine.freePorts(ctx, wanted.PortBase, s.refused); err != nil {
		return err
	}
	s.joined = true
	if s.notes, err = s.engine.create(ctx, p); err != nil {
		return err
	}
	if p.PortBase != wanted.PortBase {
		s.notes = append(s.notes, fmt.Sprintf("A port from %d to %d was taken, so the computer uses %d to %d.",
			wanted.PortBase, wanted.PortBase+api.MaxScreens, p.PortBase, p.PortBase+api.MaxScreens))
	}
	return nil
}

func (s *startup) resume(ctx context.Context, b *box) (running bool, err error) {
	if err := b.checkSafe(s.name); err != nil {
		return false, err
	}
	s.joined = true
	if err := s.engine.repairNetwork(ctx, s.name, s.computer.locks); err != nil {
		return false, err
	}
	err = s.engine.ContainerStart(ctx, b.ID, container.StartOptions{})
	if portTaken(err) { // perhaps only by another server that was trying it
		err = s.engine.ContainerStart(ctx, b.ID, container.StartOptions{})
	}
	switch {
	case err == nil:
		return true, nil
	case portTaken(err) && len(s.refused) < maxMoves:
		return false, s.vacate(ctx, b)
	case s.overtaken(ctx, b, err):
		return false, fmt.Errorf("%w: %w", errRaced, err)
	}
	return false, fmt.Errorf("%w Failing that, %s", s.engine.failed("starting the container "+s.name, err), b.remakeAdvice())
}

// overtaken reports whether a change failed because another server started, removed or replaced the container.
func (s *startup) overtaken(ctx context.Context, b *box, failure error) bool {
	now, err := s.engine.inspect(ctx, s.name)
	return errdefs.IsConflict(failure) || err == nil && (now == nil || now.ID != b.ID || now.State.Status != b.State.Status)
}

// vacate removes a container whose ports are taken, since bindings are fixed at creation. The next step
// makes it again, on the same image.
func (s *startup) vacate(ctx context.Context, b *box) error {
	if _, err := s.computer.settings.Container(); err != nil {
		return err
	}
	s.refused, s.image, s.notes = append(s.refused, b.portBase()), b.Image, nil
	if !b.neverRan() {
		s.losses = []string{"A port of the stopped computer was taken, so its container was made again. " +
			"The home folder is as it was, but what was installed outside it is gone."}
	}
	err := s.engine.ContainerRemove(ctx, b.ID, container.RemoveOptions{})
	if err == nil {
		return nil
	}
	if s.overtaken(ctx, b, err) {
		return fmt.Errorf("%w: %w", errRaced, err)
	}
	return s.engine.failed("removing the container "+s.name+", whose ports are taken,", err)
}
