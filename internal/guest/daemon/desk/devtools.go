package desk

import (
	"context"

	"computer-mcp/internal/guest/browser/bridge"
)

// StartBridge starts the browser and its DevTools bridge, unless they are running, and returns the browser's port.
func (d *Desk) StartBridge(ctx context.Context) (port int, err error) {
	if err := d.bridging.Acquire(ctx); err != nil {
		return 0, err
	}
	defer d.bridging.Release()
	if port, err = d.browser.DevToolsPort(ctx); err != nil {
		return 0, err
	}
	b := d.Bridge()
	if b == nil {
		top := d.desktop
		b, err = bridge.Start(ctx, bridge.Config{Port: port, Env: top.Env, Scratch: top.Scratch(), Idle: d.config.DevToolsIdle, Group: &top.Group})
		if err != nil {
			return 0, err
		}
		d.bridge.Store(b)
	}
	b.Touch(0)
	return port, nil
}

// Bridge returns the bridge, or nil if none runs. One whose browser has come back on another port is stopped,
// since it would talk to whatever holds the old one.
func (d *Desk) Bridge() *bridge.Bridge {
	b := d.bridge.Load()
	if !b.Running() {
		return nil
	}
	if b.Port() != d.browser.LastPort() {
		b.Stop()
		return nil
	}
	return b
}

// StopBridge stops the bridge, and reports whether it was running.
func (d *Desk) StopBridge() bool {
	b := d.bridge.Swap(nil)
	if !b.Running() {
		return false
	}
	b.Stop()
	return true
}

// interruptBridge is for a person who takes control, since the bridge's tools can click and type.
func (d *Desk) interruptBridge() {
	if b := d.bridge.Load(); b != nil {
		b.Interrupt()
	}
}
