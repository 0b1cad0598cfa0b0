package docker

import (
	"context"
	"fmt"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/volume"

	"computer-mcp/internal/host/backend"
)

func homeVolume(name string) string { return name + "-home" }

func (d *driver) HasHome(ctx context.Context) (bool, error) {
	e, name, err := d.named(ctx)
	if err != nil {
		return false, err
	}
	exists, _, err := e.findVolume(ctx, name, homeVolume(name))
	return exists, err
}

func (e *engine) ensureVolume(ctx context.Context, computer, name string) error {
	_, err := e.VolumeCreate(ctx, volume.CreateOptions{Name: name, Labels: labels(computer)})
	if err != nil && !errdefs.IsConflict(err) {
		return e.failed("making the volume "+name, err)
	}
	return nil
}

// findVolume reports whether there is a volume of that name, and whether it is the computer's.
func (e *engine) findVolume(ctx context.Context, computer, name string) (exists, ours bool, err error) {
	found, err := e.VolumeInspect(ctx, name)
	switch {
	case errdefs.IsNotFound(err):
		return false, false, nil
	case err != nil:
		return false, false, e.failed("looking for the volume "+name, err)
	}
	return true, found.Labels[nameLabel] == computer, nil
}

// hasVolume fails for a volume that is not the computer's.
func (e *engine) hasVolume(ctx context.Context, computer, name string) (bool, error) {
	exists, ours, err := e.findVolume(ctx, computer, name)
	if exists && !ours {
		err = backend.NotOurs("volume", name)
	}
	return ours, err
}

// removeVolume calls done if there was one.
func (e *engine) removeVolume(ctx context.Context, computer, name string, done func()) error {
	if has, err := e.hasVolume(ctx, computer, name); !has {
		return err
	}
	switch err := e.VolumeRemove(ctx, name, false); {
	case errdefs.IsConflict(err):
		return fmt.Errorf("the volume %[1]s is kept, as another container uses it; `docker ps -a --filter volume=%[1]s` shows which", name)
	case err != nil:
		return e.failed("removing the volume "+name, err)
	}
	done()
	return nil
}
