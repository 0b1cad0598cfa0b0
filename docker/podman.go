package docker

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"slices"

	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/system"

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

// abilities returns the engine's size, and which limits it can apply. Podman looks for a file of cgroup v1 to say
// whether it can limit processors, and so denies it on v2.
func (e *engine) abilities(ctx context.Context) (system.Info, error) {
	info, err := e.Info(ctx)
	if err != nil {
		return info, e.failed("reading the engine's size", err)
	}
	if !info.CPUCfsQuota {
		info.CPUCfsQuota = info.CgroupVersion != "1" && slices.Contains(e.podmanControllers(ctx), "cpu")
	}
	return info, nil
}

// podmanControllers asks Podman's own API for its cgroup controllers, of which a rootless one may lack some.
// Any other engine has none.
func (e *engine) podmanControllers(ctx context.Context) []string {
	dial := e.Dialer()
	direct := http.Client{Transport: &http.Transport{
		DialContext:       func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx) },
		DisableKeepAlives: true,
	}}
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://podman/v4.0.0/libpod/info", nil)
	response, err := direct.Do(request)
	if err != nil {
		return nil
	}
	defer func() { _ = response.Body.Close() }()
	var info struct {
		Host struct{ CgroupControllers []string }
	}
	_ = json.NewDecoder(response.Body).Decode(&info)
	return info.Host.CgroupControllers
}
