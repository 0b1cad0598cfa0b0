package screentools

import (
	"context"
	"fmt"

	"computer-mcp/internal/api"
)

// showInput is what the tools that open something take to say what their reply holds.
type showInput struct {
	Observe  *bool `arg:"observe" help:"Return a screenshot. Default true."`
	Elements bool  `arg:"elements" help:"Return its controls and text."`
}

func (in showInput) show(daemon *api.Client) api.Show {
	return api.Show{NoScreenshot: !pictured(in.Observe, daemon), Elements: in.Elements}
}

// requireOpenOptions fails if a request has options that the daemon would ignore.
func requireOpenOptions(ctx context.Context, daemon *api.Client, used bool) error {
	if !used {
		return nil
	}
	return daemon.Require(ctx, api.FeatureOpenOptions)
}

// OpenPath is the arguments of open_path.
type OpenPath struct {
	Path     string `arg:"path,required" help:"An http or https address, or a file's path in the computer."`
	Tab      string `arg:"tab" enum:"new,current" help:"Default new."`
	Viewport string `arg:"viewport" help:"CSS size, such as 390x844; touch below 600 wide."`
	Dark     bool   `arg:"dark" help:"Prefer the dark scheme."`
	showInput
}

// Call opens the address or file.
func (in OpenPath) Call(ctx context.Context, daemon *api.Client, session string) (api.Reply, error) {
	if in.Tab != "" && in.Tab != "new" && in.Tab != "current" {
		return api.Reply{}, fmt.Errorf("tab is %.40q and must be new or current", in.Tab)
	}
	request := api.OpenPath{Show: in.show(daemon), Path: in.Path, CurrentTab: in.Tab == "current", Viewport: in.Viewport, Dark: in.Dark}
	if err := requireOpenOptions(ctx, daemon, request != api.OpenPath{Path: in.Path}); err != nil {
		return api.Reply{}, err
	}
	return api.Call(ctx, daemon, api.OpOpenPath, session, request)
}

// LaunchApp is the arguments of launch_app.
type LaunchApp struct {
	Application string `arg:"application,required" help:"browser, terminal, an installed application's name, or a command on PATH (no arguments)."`
	URI         string `arg:"uri" help:"An address or file for it to open."`
	showInput
}

// Call starts or raises the application.
func (in LaunchApp) Call(ctx context.Context, daemon *api.Client, session string) (api.Reply, error) {
	if err := requireOpenOptions(ctx, daemon, in.show(daemon) != api.Show{}); err != nil {
		return api.Reply{}, err
	}
	return api.Call(ctx, daemon, api.OpLaunchApp, session, api.LaunchApp{Show: in.show(daemon), Application: in.Application, URI: in.URI})
}
