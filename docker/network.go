package docker

import (
	"context"
	"slices"

	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/network"

	"computer-mcp/internal/host/backend"
)

const networkLock = "network"

// networks returns our networks of that name, oldest first. Before Engine 25, servers that race can make several.
func (e *engine) networks(ctx context.Context, name string) ([]network.Summary, error) {
	found, err := e.NetworkList(ctx, network.ListOptions{Filters: filters.NewArgs(filters.Arg("name", name))})
	if err != nil {
		return nil, e.failed("listing networks", err)
	}
	found = slices.DeleteFunc(found, func(n network.Summary) bool { return n.Name != name })
	if slices.ContainsFunc(found, func(n network.Summary) bool { return n.Labels[nameLabel] != name }) {
		return nil, backend.NotOurs("network", name)
	}
	slices.SortFunc(found, func(a, b network.Summary) int { return a.Created.Compare(b.Created) })
	return found, nil
}

// ensureNetwork returns the id of a network of ours.
func (e *engine) ensureNetwork(ctx context.Context, name string) (string, error) {
	found, err := e.networks(ctx, name)
	if err != nil {
		return "", err
	}
	if len(found) > 0 {
		return found[0].ID, nil
	}
	made, refusal := e.NetworkCreate(ctx, name, network.CreateOptions{Driver: "bridge", Labels: labels(name), Options: e.networkOptions(ctx)})
	if refusal == nil {
		return made.ID, nil
	}
	if found, err = e.networks(ctx, name); err == nil && len(found) > 0 {
		return found[0].ID, nil
	}
	return "", e.failed("making the network "+name, refusal)
}

// networkID returns "" if the engine joins the container to its network by name, and so keeps names unique.
func (b *box) networkID() string {
	if b.NetworkSettings == nil {
		return ""
	}
	name := b.Config.Labels[nameLabel]
	if joined := b.NetworkSettings.Networks[name]; joined != nil && joined.NetworkID != name {
		return joined.NetworkID
	}
	return ""
}

// disconnected reports whether the container is in no network, and so can publish no port.
func (b *box) disconnected() bool {
	return b.NetworkSettings != nil && len(b.NetworkSettings.Networks) == 0
}

// repairNetwork gives a stopped container a new network if its own has gone, as after `docker network prune`,
// or has too large an MTU. Servers take turns, since joining a container that another has just started would add a second network.
func (e *engine) repairNetwork(ctx context.Context, name string, b *box, turns locks) error {
	unlock, err := turns.take(ctx, networkLock, func() {})
	if err != nil {
		return err
	}
	defer unlock()
	b, err = e.inspectAs(ctx, name, b.name())
	if err != nil || b == nil || b.State.Running {
		return err
	}
	found, err := e.networks(ctx, name)
	found = slices.DeleteFunc(found, func(n network.Summary) bool { return e.dropOversized(ctx, n) })
	if err != nil || slices.ContainsFunc(found, func(n network.Summary) bool { return n.ID == b.networkID() }) {
		return err
	}
	id, err := e.ensureNetwork(ctx, name)
	if err == nil && b.networkID() != "" {
		// If this fails, so does the start, which reports the cause.
		_ = e.NetworkConnect(ctx, name, b.ID, &network.EndpointSettings{NetworkID: id})
	}
	return err
}

// sweepNetworks removes the duplicates that a race left. Only a running container settles which one stays,
// so each server that may have made one calls this last. A duplicate does no harm, so failure is ignored.
func (e *engine) sweepNetworks(ctx context.Context, name string) {
	found, _ := e.networks(ctx, name)
	if len(found) < 2 {
		return
	}
	b, err := e.inspect(ctx, name)
	b = e.front(ctx, name, b)
	if err != nil || b.checkRunning() != nil || b.networkID() == "" {
		return
	}
	for _, n := range found {
		if n.ID != b.networkID() {
			_ = e.NetworkRemove(ctx, n.ID)
		}
	}
}
