// Package docker runs the computer on a Docker engine: it finds the engine, gets the image, makes and
// starts the container, and opens a stream to the daemon inside.
package docker

import (
	"context"
	"fmt"
	"net"
	"os"
	"sync/atomic"

	computermcp "computer-mcp"
	"computer-mcp/internal/settings"
)

// Computer is one named container with its network and home volume. It is safe for concurrent use, also
// with other processes that use the same name.
type Computer struct {
	settings settings.Settings
	finder   finder
	recipe   recipe
	locks    locks
	// found is kept for good: if that engine stops, another would hold another computer.
	found atomic.Pointer[engine]

	forwarder forwarder
}

// New returns the computer that the settings name. It touches nothing.
func New(s settings.Settings) *Computer {
	return &Computer{
		settings: s,
		finder:   finder{getenv: os.Getenv, home: os.UserHomeDir, sockets: usualSockets},
		recipe:   recipe{repository: "computer-mcp", context: computermcp.BuildContext},
		locks:    os.UserCacheDir,
	}
}

// Prepare builds or pulls the image if it is missing, and returns its name. Refresh takes the current
// packages, or pulls again, even if the image is there. Progress may be nil.
func (c *Computer) Prepare(ctx context.Context, refresh bool, progress func(line string)) (string, error) {
	e, err := c.engine(ctx)
	if err != nil {
		return "", err
	}
	if progress == nil {
		progress = func(string) {}
	}
	if name := c.settings.Image(); name != "" {
		return name, e.pulledImage(ctx, name, refresh, progress)
	}
	return c.builtImage(ctx, e, refresh, progress)
}

// ViewerAddress returns the host and port at which the running computer's viewer is found on this
// machine. The VNC ports follow it.
func (c *Computer) ViewerAddress(ctx context.Context) (string, error) {
	_, box, err := c.running(ctx)
	if err != nil {
		return "", err
	}
	if c.Forwarding() {
		return c.forwardedViewer(ctx)
	}
	if box.NetworkSettings != nil {
		if bindings := box.NetworkSettings.Ports[containerPort(0)]; len(bindings) > 0 {
			return net.JoinHostPort(loopback, bindings[0].HostPort), nil
		}
	}
	return "", fmt.Errorf("the container %s does not publish the viewer's port; %s", box.name(), box.remakeAdvice())
}

func (c *Computer) engine(ctx context.Context) (*engine, error) {
	if e := c.found.Load(); e != nil {
		return e, nil
	}
	e, err := c.finder.find(ctx)
	if err != nil {
		return nil, err
	}
	if !c.found.CompareAndSwap(nil, e) {
		_ = e.Close()
	}
	return c.found.Load(), nil
}

// look returns the computer's name, and its container or nil.
func (c *Computer) look(ctx context.Context) (*engine, string, *box, error) {
	name, err := c.settings.Name()
	if err != nil {
		return nil, "", nil, err
	}
	e, err := c.engine(ctx)
	if err != nil {
		return nil, "", nil, err
	}
	b, err := e.inspect(ctx, name)
	return e, name, b, err
}

// running returns our container if it runs.
func (c *Computer) running(ctx context.Context) (*engine, *box, error) {
	e, _, b, err := c.look(ctx)
	if err != nil {
		return nil, nil, err
	}
	return e, b, b.checkRunning()
}
