package main

import (
	"context"
	"fmt"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/backend"
)

// daemonLimit covers a computer that has only just started, and a slow ssh login.
const daemonLimit = 20 * time.Second

// askDaemon returns the running computer's own account of itself.
func askDaemon(ctx context.Context, computer *backend.Computer) (api.Status, error) {
	ctx, cancel := context.WithTimeout(ctx, daemonLimit)
	defer cancel()
	daemon := api.NewClient(computer.Dial)
	defer daemon.Close()
	return api.Call(ctx, daemon, api.OpStatus, "", api.None{})
}

// sessionLines quotes the titles, which agents write, so that they cannot control the terminal.
func sessionLines(sessions []api.SessionInfo) []string {
	lines := make([]string, len(sessions))
	for i, s := range sessions {
		lines[i] = fmt.Sprintf("%q, since %s", s.Title, s.Started.Local().Format("Jan 2 15:04"))
		if s.Screen > 0 {
			lines[i] += fmt.Sprintf(", screen %d", s.Screen)
		}
	}
	return lines
}
