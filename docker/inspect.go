package docker

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/backend"
)

func (d *driver) Inspect(ctx context.Context) (backend.Instance, error) {
	e, name, err := d.named(ctx)
	if err != nil {
		return backend.Instance{}, err
	}
	var l lineup
	if l.current, err = e.inspect(ctx, name); l.current.restricted() {
		l.gateway = e.gatewayOf(ctx, name)
	}
	return e.describe(ctx, l, err)
}

// describe puts a result of inspect in the backend's terms.
func (e *engine) describe(ctx context.Context, l lineup, err error) (backend.Instance, error) {
	b := l.current
	switch {
	case errors.Is(err, errForeign):
		return backend.Instance{Foreign: "container"}, nil
	case err != nil:
		return backend.Instance{}, err
	case b == nil:
		return backend.Instance{State: backend.StateMissing, Unusable: api.ErrNotRunning}, nil
	}
	name := b.name()
	found := backend.Instance{
		ID: b.ID, State: b.state(), Image: e.imageOf(ctx, b), Viewer: b.viewer(), Unusable: b.checkRunning(), Unsafe: b.checkSafe(name),
	}
	if b.restricted() {
		describeNetwork(&found, name, l.gateway)
	}
	if b.State.Dead {
		found.Broken = fmt.Errorf("the engine has marked the container %s as dead; %s", name, b.remakeAdvice())
	}
	if !b.keepsHome(name) {
		found.HomeRisk = fmt.Errorf("the container %[1]s holds its home folder itself, not in the volume %[2]s; "+
			"save the files with `docker cp %[1]s:%[3]s .`, then remove it with --home", name, homeVolume(name), api.Home)
	}
	return found, nil
}

// imageOf leaves the creation time unknown if the engine does not give it.
func (e *engine) imageOf(ctx context.Context, b *box) backend.Image {
	found, _ := e.image(ctx, b.Image)
	return backend.Image{Name: b.Config.Image, ID: b.Image, Age: backend.Age{Version: b.version(), Created: found.Age.Created}}
}

// version is that of the container's image, whose labels it inherits.
func (b *box) version() string {
	return strings.TrimSuffix(b.Config.Labels[versionLabel], restrictedMark)
}

func (b *box) state() backend.State {
	switch {
	case b.State.Paused:
		return backend.StatePaused
	case b.State.Running:
		return backend.StateRunning
	}
	return backend.StateStopped
}

// viewer returns the address at which the viewer's port is published now, or "".
func (b *box) viewer() string {
	if b.NetworkSettings == nil {
		return ""
	}
	bindings := b.NetworkSettings.Ports[containerPort(0)]
	if len(bindings) == 0 || bindings[0].HostPort == "" || bindings[0].HostPort == "0" {
		return ""
	}
	return net.JoinHostPort(backend.Loopback, bindings[0].HostPort)
}
