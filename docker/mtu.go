package docker

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/network"
)

const (
	mtuOption = "com.docker.network.driver.mtu"
	usualMTU  = 1500
)

func mtuOf(n network.Inspect) int {
	mtu, _ := strconv.Atoi(cmp.Or(n.Options[mtuOption], n.Options["mtu"])) // the second is Podman's name
	return cmp.Or(mtu, usualMTU)
}

// loweredMTU returns the default bridge's MTU if the user has lowered it, as behind a VPN, or else 0.
// The engine gives it to no other network, on which large replies would then stall.
func (e *engine) loweredMTU(ctx context.Context) int {
	bridge, err := e.NetworkInspect(ctx, network.NetworkBridge, network.InspectOptions{})
	if err != nil || mtuOf(bridge) >= usualMTU { // an engine may have none
		return 0
	}
	return mtuOf(bridge)
}

func (e *engine) networkOptions(ctx context.Context) map[string]string {
	if mtu := e.loweredMTU(ctx); mtu > 0 {
		return map[string]string{mtuOption: strconv.Itoa(mtu)}
	}
	return nil
}

// dropOversized removes a network of ours whose MTU is above a lowered one, and reports whether it has gone.
// One that the user has joined other containers to stays, and the engine keeps one that a running container uses.
func (e *engine) dropOversized(ctx context.Context, n network.Summary) bool {
	if mtu := e.loweredMTU(ctx); mtu == 0 || mtuOf(n) <= mtu {
		return false
	}
	users, err := e.ContainerList(ctx, container.ListOptions{All: true, Filters: filters.NewArgs(filters.Arg("network", n.Name))})
	foreign := slices.ContainsFunc(users, func(c container.Summary) bool { return c.Labels[nameLabel] != n.Name })
	return err == nil && !foreign && e.NetworkRemove(ctx, n.ID) == nil
}
