// Package docker runs the computer on a Docker engine: it finds the engine, gets the image, makes and
// starts the container, and opens a stream to the daemon inside.
package docker

import (
	"context"
	"os"
	"sync/atomic"

	computermcp "computer-mcp"
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/host/browsercheck"
	"computer-mcp/internal/settings"
)

// driver is the backend of one named container with its network and home volume.
type driver struct {
	settings settings.Settings
	finder   finder
	recipe   recipe
	locks    locks
	// checkBrowser judges the trial of an upgrade.
	checkBrowser func(ctx context.Context, sandbox bool, exec browsercheck.Exec) error
	// found is kept for good: if that engine stops, another would hold another computer.
	found atomic.Pointer[engine]
}

// Backend returns Docker as the backend of the computer that the settings name. It touches nothing.
func Backend(s settings.Settings) backend.Backend { return newDriver(s) }

func newDriver(s settings.Settings) *driver {
	return &driver{
		settings: s,
		finder:   finder{getenv: os.Getenv, home: os.UserHomeDir, sockets: usualSockets},
		recipe:   recipe{repository: "computer-mcp", context: computermcp.BuildContext, released: thisRelease()},
		locks:    os.UserCacheDir,

		checkBrowser: browsercheck.Run,
	}
}

func (d *driver) engine(ctx context.Context) (*engine, error) {
	if e := d.found.Load(); e != nil {
		return e, nil
	}
	e, err := d.finder.find(ctx)
	if err != nil {
		return nil, err
	}
	if !d.found.CompareAndSwap(nil, e) {
		_ = e.Close()
	}
	return d.found.Load(), nil
}

// named returns the engine and the computer's name.
func (d *driver) named(ctx context.Context) (*engine, string, error) {
	name, err := d.settings.Name()
	if err != nil {
		return nil, "", err
	}
	e, err := d.engine(ctx)
	return e, name, err
}

func (d *driver) Remote() bool {
	e := d.found.Load()
	return e != nil && !e.endpoint.local()
}
