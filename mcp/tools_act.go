package mcp

import (
	"context"
	"slices"
	"time"
	"unicode/utf8"

	"computer-mcp/internal/api"
)

type actInput struct {
	inSession
	Actions  []action `arg:"actions,required" help:"1 to 24 actions; a double click counts twice."`
	Observe  *bool    `arg:"observe" help:"Return a screenshot afterwards. Default true."`
	Elements bool     `arg:"elements" help:"Also return the elements and text that appeared, changed or went. With observe: false, no image is needed."`
	SettleMS *int     `arg:"settle_ms" help:"Take the screenshot after exactly this wait, 0 to 5000. Normally omit it."`
}

// action converts to api.Action, so the two have the same fields in the same order.
type action struct {
	Kind        string   `arg:"kind,required" alias:"type,action" enum:"click,move,down,up,drag,type,key,scroll,wait,focus,set_clipboard,select,wait_for"`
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
	MS          *int     `arg:"ms" help:"Milliseconds. wait: default 350, up to 5000. key: how long to hold it. wait_for: default 10000, up to 45000."`
	Direction   string   `arg:"direction" enum:"up,down,left,right"`
	Amount      *int     `arg:"amount" help:"Wheel notches, 1 to 20. Default 3."`
	Application string   `arg:"application" help:"An application's name or part of a window's or tab's title."`
	URI         string   `arg:"uri" help:"An address or file for it to open."`
	Ref         string   `arg:"ref" help:"An element from computer_read, such as e12, in place of x and y."`
	ToRef       string   `arg:"to_ref"`
	Clear       bool     `arg:"clear" help:"Empty the field first."`
	Gone        bool     `arg:"gone" help:"Wait for the text to go."`
	Target      string   `arg:"target"`
	ToTarget    string   `arg:"to_target"`
}

var computerAct = tool[actInput]{
	name:  "computer_act",
	title: "Use the mouse and keyboard",
	description: `Runs mouse and keyboard actions in order, waits up to 3 s for the screen to settle and pages to load, and returns a screenshot. Coordinates are pixels of the full screenshot. Wherever x, y go, a ref from computer_read can go instead, and is surer: it is scrolled to, and never hits something else. Batch only steps whose outcome you can predict, such as [{"kind":"click","x":400,"y":300},{"kind":"type","text":"hello\n"}]. If one action is invalid, none runs. Each waits for the one before and is checked; a line such as "actions[2]: …" tells what else happened.

Kinds and their fields (? is optional):
- click: x, y, button?, double?, count?, modifiers?
- move: x, y
- down, up: x?, y?, button? (press or release a mouse button)
- drag: x, y, to_x, to_y (or to_ref)
- type: text, ref?, clear? (adds to that field, or the focused one; newline and tab press Enter and Tab; with ref it also sets a page's date, as 2027-03-04, or slider)
- select: ref, text, modifiers? (chooses that option of a drop-down or list; ctrl adds it)
- key: key, modifiers?, ms?
- scroll: direction, amount?, x?, y?
- wait: ms?
- wait_for: text, gone?, ms? (until it is in the active window or a title; a timeout stops the batch)
- focus: application, uri? (raises its window, else launches it)
- set_clipboard: text`,
	effects: effects{destructive: true, openWorld: true},
	limit:   actLimit,
	run: func(ctx context.Context, s *server, in actInput) (api.Reply, error) {
		request := api.Act{Observe: in.Observe == nil || *in.Observe, SettleMS: in.SettleMS, Elements: in.Elements}
		if in.Elements || slices.ContainsFunc(in.Actions, action.needsElements) {
			// An older daemon would ignore these fields and act in the wrong place.
			if err := s.daemon.Require(ctx, string(api.OpRead)); err != nil {
				return api.Reply{}, err
			}
		}
		if slices.ContainsFunc(in.Actions, action.hasTarget) {
			if err := s.daemon.Require(ctx, api.FeatureTargets); err != nil {
				return api.Reply{}, err
			}
		}
		for _, a := range in.Actions {
			request.Actions = append(request.Actions, api.Action(a))
		}
		return api.Call(ctx, s.daemon, api.OpAct, in.Session, request)
	},
}

func (a action) needsElements() bool {
	return a.Ref != "" || a.ToRef != "" || a.Clear || a.Kind == "select" || a.Kind == "wait_for"
}

func (a action) hasTarget() bool { return a.Target != "" || a.ToTarget != "" }

// actLimit adds the time that a batch asks to spend on waiting and typing.
func actLimit(_ *server, in actInput) time.Duration {
	const (
		perCharacter = 20 * time.Millisecond // in a window that cannot acknowledge keys
		perAction    = 4 * time.Second       // for the one before it to run its course
		perTarget    = 3 * time.Second       // for it to appear
		ceiling      = 10 * time.Minute
	)
	limit := callLimit
	for i, a := range in.Actions {
		if i > 0 {
			limit += perAction
		}
		if a.MS != nil {
			limit += time.Duration(max(*a.MS, 0)) * time.Millisecond
		} else if a.Kind == "wait_for" {
			limit += 10 * time.Second
		}
		if a.hasTarget() {
			limit += perTarget
		}
		if a.Kind == "type" {
			limit += time.Duration(utf8.RuneCountInString(a.Text)) * perCharacter
		}
		limit = min(limit, ceiling)
	}
	return limit
}
