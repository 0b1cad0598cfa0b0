package desktop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"time"

	"computer-mcp/internal/guest/system/home"
)

const (
	restartLimit = 10 * time.Second
	// restartPause keeps a manager that dies at once from taking a processor.
	restartPause = time.Second
)

func (d *Desktop) spawnManager() (*service, error) {
	// Openbox parses the locale's compose table again at every change of the keymap, and has no use for it.
	return d.spawn("env", "XCOMPOSEFILE=/dev/null", "openbox", "--sm-disable", "--config-file", "/etc/xdg/openbox/rc.xml", "--startup", "echo")
}

// awaitManager asks until Openbox answers. It leaves the events that reach it while it starts unhandled until
// another comes, so a first click or window would wait for that.
func (d *Desktop) awaitManager(ctx context.Context, manager *service) error {
	if err := manager.ready(ctx); err != nil {
		return err
	}
	for ctx.Err() == nil {
		brief, cancel := context.WithTimeout(ctx, 10*time.Millisecond)
		answered := d.Display.AwaitManager(brief)
		cancel()
		if answered {
			return nil
		}
		if err := d.Display.Sync(); err != nil {
			return err
		}
	}
	return fmt.Errorf("openbox does not answer: %w", context.Cause(ctx))
}

// keepManager restores the window manager between calls too, for a running batch and for a person at the screen.
func (d *Desktop) keepManager() {
	for {
		select {
		case <-d.manager.Load().Done():
		case <-d.Display.Gone():
			return
		}
		_ = d.RestoreManager() // the next screen call tries again, and reports it
		select {
		case <-time.After(restartPause):
		case <-d.Display.Gone():
			return
		}
	}
}

// RestoreManager starts the window manager again if it has ended, unless another has taken its place. Windows stay.
func (d *Desktop) RestoreManager() error {
	d.restoring.Lock()
	defer d.restoring.Unlock()
	code := d.manager.Load().ExitCode()
	if code < 0 || d.closed.Load() {
		return nil
	}
	managed, err := d.Display.Managed()
	if managed || err != nil {
		return err
	}
	if err := d.restartManager(); err != nil {
		return fmt.Errorf("the screen's window manager ended and did not start again: %w",
			cmp.Or(home.Locked(), fmt.Errorf("%w; try again, and check the computer's memory if it repeats", err)))
	}
	log.Printf("screen %d: the window manager ended with code %d, and was restarted", d.Number, code)
	return nil
}

func (d *Desktop) restartManager() error {
	ctx, cancel := context.WithTimeoutCause(context.Background(), restartLimit, errors.New("not ready after 10 s"))
	defer cancel()
	manager, err := d.spawnManager()
	if err != nil {
		return err
	}
	if err := d.awaitManager(ctx, manager); err != nil {
		manager.Kill()
		return err
	}
	d.manager.Store(manager)
	return nil
}
