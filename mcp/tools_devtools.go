package mcp

import (
	"context"

	"computer-mcp/internal/api"
)

var startDevTools = tool[inSession]{
	name:  "start_chrome_devtools",
	title: "Attach DevTools",
	description: "For debugging web pages: attaches chrome-devtools-mcp to the screen's browser, and replies with shell commands " +
		"for console messages, network requests, scripts and performance traces. Not needed for ordinary browsing.",
	effects: effects{idempotent: true},
	run: func(ctx context.Context, s *server, in inSession) (api.Reply, error) {
		return api.Call(ctx, s.daemon, api.OpStartDevTools, in.Session, api.None{})
	},
}

var stopDevTools = tool[inSession]{
	name:        "stop_chrome_devtools",
	title:       "Detach DevTools",
	description: "Stops what start_chrome_devtools started. Pages stay open.",
	effects:     effects{idempotent: true},
	run: func(ctx context.Context, s *server, in inSession) (api.Reply, error) {
		return api.Call(ctx, s.daemon, api.OpStopDevTools, in.Session, api.None{})
	},
}
