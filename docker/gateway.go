package docker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/api/types/network"

	"computer-mcp/internal/api"
	"computer-mcp/internal/egress"
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/settings"
)

// A restricted computer has no network. It shares a volume with its gateway, a second container from the same image,
// which has the network, the published ports and the rules. So new rules cost the computer nothing that it has installed.
const (
	gatewaySuffix = ".gateway"
	// gatewayVersion is the first whose image has one.
	gatewayVersion = "0.11.0"
	// restrictedMark ends a restricted container's version label. Servers that know of no restriction cannot order such
	// a version, and so never upgrade the container to an open one. Its second volume keeps them from starting it.
	restrictedMark = "+restricted"

	gatewayMemory    = 512 << 20
	gatewayProcesses = 512
)

func gatewayVolume(name string) string { return name + "-gateway" }

// gatewayOf returns nil too if it cannot tell, which can only leave a restricted computer with no way out.
func (e *engine) gatewayOf(ctx context.Context, name string) *box {
	g, _ := e.inspectAs(ctx, name, name+gatewaySuffix)
	return g
}

// front returns the container that has a computer's network and ports: its gateway if it is restricted. Either may be nil.
func (e *engine) front(ctx context.Context, name string, b *box) *box {
	if b.restricted() {
		return e.gatewayOf(ctx, name)
	}
	return b
}

func (b *box) isGateway() bool {
	return b.ContainerJSONBase != nil && b.Config != nil && b.name() == b.Config.Labels[nameLabel]+gatewaySuffix
}

// restricted reports whether a computer's container, which may be nil, has its gateway for its only way out.
func (b *box) restricted() bool {
	if b == nil || b.HostConfig == nil || b.HostConfig.NetworkMode != network.NetworkNone {
		return false
	}
	for joined := range cmp.Or(b.NetworkSettings, new(container.NetworkSettings)).Networks {
		if joined != network.NetworkNone {
			return false
		}
	}
	shared := gatewayVolume(b.Config.Labels[nameLabel])
	return slices.ContainsFunc(b.Mounts, func(m container.MountPoint) bool { return m.Name == shared && !m.RW })
}

// rules returns a gateway's, as they were encoded. They may hold the password of the user's proxy.
func (b *box) rules() string {
	for _, variable := range b.Config.Env {
		if rules, ok := strings.CutPrefix(variable, api.GatewayVariable+"="); ok {
			return rules
		}
	}
	return ""
}

// describeNetwork fills in what a restricted computer has from its gateway, which may be nil.
func describeNetwork(found *backend.Instance, name string, g *box) {
	var rules string
	if g != nil {
		rules, found.Viewer = g.rules(), g.viewer()
	}
	found.Network, _ = egress.DecodeGateway(rules) // rules that cannot be read count as allowing nothing
	switch {
	case g == nil:
		found.CutOff = rulesLost(name)
	case g.State.Paused:
		found.CutOff = g.pausedGateway()
	case found.State == backend.StateRunning && !g.State.Running:
		found.CutOff = errors.New("the computer's gateway is not running, so it has no network and no viewer; start_computer starts that again")
	}
}

func rulesLost(name string) error {
	return fmt.Errorf("the computer %s was restricted, but the container %[1]s%[2]s, which held its rules, is gone; the user must run "+
		"`computer-mcp stop --name %[1]s`, and have the next start made by a server with %[3]sNETWORK, where open lifts the restriction",
		name, gatewaySuffix, settings.Prefix)
}

func (b *box) pausedGateway() error {
	return fmt.Errorf("the computer's gateway is paused; resume it with `docker unpause %s`", b.name())
}

// isolate turns the configuration of an open computer into that of a restricted one.
func (p plan) isolate(config *container.Config, host *container.HostConfig) {
	config.ExposedPorts, host.PortBindings, host.NetworkMode = nil, nil, network.NetworkNone
	config.Labels[versionLabel] = p.version + restrictedMark
	// Sockets can be used on a read-only mount, and root then cannot put anything in the gateway's way.
	host.Mounts = append(host.Mounts, mount.Mount{Type: mount.TypeVolume, Source: gatewayVolume(p.name), Target: api.GatewayDir, ReadOnly: true})
}

// createGateway makes the gateway of a computer's plan.
func (e *engine) createGateway(ctx context.Context, p plan, rules string) error {
	name := p.name + gatewaySuffix
	if _, err := e.inspectAs(ctx, p.name, name); err != nil { // the name may be someone else's
		return err
	}
	networkID, err := e.ensureNetwork(ctx, p.name)
	if err != nil {
		return err
	}
	if err := e.ensureVolume(ctx, p.name, gatewayVolume(p.name)); err != nil {
		return err
	}
	if _, err := e.hasVolume(ctx, p.name, gatewayVolume(p.name)); err != nil {
		return err
	}
	p.restricted, p.replaces, p.reason = false, "", ""
	config, host := p.configure()
	config.Hostname, config.User, config.WorkingDir = "gateway", api.User, "/"
	config.Entrypoint, config.Env = []string{"tini", "--", api.DaemonPath, "gateway"}, []string{api.GatewayVariable + "=" + rules}
	host.Mounts = []mount.Mount{{Type: mount.TypeVolume, Source: gatewayVolume(p.name), Target: api.GatewayDir}}
	host.CapAdd, host.SecurityOpt, host.ReadonlyRootfs, host.ShmSize = nil, []string{"no-new-privileges"}, true, 0
	host.Resources = container.Resources{Memory: gatewayMemory, MemorySwap: gatewayMemory, PidsLimit: new(int64(gatewayProcesses))}
	_, err = e.createContainer(ctx, name, config, host, joining(p.name, networkID))
	return err
}
