package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/daemon/desk"
	"computer-mcp/internal/guest/reply"
	"computer-mcp/internal/guest/screen"
)

var errNoBridge = errors.New("the DevTools bridge is not running for this session (it stops when unused); call start_chrome_devtools")

func (d *daemon) openBrowser(ctx context.Context, r *api.Request[api.OpenBrowser]) (api.None, error) {
	if open := d.deskIn(r.Body.Screen); open != nil {
		return api.None{}, open.Browse(ctx, r.Body.URLs)
	}
	return api.None{}, inSession(ctx, d, r, func(ctx context.Context, c *call) error {
		open, err := d.ensureDesk(c.task)
		if err != nil {
			return err
		}
		return open.Browse(ctx, r.Body.URLs)
	})
}

func startDevTools(ctx context.Context, c *call, d *desk.Desk, _ api.None) (reply.Reply, error) {
	port, err := d.StartBridge(ctx)
	return reply.DevToolsStarted(port, c.State.config.DevToolsIdle), err
}

func stopDevTools(_ context.Context, c *call, _ api.None) (reply.Reply, error) {
	open := c.State.desk.Load()
	return reply.DevToolsStopped(open != nil && open.StopBridge()), nil
}

func (d *daemon) devTools(ctx context.Context, r *api.Request[api.DevTools]) (result json.RawMessage, err error) {
	err = inSession(ctx, d, r, func(ctx context.Context, c *call) error {
		result, err = callBridge(ctx, c.State, r.Body)
		return err
	})
	return d.vault.HideInJSON(result), d.vault.HideInError(err)
}

// callBridge passes an MCP request to the bridge. Its tools can click and type, so it too waits for the user.
func callBridge(ctx context.Context, w *workspace, request api.DevTools) (json.RawMessage, error) {
	open := w.desk.Load()
	if open == nil {
		return nil, errNoBridge
	}
	bridge := open.Bridge()
	if bridge == nil {
		return nil, errNoBridge
	}
	paused := reply.Explain(screen.ErrUserHasControl)
	if controlled, _ := w.controlled(); controlled {
		return nil, paused
	}
	result, err := bridge.Request(ctx, request.Method, request.Params)
	if controlled, _ := w.controlled(); err != nil && controlled {
		return nil, fmt.Errorf("%w, because %w", err, paused)
	}
	return result, err
}
