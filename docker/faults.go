package docker

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"

	"computer-mcp/internal/api"
)

// faults lists why the container is not safe to start, each as a clause such as "it is privileged".
// What the engine does not report counts as a fault.
func (b *box) faults(name string) []string {
	if b.ContainerJSONBase == nil || b.HostConfig == nil || b.Config == nil {
		return []string{"the engine does not report how it is set up"}
	}
	h := b.HostConfig
	var volumes []string
	if !b.isGateway() {
		volumes = append(volumes, homeVolume(name))
	}
	if b.isGateway() || b.restricted() {
		volumes = append(volumes, gatewayVolume(name))
	}
	var found []string
	for _, check := range []struct {
		failed bool
		fault  string
	}{
		{b.Config.Labels[nameLabel] != name, "computer-mcp did not make it"},
		{h.Privileged, "it is privileged"},
		{len(h.VolumesFrom) > 0 || slices.ContainsFunc(b.Mounts, func(m container.MountPoint) bool {
			return m.Type != mount.TypeTmpfs && (m.Type != mount.TypeVolume || !slices.Contains(volumes, m.Name))
		}), "it has host mounts or other volumes"},
		{len(h.Devices)+len(h.DeviceRequests)+len(h.DeviceCgroupRules) > 0, "it has host devices"},
		{!loopbackOnly(h), "it has ports that are open beyond loopback"},
		{h.NetworkMode == "" || shared(h.NetworkMode), "it does not have its own network"},
		{shared(h.PidMode) || shared(h.IpcMode) || shared(h.UTSMode), "it shares a process, IPC or host name namespace"},
		{!fewCapabilities(h), "it has extra capabilities"},
		{slices.ContainsFunc(h.SecurityOpt, func(option string) bool { return strings.HasSuffix(option, "unconfined") }),
			"it is unconfined by seccomp or AppArmor"},
		{b.holdsHome(name), "its home folder is not in the volume " + homeVolume(name)},
	} {
		if check.failed {
			found = append(found, check.fault)
		}
	}
	return found
}

// checkSafe returns an error that names the faults and the fix.
func (b *box) checkSafe(name string) error {
	faults := b.faults(name)
	if len(faults) == 0 {
		return nil
	}
	fix := b.remakeAdvice()
	if b.holdsHome(name) {
		fix = fmt.Sprintf("save its files with `docker cp %[1]s:%[2]s .`; after `docker rm %[1]s`, the next start makes a new container", b.name(), api.Home)
	}
	return fmt.Errorf("the container %s is not safe to start: %s; %s", b.name(), strings.Join(faults, ", and "), fix)
}

// holdsHome reports whether a home folder would go with the container.
func (b *box) holdsHome(name string) bool { return !b.keepsHome(name) && !b.isGateway() }

func (b *box) keepsHome(name string) bool {
	return slices.ContainsFunc(b.Mounts, func(m container.MountPoint) bool {
		return m.Type == mount.TypeVolume && m.Name == homeVolume(name) && m.Destination == api.Home && m.RW
	})
}

func shared[Mode ~string](mode Mode) bool {
	kind, _, _ := strings.Cut(string(mode), ":")
	return kind == "host" || kind == "container" || kind == "ns"
}

func loopbackOnly(h *container.HostConfig) bool {
	for _, bindings := range h.PortBindings {
		for _, binding := range bindings {
			if address, err := netip.ParseAddr(binding.HostIP); err != nil || !address.IsLoopback() {
				return false
			}
		}
	}
	return !h.PublishAllPorts
}

func fewCapabilities(h *container.HostConfig) bool {
	// Podman reports not ALL but which of its defaults were dropped.
	dropped := within([]string{"ALL"}, h.CapDrop) || within([]string{"NET_BIND_SERVICE", "SETFCAP", "SETPCAP"}, h.CapDrop)
	return dropped && within(h.CapAdd, podmanCapabilities)
}

// within reports whether each of some capabilities is among all, however it is spelled.
func within(some, all []string) bool {
	plain := func(name string) string { return strings.TrimPrefix(strings.ToUpper(name), "CAP_") }
	return !slices.ContainsFunc(some, func(one string) bool {
		return !slices.ContainsFunc(all, func(other string) bool { return plain(one) == plain(other) })
	})
}
