package docker

import (
	"context"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"

	"computer-mcp/internal/host/backend"
)

func (d *driver) Stop(ctx context.Context, found backend.Instance) error {
	e, name, err := d.named(ctx)
	if err != nil {
		return err
	}
	if found.State == backend.StatePaused {
		_ = e.ContainerUnpause(ctx, found.ID) // if this matters, the stop fails
	}
	err = e.ContainerStop(ctx, found.ID, container.StopOptions{Timeout: new(backend.StopSeconds)})
	if g := e.gatewayOf(ctx, name); err == nil && g != nil { // it is on its way, but the caller may go on to remove it
		err = e.ContainerStop(ctx, g.ID, container.StopOptions{Timeout: new(backend.StopSeconds)})
	}
	if err != nil && !errdefs.IsNotFound(err) {
		return e.failed("stopping the computer", err)
	}
	return nil
}
