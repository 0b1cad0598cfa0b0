package docker

import (
	"context"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
)

// stopSeconds is the daemon's time to end its sessions. Podman's default is none.
const stopSeconds = 20

// Stop stops the computer, and reports whether it ran. If it runs, allow is asked first and may refuse.
func (c *Computer) Stop(ctx context.Context, allow func() error) (bool, error) {
	e, _, b, err := c.look(ctx)
	if err != nil || b == nil || !b.State.Running {
		return false, err
	}
	if err := allow(); err != nil {
		return false, err
	}
	if b.State.Paused {
		_ = e.ContainerUnpause(ctx, b.ID) // if this matters, the stop fails
	}
	if err := e.ContainerStop(ctx, b.ID, container.StopOptions{Timeout: new(stopSeconds)}); err != nil && !errdefs.IsNotFound(err) {
		return false, e.failed("stopping the computer", err)
	}
	return true, nil
}
