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
	Actions  []action `arg:"actions,required" help:"1 to 24; a double click counts twice."`
	Observe  *bool    `arg:"observe" help:"Return a screenshot. Default true."`
	Elements bool     `arg:"elements" help:"Return the elements and text that appeared (+), changed (~) or went (-)."`
	SettleMS *int     `arg:"settle_ms" help:"Wait exactly this, 0 to 5000. Normally omit it."`
}

// action converts to api.Action, so the two have the same fields in the same order.
type action struct {
	Kind        string   `arg:"kind,required" alias:"type,action" enum:"click,move,down,up,drag,type,key,scroll,wait,focus,set_clipboard,select,wait_for"`
	X           *int     `arg:"x"`
	Y           *int     `arg:"y"`
	ToX         *int     `arg:"to_x"`
	ToY         *int     `arg:"to_y"`
	Button      string   `arg:"button" enum:"left,right,middle"`
	Double      bool     `arg:"double"`
	Count       *int     `arg:"count" help:"Clicks, 1 to 3."`
	Modifiers   []string `arg:"modifiers" help:"ctrl, alt, shift, super."`
	Text        string   `arg:"text"`
	Key         string   `arg:"key" help:"Such as a, Enter, ArrowDown, F5, ctrl+s."`
	MS          *int     `arg:"ms" help:"wait: up to 5000. key: how long to hold it. wait_for: default 10000, up to 45000."`
	Direction   string   `arg:"direction" enum:"up,down,left,right"`
	Amount      *int     `arg:"amount" help:"Wheel notches, 1 to 20. Default 3."`
	Application string   `arg:"application" help:"Its name, or part of a window's or tab's title."`
	URI         string   `arg:"uri"`
	Ref         string   `arg:"ref"`
	ToRef       string   `arg:"to_ref"`
	Clear       bool     `arg:"clear" help:"Empty the field first."`
	Gone        bool     `arg:"gone"`
	Target      string   `arg:"target"`
	ToTarget    string   `arg:"to_target"`
}

var computerAct = tool[actInput]{
	name:  "computer_act",
	title: "Use the mouse and keyboard",
	description: `Runs mouse and keyboard actions in order. Each waits for the one before, page loads included, and is checked; a line such as "actions[2]: …" tells what else happened. On the web and in dialogs, pass elements: true and observe: false.

A PLACE is one of:
- target: a name as listings write it: Save, button "Save", link "Edit" in "Oslo" (text in its row), or cell "B2". The whole name, in any case; * is any text. It is looked up when its turn comes, so one batch can go through menus, dialogs and pages that you have not seen yet. No match, or several, stops the batch and lists the nearest, so a likely name is safe to try.
- ref: from a listing, such as e12.
- x, y: pixels of the screenshot.
Targets and refs are scrolled to, and never hit something else.

Kinds (? is optional):
- click: PLACE, button?, double?, count?, modifiers?
- type: text, target or ref?, clear? (adds to that field, or the focused one; \n and \t press Enter and Tab; also sets a date, as 2027-03-04, or a slider)
- select: target or ref, text (opens a drop-down and chooses that option; modifier ctrl adds it)
- key: key
- wait_for: text, gone?, ms? (in the window or a title; a timeout stops the batch)
- scroll: direction, amount?, PLACE?
- drag: PLACE, and to_target, to_ref or to_x, to_y
- move: PLACE
- down, up: PLACE?, button?
- wait: ms?
- focus: application, uri? (raises or launches it; browser with a uri opens that page)
- set_clipboard: text

Example: [{"kind":"click","target":"New user"},{"kind":"type","target":"Name","text":"Ann"},{"kind":"select","target":"Role","text":"Admin"},{"kind":"click","target":"button \"Save\""}]`,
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
