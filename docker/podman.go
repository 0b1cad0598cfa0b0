package docker

import (
	"context"
	"slices"

	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/container"

	"computer-mcp/internal/host/backend"
)

// podmanCapabilities stand in for our seccomp profile. Podman takes a profile only as a file on the engine's
// machine. Its default one allows all that Chromium's sandbox needs, but chroot only with that capability.
var podmanCapabilities = append(slices.Clone(backend.Capabilities), "SYS_CHROOT")

func isPodman(v types.Version) bool {
	return slices.ContainsFunc(v.Components, func(c types.ComponentVersion) bool { return mentions(c.Name, "podman") })
}

// adapt changes what Podman cannot take, if that is the engine.
func (e *engine) adapt(ctx context.Context, host *container.HostConfig) error {
	v, err := e.ServerVersion(ctx)
	if err != nil {
		return e.failed("reading the engine's version", err)
	}
	if isPodman(v) {
		host.SecurityOpt, host.CapAdd = nil, podmanCapabilities
	}
	return nil
}
