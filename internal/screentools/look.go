package screentools

import (
	"context"

	"computer-mcp/internal/api"
)

// Observe is the arguments of computer_observe.
type Observe struct {
	Force  bool    `arg:"force" help:"Send an image even if nothing changed."`
	Region *region `arg:"region" help:"Only this part, enlarged. Actions keep the coordinates of the full screenshot."`
}

type region struct {
	X      int `arg:"x,required"`
	Y      int `arg:"y,required"`
	Width  int `arg:"width,required"`
	Height int `arg:"height,required"`
}

// Call takes the screenshot.
func (in Observe) Call(ctx context.Context, daemon *api.Client, session string) (api.Reply, error) {
	return api.Call(ctx, daemon, api.OpObserve, session, api.Observe{Force: in.Force, Region: (*api.Region)(in.Region)})
}

// Read is the arguments of computer_read.
type Read struct {
	What   string `arg:"what" enum:"elements,text,windows,console,clipboard" help:"Default elements."`
	Find   string `arg:"find" help:"Only what holds this text, from the whole page, with its row's controls."`
	All    bool   `arg:"all" help:"Also elements that are out of view or covered."`
	Offset int    `arg:"offset" help:"First line to return, to go on where a reply stopped."`
}

// Call reads the screen.
func (in Read) Call(ctx context.Context, daemon *api.Client, session string) (api.Reply, error) {
	return api.Call(ctx, daemon, api.OpRead, session, api.Read(in))
}
