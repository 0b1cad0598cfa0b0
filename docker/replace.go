package docker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/wait"
)

// A container is replaced in five changes: make NAME.upgrade-trial, start it, rename it NAME.upgrade-passed
// once its daemon and browser work, remove the old one, and rename the new one NAME. The names are the whole state,
// so any server carries on where another stopped. The engine keeps each name unique, and refuses to remove
// an old container that someone has started. Both verdicts on a trial address it by name, so only one holds.
const (
	trialSuffix  = asideMark + "trial"
	passedSuffix = asideMark + "passed"

	replacesLabel = "computer-mcp.replaces" // the old container's id
	reasonLabel   = "computer-mcp.reason"

	reasonUpgrade = "upgrade"
	reasonNoHome  = "upgrade-without-home" // the old container had no home volume
	reasonPorts   = "ports"
	reasonNetwork = "network" // a restriction came or went

	answerLimit = 20 * time.Second
)

// lineup is a computer's containers. Each may be nil.
type lineup struct{ trial, passed, current, gateway *box }

// lineup looks in the order in which a container is renamed, so it may see one twice but misses none.
func (e *engine) lineup(ctx context.Context, name string) (l lineup, err error) {
	if l.trial, err = e.inspectAs(ctx, name, name+trialSuffix); err != nil {
		return l, err
	}
	if l.passed, err = e.inspectAs(ctx, name, name+passedSuffix); err != nil {
		return l, err
	}
	l.current, err = e.inspect(ctx, name)
	l.gateway = e.gatewayOf(ctx, name)
	return l, err
}

// lacksGateway reports whether a restricted computer runs while its gateway does not.
func (l lineup) lacksGateway() bool {
	return l.current.restricted() && l.current.checkRunning() == nil && l.gateway.checkRunning() != nil
}

func (s *startup) Upgrade(ctx context.Context, image backend.Image) error {
	p, err := s.plan(image)
	if err != nil {
		return err
	}
	old := s.now.current
	p.replaces, p.reason = old.ID, reasonUpgrade
	if err := s.arrange(ctx, &p); err != nil {
		return err
	}
	if !old.keepsHome(s.name) {
		p.reason = reasonNoHome
	}
	return s.make(ctx, p)
}

func (s *startup) Proceed(ctx context.Context) error {
	if s.now.lacksGateway() {
		return s.attend(ctx)
	}
	if next := cmp.Or(s.now.passed, s.now.trial); s.opens(next) {
		return s.discard(ctx, next)
	}
	if s.now.passed != nil {
		return s.promote(ctx, s.now.passed, s.now.current)
	}
	return s.try(ctx, s.now.trial, s.now.current)
}

// planLike describes a replacement with a container's own image and limits.
func (s *startup) planLike(old *box) (plan, error) {
	wanted, err := s.driver.settings.Container()
	h := old.HostConfig
	p := plan{
		name: s.name, image: old.Image, version: old.version(), origin: old.origin(), Container: wanted, replaces: old.ID,
		kept: &container.Resources{Memory: h.Memory, MemorySwap: h.MemorySwap, NanoCPUs: h.NanoCPUs, PidsLimit: h.PidsLimit},
	}
	if h.NanoCPUs == 0 { // the engine takes only one of the two forms
		p.kept.CPUPeriod, p.kept.CPUQuota = h.CPUPeriod, h.CPUQuota
	}
	return p, err
}

// remake begins to replace a container, since its ports and network are fixed at creation.
func (s *startup) remake(ctx context.Context, old *box, p plan, reason string) error {
	if !old.neverRan() {
		p.reason = reason
	}
	return s.make(ctx, p)
}

// try starts a trial, or judges one that has been started. Old may be nil.
func (s *startup) try(ctx context.Context, trial, old *box) error {
	if trial.changing() {
		return backend.ErrRaced
	}
	if !trial.replaces(old) {
		return s.discard(ctx, trial)
	}
	sameImage := old != nil && old.Image == trial.Image
	err := trial.checkSafe(s.name)
	switch {
	case err != nil:
	case !trial.State.Running && s.launched != trial.ID:
		if err = s.launch(ctx, trial); err == nil {
			s.launched = trial.ID
			return nil
		}
	case !sameImage:
		s.progress("checking the upgraded computer")
		err = s.probe(ctx, trial)
	}
	switch {
	case err == nil:
		return s.rename(ctx, trial, s.name+passedSuffix)
	case ctx.Err() != nil, errors.Is(err, backend.ErrRaced):
		return err
	case portTaken(err) && len(s.refused) < maxMoves:
		s.refused = append(s.refused, trial.portBase())
		return s.discard(ctx, trial)
	case sameImage:
		return errors.Join(s.engine.failed("making the container "+s.name+" again", err), s.discard(ctx, trial))
	}
	failed := &backend.FailedTrial{Image: s.engine.imageOf(ctx, trial), Cause: fmt.Errorf("the new container did not start: %w", err)}
	// If another server has removed or passed the trial meanwhile, its verdict is the one that counts.
	if err := s.discard(ctx, trial); err != nil {
		return err
	}
	return failed
}

