package docker

import (
	"context"
	"slices"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/versions"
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
	if i := slices.IndexFunc(all, (*box).isGateway); i >= 0 { // it goes last, since the computer may turn out to stay
		all = append(slices.Concat(all[:i], all[i+1:]), all[i])
	}
	var removed []*box
	for _, b := range all {
		if !home && b.holdsHome(name) { // an upgrade kept it for its files
			continue
		}
		// Without force, a computer that an agent has just started again stays. An unfinished upgrade has no sessions.
		if err := e.ContainerRemove(ctx, b.ID, container.RemoveOptions{Force: b.name() != name}); err != nil && !errdefs.IsNotFound(err) {
			return e.failed("removing the container "+b.name(), err)
		}
		done("the container " + b.name())
		removed = append(removed, b)
	}
	for _, b := range removed {
		if d.removeOutdatedImage(ctx, e, b) {
			done("its outdated image")
		}
	}
	if home {
		if err := e.removeVolume(ctx, name, homeVolume(name), func() { done("the home volume " + homeVolume(name)) }); err != nil {
			return err
		}
	}
	if ours, _ := e.hasVolume(ctx, name, gatewayVolume(name)); ours { // an open computer has no claim to that name
		what := "the volume " + gatewayVolume(name) + ", and with it the network restriction"
		if err := e.removeVolume(ctx, name, gatewayVolume(name), func() { done(what) }); err != nil {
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
	dropped := e.dropOwnImage(ctx, d.recipe, b.Image)
	d.dropCache(ctx, e, func(has string) bool { return versions.LessThan(has, current.Age.Version) })
	return dropped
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
