package mcp

import (
	"context"
	"fmt"

	"computer-mcp/internal/api"
)

type observeInput struct {
	inSession
	Force  bool    `arg:"force" help:"Send an image even if nothing changed."`
	Region *region `arg:"region" help:"Only this part, enlarged. Actions keep the coordinates of the full screenshot."`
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
	description: "Returns a screenshot, for what text cannot give: a canvas, a picture, how something looks. " +
		"If nothing changed since your last one, it says so and sends no image.",
	effects: effects{readOnly: true, idempotent: true},
	run: func(ctx context.Context, s *server, in observeInput) (api.Reply, error) {
		return api.Call(ctx, s.daemon, api.OpObserve, in.Session, api.Observe{Force: in.Force, Region: (*api.Region)(in.Region)})
	},
}

// showInput is what the tools that open something take to say what their reply holds.
type showInput struct {
	Observe  *bool `arg:"observe" help:"Return a screenshot. Default true."`
	Elements bool  `arg:"elements" help:"Return its controls and text."`
}

func (in showInput) show() api.Show {
	return api.Show{NoScreenshot: in.Observe != nil && !*in.Observe, Elements: in.Elements}
}

// requireOpenOptions fails if a request has options that the daemon would ignore.
func (s *server) requireOpenOptions(ctx context.Context, used bool) error {
	if !used {
		return nil
	}
	return s.daemon.Require(ctx, api.FeatureOpenOptions)
}

type openInput struct {
	inSession
	Path     string `arg:"path,required" help:"An http or https address, or a file's path in the computer."`
	Tab      string `arg:"tab" enum:"new,current" help:"Default new."`
	Viewport string `arg:"viewport" help:"CSS size, such as 390x844; touch below 600 wide."`
	Dark     bool   `arg:"dark" help:"Prefer the dark scheme."`
	showInput
}

var openPath = tool[openInput]{
	name:  "open_path",
	title: "Open an address or file",
	description: "Shows a web address or a file, and replies once it has loaded. Pass elements: true and observe: false for its " +
		"controls and text in place of a screenshot. Addresses and HTML, PDF, image and text files open in Chromium; others in their own application.",
	effects: effects{openWorld: true},
	run: func(ctx context.Context, s *server, in openInput) (api.Reply, error) {
		if in.Tab != "" && in.Tab != "new" && in.Tab != "current" {
			return api.Reply{}, fmt.Errorf("tab is %.40q and must be new or current", in.Tab)
		}
		request := api.OpenPath{Show: in.show(), Path: in.Path, CurrentTab: in.Tab == "current", Viewport: in.Viewport, Dark: in.Dark}
		if err := s.requireOpenOptions(ctx, request != api.OpenPath{Path: in.Path}); err != nil {
			return api.Reply{}, err
		}
		return api.Call(ctx, s.daemon, api.OpOpenPath, in.Session, request)
	},
}

type launchInput struct {
	inSession
	Application string `arg:"application,required" help:"browser, terminal, an installed application's name, or a command on PATH (no arguments)."`
	URI         string `arg:"uri" help:"An address or file for it to open."`
	showInput
}

var launchApp = tool[launchInput]{
	name:  "launch_app",
	title: "Launch an application",
	description: "Starts a graphical application. If it has a window already and no uri is given, " +
		"raises that instead. An unknown name lists what is installed.",
	effects: effects{openWorld: true},
	run: func(ctx context.Context, s *server, in launchInput) (api.Reply, error) {
		if err := s.requireOpenOptions(ctx, in.show() != api.Show{}); err != nil {
			return api.Reply{}, err
		}
		return api.Call(ctx, s.daemon, api.OpLaunchApp, in.Session, api.LaunchApp{Show: in.show(), Application: in.Application, URI: in.URI})
	},
}
