package docker

import (
	"context"
	"math/rand/v2"
	"net"
	"slices"
	"strconv"
	"time"

	"github.com/docker/go-connections/nat"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/backend"
)

// containerPort is the viewer's port for offset 0, and otherwise that screen's VNC port.
func containerPort(offset int) nat.Port {
	return nat.Port(strconv.Itoa(api.ViewerPort+offset) + "/tcp")
}

func publish(base int) (nat.PortSet, nat.PortMap) {
	exposed, bindings := nat.PortSet{}, nat.PortMap{}
	for offset := range api.MaxScreens + 1 {
		exposed[containerPort(offset)] = struct{}{}
		bindings[containerPort(offset)] = []nat.PortBinding{{HostIP: backend.Loopback, HostPort: strconv.Itoa(base + offset)}}
	}
	return exposed, bindings
}

// portBase returns the first host port that the container was made with, or 0.
func (b *box) portBase() int {
	bindings := b.HostConfig.PortBindings[containerPort(0)]
	if len(bindings) == 0 {
		return 0
	}
	base, _ := strconv.Atoi(bindings[0].HostPort)
	return base
}

// freePorts returns the first range from wanted on that the engine has not refused. For a local engine it
// also tries the ports itself, because one in a virtual machine may not notice that the host's are taken.
func (e *engine) freePorts(ctx context.Context, wanted int, refused []int) (int, error) {
	return backend.FindPorts(wanted, func(base int) bool {
		return !slices.Contains(refused, base) && (!e.endpoint.local() || rangeIsFree(ctx, base))
	})
}

func rangeIsFree(ctx context.Context, base int) bool {
	for offset := range api.MaxScreens + 1 {
		if !portIsFree(ctx, base+offset) {
			return false
		}
	}
	return true
}

// portIsFree tries several times, since another server may be trying the same port at this moment.
func portIsFree(ctx context.Context, port int) bool {
	for range 10 {
		if l, err := new(net.ListenConfig).Listen(ctx, "tcp4", backend.LocalAddress(port)); err == nil {
			_ = l.Close()
			return true
		}
		time.Sleep(rand.N(30 * time.Millisecond))
	}
	return false
}

// listening connects rather than binds, so that it cannot be in the way of another server's start.
func listening(ctx context.Context, port int) bool {
	// Windows takes seconds to refuse.
	conn, err := (&net.Dialer{Timeout: 100 * time.Millisecond}).DialContext(ctx, "tcp4", backend.LocalAddress(port))
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

const addressInUse = "address already in use"

// portTaken recognises the words of Docker, Docker Desktop and Podman.
func portTaken(err error) bool {
	return err != nil && mentions(err.Error(), addressInUse, "port is already allocated", "ports are not available")
}
