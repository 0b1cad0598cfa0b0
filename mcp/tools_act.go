package mcp

import (
	"context"
	"time"
	"unicode/utf8"

	"computer-mcp/internal/api"
)

type actInput struct {
	inSession
	Actions  []action `arg:"actions,required" help:"1 to 24 actions; a double click counts twice."`
	Observe  *bool    `arg:"observe" help:"Return a screenshot afterwards. Default true."`
	SettleMS *int     `arg:"settle_ms" help:"Take the screenshot after exactly this wait, 0 to 5000. Normally omit it."`
}

// action converts to api.Action, so the two have the same fields in the same order.
type action struct {
	Kind        string   `arg:"kind,required" alias:"type,action" enum:"click,move,down,up,drag,type,key,scroll,wait,focus,set_clipboard"`
	X           *int     `arg:"x" help:"Pixels from the screenshot's left edge."`
	Y           *int     `arg:"y" help:"Pixels from its top edge."`
	ToX         *int     `arg:"to_x"`
	ToY         *int     `arg:"to_y"`
	Button      string   `arg:"button" enum:"left,right,middle" help:"Default left."`
	Double      bool     `arg:"double"`
	Count       *int     `arg:"count" help:"Clicks, 1 to 3."`
	Modifiers   []string `arg:"modifiers" help:"Held meanwhile: ctrl, alt, shift, super."`
	Text        string   `arg:"text" help:"Any Unicode; up to 10,000 typed characters a batch."`
	Key         string   `arg:"key" help:"A character, name or shortcut: a, Enter, ArrowDown, F5, ctrl+s."`
	MS          *int     `arg:"ms" help:"Milliseconds, up to 5000. wait: default 350. key: how long to hold it."`
	Direction   string   `arg:"direction" enum:"up,down,left,right"`
	Amount      *int     `arg:"amount" help:"Wheel notches, 1 to 20. Default 3."`
	Application string   `arg:"application" help:"An application's name or part of a window's title."`
	URI         string   `arg:"uri" help:"An address or file for it to open."`
}

var computerAct = tool[actInput]{
	name:  "computer_act",
	title: "Use the mouse and keyboard",
	description: `Runs mouse and keyboard actions in order, waits up to 3 s for the screen to settle and pages to load, and returns a screenshot. Coordinates are pixels of the full screenshot. Batch only steps whose outcome you can predict, such as [{"kind":"click","x":400,"y":300},{"kind":"type","text":"hello\n"}]. If one action is invalid, none runs.

Kinds and their fields (? is optional):
- click: x, y, button?, double?, count?, modifiers?
- move: x, y
- down, up: x?, y?, button? (press or release a mouse button)
- drag: x, y, to_x, to_y
- type: text (goes to the focused field; a newline presses Enter)
- key: key, modifiers?, ms?
- scroll: direction, amount?, x?, y?
- wait: ms?
- focus: application, uri? (raises its window, else launches it)
- set_clipboard: text`,
	effects: effects{destructive: true, openWorld: true},
	limit:   actLimit,
	run: func(ctx context.Context, s *server, in actInput) (api.Reply, error) {
		request := api.Act{Observe: in.Observe == nil || *in.Observe, SettleMS: in.SettleMS}
		for _, a := range in.Actions {
			request.Actions = append(request.Actions, api.Action(a))
		}
		return api.Call(ctx, s.daemon, api.OpAct, in.Session, request)
	},
}

// actLimit adds the time that a batch asks to spend on waiting and typing.
func actLimit(_ *server, in actInput) time.Duration {
	const (
		perCharacter = 20 * time.Millisecond // in a window that cannot acknowledge keys
		ceiling      = 10 * time.Minute
	)
	limit := callLimit
	for _, a := range in.Actions {
		if a.MS != nil {
			limit += time.Duration(max(*a.MS, 0)) * time.Millisecond
		}
		if a.Kind == "type" {
			limit += time.Duration(utf8.RuneCountInString(a.Text)) * perCharacter
		}
		limit = min(limit, ceiling)
	}
	return limit
}
