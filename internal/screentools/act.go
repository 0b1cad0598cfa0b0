package screentools

import (
	"context"
	"slices"
	"time"
	"unicode/utf8"

	"computer-mcp/internal/api"
)

// Act is the arguments of computer_act.
type Act struct {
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
	Secret      string   `arg:"secret"`
}

// Secrets returns the names of those that the batch types, in order.
func (in Act) Secrets() (names []string) {
	for _, a := range in.Actions {
		if a.Secret != "" {
			names = append(names, a.Secret)
		}
	}
	return names
}

// Call runs a batch for a caller that has no secrets to give.
func (in Act) Call(ctx context.Context, daemon *api.Client, session string) (api.Reply, error) {
	return in.CallWith(ctx, daemon, session, "")
}

// CallWith runs the batch. The caller gives its secrets under the ticket.
func (in Act) CallWith(ctx context.Context, daemon *api.Client, session, ticket string) (api.Reply, error) {
	request := api.Act{Observe: pictured(in.Observe, daemon), SettleMS: in.SettleMS, Elements: in.Elements, Ticket: ticket}
	if in.Elements || slices.ContainsFunc(in.Actions, action.needsElements) {
		// An older daemon would ignore these fields and act in the wrong place.
		if err := daemon.Require(ctx, string(api.OpRead)); err != nil {
			return api.Reply{}, err
		}
	}
	if slices.ContainsFunc(in.Actions, action.hasTarget) {
		if err := daemon.Require(ctx, api.FeatureTargets); err != nil {
			return api.Reply{}, err
		}
	}
	for _, a := range in.Actions {
		request.Actions = append(request.Actions, api.Action(a))
	}
	return api.Call(ctx, daemon, api.OpAct, session, request)
}

func (a action) needsElements() bool {
	return a.Ref != "" || a.ToRef != "" || a.Clear || a.Kind == "select" || a.Kind == "wait_for"
}

func (a action) hasTarget() bool { return a.Target != "" || a.ToTarget != "" }

// Limit adds the time that a batch asks to spend on waiting and typing.
func (in Act) Limit() time.Duration {
	const (
		perCharacter = 20 * time.Millisecond // in a window that cannot acknowledge keys
		perAction    = 4 * time.Second       // for the one before it to run its course
		perTarget    = 3 * time.Second       // for it to appear
		perSecret    = 35 * time.Second      // for the next one-time code
		ceiling      = 10 * time.Minute
	)
	limit := api.CallLimit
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
		if a.Secret != "" {
			limit += perSecret
		}
		if a.Kind == "type" {
			limit += time.Duration(utf8.RuneCountInString(a.Text)) * perCharacter
		}
		limit = min(limit, ceiling)
	}
	return limit
}
