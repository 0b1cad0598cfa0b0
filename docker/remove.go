package docker

import (
	"context"
	"fmt"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/network"

	"computer-mcp/internal/host/backend"
)

// Remove removes the containers, the network, the image if that is outdated and, with home, the home volume.
func (d *driver) Remove(ctx context.Context, home bool, done func(what string)) error {
	e, name, err := d.named(ctx)
	if err != nil {
		return err
	}
	all, err := e.boxes(ctx, name)
	if err != nil {
		return err
	}
	for _, b := range all {
		if !home && !b.keepsHome(name) { // an upgrade kept it for its files
			continue
		}
		// Without force, a computer that an agent has just started again stays. An unfinished upgrade has no sessions.
		if err := e.ContainerRemove(ctx, b.ID, container.RemoveOptions{Force: b.name() != name}); err != nil && !errdefs.IsNotFound(err) {
			return e.failed("removing the container "+b.name(), err)
		}
		done("the container " + b.name())
		if d.removeOutdatedImage(ctx, e, b) {
			done("its outdated image")
		}
	}
	if home {
		if err := e.removeHome(ctx, name, done); err != nil {
			return err
		}
	}
	return e.removeNetworks(ctx, name, done)
}

// removeOutdatedImage keeps the current image, which takes minutes to build, and any that the user named.
func (d *driver) removeOutdatedImage(ctx context.Context, e *engine, b *box) bool {
	current, err := d.Image(ctx)
	if err != nil || !d.recipe.made(b.Config.Image) || !current.Age.After(e.imageOf(ctx, b).Age) {
		return false
	}
	return e.dropOwnImage(ctx, d.recipe, b.Image)
}

func (e *engine) removeHome(ctx context.Context, name string, done func(string)) error {
	found, err := e.VolumeInspect(ctx, homeVolume(name))
	switch {
	case errdefs.IsNotFound(err):
		return nil
	case err != nil:
		return e.failed("looking for the volume "+homeVolume(name), err)
	case found.Labels[nameLabel] != name:
		return backend.NotOurs("volume", found.Name)
	}
	switch err := e.VolumeRemove(ctx, found.Name, false); {
	case errdefs.IsConflict(err):
		return fmt.Errorf("the volume %[1]s is kept, as another container uses it; `docker ps -a --filter volume=%[1]s` shows which", found.Name)
	case err != nil:
		return e.failed("removing the volume "+found.Name, err)
	}
	done("the home volume " + found.Name)
	return nil
}

// removeNetworks leaves a network that the user has joined other containers to.
func (e *engine) removeNetworks(ctx context.Context, name string, done func(string)) error {
	found, err := e.NetworkList(ctx, network.ListOptions{Filters: filters.NewArgs(filters.Arg("label", nameLabel+"="+name))})
	if err != nil {
		return e.failed("listing networks", err)
	}
	for _, n := range found {
		users, err := e.ContainerList(ctx, container.ListOptions{All: true, Filters: filters.NewArgs(filters.Arg("network", n.Name))})
		if err == nil && len(users) == 0 {
			if err = e.NetworkRemove(ctx, n.ID); err == nil {
				done("the network " + n.Name)
			}
		}
		if err != nil && !errdefs.IsNotFound(err) {
			return e.failed("removing the network "+n.Name, err)
		}
	}
	return nil
}