// probe returns an error unless the container's daemon answers and its browser works.
func (s *startup) probe(ctx context.Context, b *box) error {
	status, err := s.engine.hearDaemon(ctx, b)
	if err != nil {
		return err
	}
	return s.driver.checkBrowser(ctx, status.Sandbox, func(ctx context.Context, command ...string) (net.Conn, error) {
		return s.engine.exec(ctx, b.ID, command...)
	})
}

func (e *engine) hearDaemon(ctx context.Context, b *box) (api.Status, error) {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	daemon := api.NewClient(func(ctx context.Context) (net.Conn, error) { return e.exec(ctx, b.ID, api.DaemonPath, "relay") })
	defer daemon.Close()
	status, err := api.Call(ctx, daemon, api.OpStatus, "", api.None{})
	if err == nil {
		return status, nil
	}
	// The engine takes a moment to see a container end.
	for ; ctx.Err() == nil; _ = wait.For(ctx, racePause) {
		now, failed := e.ContainerInspect(ctx, b.ID)
		if failed != nil {
			break
		}
		if !now.State.Running {
			return status, fmt.Errorf("its daemon ended with code %d", now.State.ExitCode)
		}
	}
	return status, fmt.Errorf("its daemon did not answer (%w)", err)
}

// promote removes the old container, or, once that is gone, gives its name to the one that passed.
func (s *startup) promote(ctx context.Context, passed, old *box) error {
	switch {
	case old == nil:
		return s.rename(ctx, passed, s.name)
	case !passed.replaces(old):
		return s.discard(ctx, passed)
	case !old.keepsHome(s.name):
		return s.rename(ctx, old, passed.keptName())
	}
	err := s.engine.ContainerRemove(ctx, old.ID, container.RemoveOptions{})
	if err == nil {
		s.driver.dropSuperseded(ctx, s.engine, old, passed)
	}
	return s.outcome(ctx, old, "removing the old container "+s.name, err)
}

func (s *startup) rename(ctx context.Context, b *box, to string) error {
	return s.outcome(ctx, b, "renaming the container "+b.name(), s.engine.ContainerRename(ctx, b.name(), to))
}

// discard removes a new container, which may be nil, unless it has been renamed since.
func (s *startup) discard(ctx context.Context, b *box) error {
	if b == nil {
		return nil
	}
	return s.outcome(ctx, b, "removing the container "+b.name(), s.engine.ContainerRemove(ctx, b.name(), container.RemoveOptions{Force: true}))
}

func (s *startup) outcome(ctx context.Context, b *box, action string, err error) error {
	switch {
	case err == nil:
		return nil
	case errdefs.IsNotFound(err), mentions(err.Error(), "already in use"), s.overtaken(ctx, b, err):
		return fmt.Errorf("%w: %w", backend.ErrRaced, err)
	}
	return s.engine.failed(action, err)
}

// replaces reports whether the container was made to replace old. Anything replaces a missing one.
func (b *box) replaces(old *box) bool { return old == nil || b.Config.Labels[replacesLabel] == old.ID }

// keptName is what the container that this one replaces is called, if its files are in no volume.
func (b *box) keptName() string {
	return fmt.Sprintf("%s%skept-%.12s", b.Config.Labels[nameLabel], asideMark, b.Config.Labels[replacesLabel])
}

// loss says what went with the container that this one replaced, if anything.
func (b *box) loss() string {
	const gone = backend.OutsideHomeIsGone
	switch b.Config.Labels[reasonLabel] {
	case reasonUpgrade:
		return backend.UpgradeNote(b.version())
	case reasonPorts:
		return "A port of the stopped computer was taken, so its container was made again. " + gone
	case reasonNetwork:
		return "The setting NETWORK put a restriction on the computer or lifted it, so its container was made again. " + gone
	case reasonNoHome:
		return "The computer was upgraded. Its old container had no home volume, so its files and software are gone from the computer. " +
			"The user can copy them with `docker cp` from the container " + b.keptName() + "."
	}
	return ""
}
