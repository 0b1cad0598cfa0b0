package backend

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"

	"computer-mcp/internal/api"
	"computer-mcp/internal/settings"
)

// Computer is one named computer on a backend. It is safe for concurrent use.
type Computer struct {
	backend   Backend
	settings  settings.Settings
	failures  failures
	forwarder forwarder
}

// New returns the computer that the settings name. It touches nothing. Cache gives the user's cache folder.
func New(b Backend, s settings.Settings, cache func() (string, error)) *Computer {
	return &Computer{backend: b, settings: s, failures: failures{cache: cache, settings: s}}
}

// Prepare builds or pulls the image if it is missing, and returns its name. Refresh takes the current packages,
// or pulls again, even if the image is there. Progress may be nil. An upgrade that has failed gets another try.
func (c *Computer) Prepare(ctx context.Context, refresh bool, progress func(line string)) (string, error) {
	c.failures.forget()
	return c.backend.Prepare(ctx, refresh, orSilent(progress))
}

// Dial opens a stream to the daemon of the running computer. It starts nothing, and ctx bounds only the
// dial. If the computer is missing or stopped, the error wraps api.ErrNotRunning.
func (c *Computer) Dial(ctx context.Context) (net.Conn, error) {
	found, err := c.running(ctx)
	if err != nil {
		return nil, err
	}
	conn, err := c.backend.Dial(ctx, found)
	if err != nil && ctx.Err() == nil {
		if _, stopped := c.running(ctx); stopped != nil {
			return nil, stopped
		}
	}
	return conn, err
}

// List returns every computer of the engine, by name.
func (c *Computer) List(ctx context.Context) ([]Summary, error) { return c.backend.List(ctx) }

// Engine says which engine is used.
func (c *Computer) Engine(ctx context.Context) (*EngineStatus, error) { return c.backend.Engine(ctx) }

// HasHome reports whether the computer exists, or has been removed and left its home folder.
func (c *Computer) HasHome(ctx context.Context) (bool, error) {
	found, err := c.inspect(ctx)
	if err != nil || found.State != StateMissing {
		return err == nil, err
	}
	return c.backend.HasHome(ctx)
}

// Logs copies the computer's log, running or not. With follow, it goes on until the computer stops or ctx ends.
func (c *Computer) Logs(ctx context.Context, out io.Writer, follow bool) error {
	found, err := c.inspect(ctx)
	if err != nil {
		return err
	}
	if found.State == StateMissing {
		return fmt.Errorf("there is no computer named %s, and so no log; an agent's start_computer makes it", c.name())
	}
	return c.backend.Logs(ctx, found, out, follow)
}

// Stop stops the computer, and reports whether it ran. If it runs, allow is asked first and may refuse.
func (c *Computer) Stop(ctx context.Context, allow func() error) (bool, error) {
	found, err := c.inspect(ctx)
	if err != nil {
		return false, err
	}
	if found.live() && found.Broken != nil {
		return false, fmt.Errorf("the computer is left as it is: %w", found.Broken)
	}
	return c.stop(ctx, found, allow)
}

// CheckRestart fails if the computer could not be started again once it had stopped.
func (c *Computer) CheckRestart(ctx context.Context) error {
	found, err := c.inspect(ctx)
	return cmp.Or(err, found.Broken)
}

func (c *Computer) stop(ctx context.Context, found Instance, allow func() error) (bool, error) {
	if !found.live() {
		return false, nil
	}
	if err := allow(); err != nil {
		return false, err
	}
	err := c.backend.Stop(ctx, found)
	return err == nil, err
}

// Remove stops the computer as Stop does, and removes all that was made for it, but the home folder only with
// home. Done hears of each thing, as "the network NAME".
func (c *Computer) Remove(ctx context.Context, home bool, allow func() error, done func(what string)) error {
	found, err := c.inspect(ctx)
	if err != nil {
		return err
	}
	if !home && found.HomeRisk != nil {
		return found.HomeRisk
	}
	if _, err := c.stop(ctx, found, allow); err != nil {
		return err
	}
	c.failures.forget()
	return c.backend.Remove(ctx, home, done)
}

// inspect returns the computer, which may be missing but is never somebody else's.
func (c *Computer) inspect(ctx context.Context) (Instance, error) {
	found, err := c.backend.Inspect(ctx)
	if err != nil {
		return found, err
	}
	return found, c.checkOurs(found)
}

func (c *Computer) checkOurs(found Instance) error {
	if found.Foreign != "" {
		return NotOurs(found.Foreign, cmp.Or(found.ForeignName, c.name()))
	}
	return nil
}

func (c *Computer) running(ctx context.Context) (Instance, error) {
	found, err := c.inspect(ctx)
	if err != nil {
		return found, err
	}
	if found.State == StateMissing {
		if has, err := c.backend.HasHome(ctx); err == nil && !has {
			return found, api.ErrNoHome
		}
	}
	return found, found.Unusable
}

// name is empty if the setting is bad, which the backend reports.
func (c *Computer) name() string {
	name, _ := c.settings.Name()
	return name
}

func orSilent(progress func(string)) func(string) {
	if progress == nil {
		return func(string) {}
	}
	return progress
}
