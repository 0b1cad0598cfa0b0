package daemon

import (
	"context"
	"encoding/json"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen"
)

func (d *daemon) openBrowser(ctx context.Context, r *api.Request[api.OpenBrowser]) (api.None, error) {
	if s := d.Screen(r.Body.Screen); s != nil {
		return api.None{}, s.Browse(ctx, r.Body.URLs)
	}
	return api.None{}, d.inSession(ctx, r.Session, func(ctx context.Context, c *call) error {
		s, err := d.ensureScreen(c)
		if err != nil {
			return err
		}
		return s.Browse(ctx, r.Body.URLs)
	})
}

func (d *daemon) devTools(ctx context.Context, r *api.Request[api.DevTools]) (result json.RawMessage, err error) {
	err = d.inSession(ctx, r.Session, func(ctx context.Context, c *call) error {
		s := c.State.screen.Load()
		if s == nil {
			return screen.ErrNoBridge
		}
		result, err = s.DevTools(ctx, r.Body)
		return err
	})
	return result, err
}

func stopDevTools(_ context.Context, c *call, _ api.None) (api.Reply, error) {
	if s := c.State.screen.Load(); s != nil && s.StopDevTools() {
		return api.TextReply("The DevTools bridge is stopped. The browser's pages stay open."), nil
	}
	return api.TextReply("The DevTools bridge was not running."), nil
}
