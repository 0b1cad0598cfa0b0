package docker

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strconv"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/system"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/host/seccomp"
	"computer-mcp/internal/host/zone"
	"computer-mcp/internal/settings"
)

const maxProcesses = 8192

// plan is all that varies between containers.
type plan struct {
	name    string
	image   string
	version string // the image's
	settings.Container
	origin     origin
	restricted bool

	// For the trial of a replacement:
	replaces string
	reason   string
	kept     *container.Resources // if set, the limits in place of the settings
}

// create makes the container, and its volume and network if they are missing. It returns its id and the engine's warnings.
func (e *engine) create(ctx context.Context, p plan) (id string, warnings []string, err error) {
	info, err := e.abilities(ctx)
	if err != nil {
		return "", nil, err
	}
	networkID, err := e.ensureNetwork(ctx, p.name)
	if err != nil {
		return "", nil, err
	}
	if err := e.ensureVolume(ctx, p.name, homeVolume(p.name)); err != nil {
		return "", nil, err
	}
	config, host := p.configure()
	if err := e.adapt(ctx, host); err != nil {
		return "", nil, err
	}
	host.Resources, warnings = p.limits(info)
	if host.Memory > 0 {
		// Killing a process frees none of /dev/shm, so a full one must leave room for the daemon and the screens.
		host.ShmSize = min(host.ShmSize, host.Memory/2)
	}
	joined := joining(p.name, networkID)
	if p.restricted {
		p.isolate(config, host)
		joined = nil
	}
	name := p.name
	if p.replaces != "" {
		name += trialSuffix
	}
	made, err := e.createContainer(ctx, name, config, host, joined)
	return made.ID, append(warnings, made.Warnings...), err
}

func joining(name, id string) *network.NetworkingConfig {
	return &network.NetworkingConfig{EndpointsConfig: map[string]*network.EndpointSettings{name: {NetworkID: id}}}
}

func (e *engine) createContainer(ctx context.Context, name string, config *container.Config, host *container.HostConfig,
	joined *network.NetworkingConfig,
) (container.CreateResponse, error) {
	made, err := e.ContainerCreate(ctx, config, host, joined, nil, name)
	switch {
	case err == nil:
		return made, nil
	case errdefs.IsConflict(err), mentions(err.Error(), "already in use"):
		return made, fmt.Errorf("%w: %w", backend.ErrRaced, err)
	}
	return made, e.failed("making the container "+name, err)
}

func (p plan) configure() (*container.Config, *container.HostConfig) {
	exposed, bindings := publish(p.PortBase)
	config := &container.Config{
		Image:        p.image,
		Hostname:     "computer",
		Env:          []string{"TZ=" + zone.Host(), api.RestrictedVariable + "=" + strconv.FormatBool(p.restricted)},
		Labels:       labels(p.name),
		ExposedPorts: exposed,
	}
	// Empty ones too, or an image that was committed from a computer would pass on its own.
	maps.Copy(config.Labels, map[string]string{
		sourceLabel: p.origin.source, packagesLabel: p.origin.packages, replacesLabel: p.replaces, reasonLabel: p.reason,
	})
	return config, &container.HostConfig{
		NetworkMode:  container.NetworkMode(p.name),
		PortBindings: bindings,
		Mounts:       []mount.Mount{{Type: mount.TypeVolume, Source: homeVolume(p.name), Target: api.Home}},
		CapDrop:      []string{"ALL"},
		CapAdd:       backend.Capabilities,
		SecurityOpt:  []string{"seccomp=" + seccomp.Profile},
		IpcMode:      container.IPCModePrivate,
		ShmSize:      backend.SharedMemory,
		LogConfig:    container.LogConfig{Type: "json-file", Config: map[string]string{"max-size": "10m", "max-file": "3"}},
	}
}

// limits fits the settings to the engine, which drops a memory or process limit that it cannot apply but
// refuses such a processor limit.
func (p plan) limits(info system.Info) (container.Resources, []string) {
	if p.kept != nil {
		return *p.kept, nil
	}
	memory := cmp.Or(p.Memory, info.MemTotal/4*3)
	limits := container.Resources{Memory: memory, MemorySwap: memory, PidsLimit: new(int64(maxProcesses))}
	if p.CPUs > 0 && !info.CPUCfsQuota {
		return limits, []string{"This engine cannot limit processors, so " + settings.Prefix + "CPUS has no effect."}
	}
	limits.NanoCPUs = int64(min(p.CPUs, float64(info.NCPU)) * 1e9)
	return limits, nil
}
