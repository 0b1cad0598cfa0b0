package docker

import (
	"context"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"

	"computer-mcp/internal/host/backend"
)

// stopSeconds is the daemon's time to end its sessions. Podman's default is none.
const stopSeconds = 20

func (d *driver) Stop(ctx context.Context, found backend.Instance) error {
	e, err := d.engine(ctx)
	if err != nil {
		return err
	}
	if found.State == backend.StatePaused {
		_ = e.ContainerUnpause(ctx, found.ID) // if this matters, the stop fails
	}
	err = e.ContainerStop(ctx, found.ID, container.StopOptions{Timeout: new(stopSeconds)})
	if err != nil && !errdefs.IsNotFound(err) {
		return e.failed("stopping the computer", err)
	}
	return nil
}
