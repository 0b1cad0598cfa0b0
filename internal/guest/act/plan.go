package act

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/system/files"
)

const (
	maxActions = 24
	maxTyped   = 10_000
	maxWaitMS  = 5000
)

// step is a checked action.
type step struct {
	run func(context.Context, *batch) error
	// resolve, if set, returns the step to run in its place, once its turn has come.
	resolve func(context.Context, *batch) (step, error)

	extra int // how many more actions it counts as
	typed int // characters
	// sends is whether it gives the application input, and grace how long its result may take to begin.
	sends bool
	grace time.Duration
	// blind is whether it is pointer, key or scroll input, which is futile to repeat if nothing changes.
	blind bool

	points  bool // it begins with the pointer
	fills   bool // it leaves what earlier actions entered as it is
	opens   bool // a window or a tab, if need be
	watches bool // for something that may show only briefly
}

// planner checks actions. It sends nothing.
type planner struct {
	screen *screen.Screen
	refs   *surface.Refs
	place  files.Place
	lend   Lender
}

var kinds = map[string]func(planner, api.Action) (step, error){
	"click":         planner.click,
	"move":          planner.move,
	"down":          planner.button,
	"up":            planner.button,
	"drag":          planner.drag,
	"scroll":        planner.scroll,
	"type":          planner.typeText,
	"key":           planner.key,
	"select":        planner.choose,
	"set_clipboard": planner.setClipboard,
	"focus":         planner.focus,
	"wait":          planner.wait,
	"wait_for":      planner.waitFor,
}

// plan returns a step for each action, or an *Invalid.
func (p planner) plan(request api.Act) ([]step, error) {
	if _, err := number("settle_ms", request.SettleMS, 0, 0, maxWaitMS); err != nil {
		return nil, &Invalid{Index: -1, Cause: err}
	}
	var steps []step
	for i, action := range request.Actions[:min(len(request.Actions), maxActions)] {
		planKind, ok := kinds[action.Kind]
		if p.namesPlace(action) {
			planKind = planner.bring
		}
		if action.Secret != "" {
			planKind = planner.typeSecret
		}
		if !ok {
			known := strings.Join(slices.Sorted(maps.Keys(kinds)), ", ")
			return nil, &Invalid{Index: i, Cause: fmt.Errorf("unknown kind %.40q; use %s", action.Kind, known)}
		}
		s, err := p.planAction(action, planKind)
		if err != nil {
			return nil, &Invalid{Index: i, Kind: action.Kind, Cause: err}
		}
		steps = append(steps, s)
	}
	if err := checkSize(len(request.Actions), steps); err != nil {
		return nil, &Invalid{Index: -1, Cause: err}
	}
	return steps, nil
}

func (p planner) planAction(a api.Action, planKind func(planner, api.Action) (step, error)) (step, error) {
	if a.Ref == standIn || a.ToRef == standIn {
		_, unknown := p.refs.Find(standIn)
		return step{}, unknown
	}
	if a.Target != "" || a.ToTarget != "" {
		return p.planTargets(a, planKind)
	}
	return planKind(p, a)
}

func checkSize(count int, steps []step) error {
	typed := 0
	for _, s := range steps {
		count += s.extra
		typed += s.typed
	}
	switch {
	case count == 0:
		return errors.New("actions is empty; give at least one, or use computer_observe to look")
	case count > maxActions:
		return fmt.Errorf("the batch counts as %d actions (a double click is two) and the most is %d; split it", count, maxActions)
	case typed > maxTyped:
		return fmt.Errorf("the batch types %d characters and the most is 10,000; use set_clipboard and paste, or write_file", typed)
	}
	return nil
}

// number applies a default and a range to an optional field.
func number(field string, value *int, fallback, least, most int) (int, error) {
	if value == nil {
		return fallback, nil
	}
	if *value < least || *value > most {
		return 0, fmt.Errorf("%s is %d and must be %d to %d", field, *value, least, most)
	}
	return *value, nil
}

// milliseconds applies a default and a most to an action's ms.
func milliseconds(a api.Action, fallback, most int) (time.Duration, error) {
	ms, err := number("ms", a.MS, fallback, 0, most)
	return time.Duration(ms) * time.Millisecond, err
}
