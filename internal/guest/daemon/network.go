package daemon

import (
	"context"
	"fmt"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/reply"
	"computer-mcp/internal/guest/viewer"
)

func sharePort(ctx context.Context, c *call, in api.SharePort) (reply.Reply, error) {
	if browser.IsDevToolsPort(in.Port) {
		return reply.Reply{}, fmt.Errorf("port %d is kept for a browser's DevTools, which would give away its logins; serve on another", in.Port)
	}
	return reply.Shared(in), c.State.network.Share(ctx, in.Port)
}

// Network describes the restriction, if there is one.
func (d *daemon) Network() viewer.Network {
	rules, refused := d.network.Status()
	return viewer.Network{Rules: rules, Refused: refused}
}
