package mcp

import (
	"context"

	"computer-mcp/internal/api"
	"computer-mcp/internal/screentools"
)

type observeInput struct {
	inSession
	screentools.Observe
}

var computerObserve = tool[observeInput]{
	name:  "computer_observe",
	title: "Take a screenshot",
	description: "Returns a screenshot, for what text cannot give: a canvas, a picture, how something looks. " +
		"If nothing changed since your last one, it says so and sends no image.",
	effects: effects{readOnly: true, idempotent: true, openWorld: true},
	run: func(ctx context.Context, s *server, in observeInput) (api.Reply, error) {
		return in.Call(ctx, s.daemon, in.Session)
	},
}

type openInput struct {
	inSession
	screentools.OpenPath
}

var openPath = tool[openInput]{
	name:  "open_path",
	title: "Open an address or file",
	description: "Shows a web address or a file, and replies once it has loaded. Pass elements: true and observe: false for its " +
		"controls and text in place of a screenshot. Addresses and HTML, PDF, image and text files open in Chromium; others in their own application.",
	effects: effects{openWorld: true},
	run: func(ctx context.Context, s *server, in openInput) (api.Reply, error) {
		return in.Call(ctx, s.daemon, in.Session)
	},
}

type launchInput struct {
	inSession
	screentools.LaunchApp
}

var launchApp = tool[launchInput]{
	name:  "launch_app",
	title: "Launch an application",
	description: "Starts a graphical application. If it has a window already and no uri is given, " +
		"raises that instead. An unknown name lists what is installed.",
	effects: effects{openWorld: true},
	run: func(ctx context.Context, s *server, in launchInput) (api.Reply, error) {
		return in.Call(ctx, s.daemon, in.Session)
	},
}
