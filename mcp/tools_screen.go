package mcp

import (
	"context"

	"computer-mcp/internal/api"
)

type observeInput struct {
	inSession
	Force  bool    `arg:"force" help:"Send an image even if nothing changed."`
	Region *region `arg:"region" help:"Return only this part, enlarged, to read small text. Coordinates for actions stay those of the full screenshot."`
}

type region struct {
	X      int `arg:"x,required"`
	Y      int `arg:"y,required"`
	Width  int `arg:"width,required"`
	Height int `arg:"height,required"`
}

var computerObserve = tool[observeInput]{
	name:  "computer_observe",
	title: "Take a screenshot",
	description: "Returns a screenshot of the session's screen, with its size, the cursor and the active window. " +
		"If nothing changed since your last screenshot, it says so and sends no image.",
	effects: effects{readOnly: true, idempotent: true},
	run: func(ctx context.Context, s *server, in observeInput) (api.Reply, error) {
		return api.Call(ctx, s.daemon, api.OpObserve, in.Session, api.Observe{Force: in.Force, Region: (*api.Region)(in.Region)})
	},
}

type openInput struct {
	inSession
	Path string `arg:"path,required" help:"An http or https address, or a file's path in the computer."`
}

var openPath = tool[openInput]{
	name:  "open_path",
	title: "Open an address or file",
	description: "Shows a web address or a file on the screen and returns a screenshot once it has loaded. Addresses and " +
		"HTML, PDF, image, text, JSON and XML files open in a new Chromium tab; other files in their own application.",
	effects: effects{openWorld: true},
	run: func(ctx context.Context, s *server, in openInput) (api.Reply, error) {
		return api.Call(ctx, s.daemon, api.OpOpenPath, in.Session, api.Path{Path: in.Path})
	},
}

type launchInput struct {
	inSession
	Application string `arg:"application,required" help:"browser, terminal, an installed application's name, or a command on PATH (no arguments)."`
	URI         string `arg:"uri" help:"An address or file for it to open."`
}

var launchApp = tool[launchInput]{
	name:  "launch_app",
	title: "Launch an application",
	description: "Starts a graphical application and returns a screenshot. If it has a window already and no uri is given, " +
		"raises that instead. An unknown name lists what is installed.",
	effects: effects{openWorld: true},
	run: func(ctx context.Context, s *server, in launchInput) (api.Reply, error) {
		return api.Call(ctx, s.daemon, api.OpLaunchApp, in.Session, api.LaunchApp{Application: in.Application, URI: in.URI})
	},
}
