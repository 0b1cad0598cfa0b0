package screen

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/surface/elements"
	"computer-mcp/internal/guest/system/files"
)

const (
	maxActions = 24
	maxTyped   = 10_000
	maxWaitMS  = 5000
)

// step is a checked action.
type step struct {
	run   func(context.Context, *batch) error
	extra int // how many more actions it counts as
	typed int // characters
	// sends is whether it gives the application input, and grace how long its result may take to begin.
	sends bool
	grace time.Duration
	// blind is whether it is pointer, key or scroll input, which is futile to repeat if nothing changes.
	blind bool
}

// planner checks actions against a screen.
type planner struct {
	*Screen
	place files.Place
}

var kinds = map[string]func(planner, api.Action) (step, error){
	"click": planner.click, "move": planner.move, "down": planner.button, "up": planner.button, "drag": planner.drag,
	"scroll": planner.scroll, "type": planner.typeText, "key": planner.key, "wait": planner.wait,
	"focus": planner.focus, "set_clipboard": planner.setClipboard, "select": planner.choose, "wait_for": planner.waitFor,
}

// Act checks a whole batch, runs it, and observes the result.
func (s *Screen) Act(ctx context.Context, request api.Act, place files.Place) (api.Reply, error) {
	steps, err := planner{s, place}.plan(request)
	if err != nil {
		return api.Reply{}, fmt.Errorf("%w. No action ran", err)
	}
	var signature []byte
	if !slices.ContainsFunc(steps, func(s step) bool { return s.sends && !s.blind }) && slices.ContainsFunc(steps, func(s step) bool { return s.blind }) {
		signature, _ = json.Marshal(request.Actions)
	}
	var before *elements.View
	work := func(ctx context.Context, b *batch) error {
		if err := b.checkRepeat(string(signature)); err != nil {
			return err
		}
		// Starting from what the agent was last told takes in what has changed between calls.
		if before = s.told.Load(); !request.Elements {
			s.told.Store(nil)
		} else if before == nil {
			view, _, _ := s.look(ctx, s.front(ctx))
			before = &view
		}
		return b.runAll(ctx, steps)
	}
	reply, err := s.perform(ctx, place, work, func(b *batch, ctx context.Context) (api.Reply, error) {
		reply, err := b.result(ctx, request, before)
		if err != nil {
			return reply, fmt.Errorf("all %d actions ran, but the result could not be observed: %w", len(steps), err)
		}
		reply.Typed = b.typed
		return reply, nil
	})
	reply.Text = slices.Insert(reply.Text, 0, fmt.Sprintf("Ran %d actions.", len(steps)))
	return reply, err
}

func (p planner) plan(request api.Act) ([]step, error) {
	if _, err := number("settle_ms", request.SettleMS, 0, 0, maxWaitMS); err != nil {
		return nil, err
	}
	if len(request.Actions) == 0 {
		return nil, errors.New("actions is empty; give at least one, or use computer_observe to look")
	}
	var steps []step
	count, typed := len(request.Actions), 0
	for i, action := range request.Actions[:min(count, maxActions)] {
		plan, ok := kinds[action.Kind]
		if !ok {
			return nil, fmt.Errorf("actions[%d]: unknown kind %.40q; use %s", i, action.Kind, strings.Join(slices.Sorted(maps.Keys(kinds)), ", "))
		}
		step, err := plan(p, action)
		if err != nil {
			return nil, fmt.Errorf("actions[%d] (%s): %w", i, action.Kind, err)
		}
		steps, count, typed = append(steps, step), count+step.extra, typed+step.typed
	}
	if count > maxActions {
		return nil, fmt.Errorf("the batch counts as %d actions (a double click is two) and the most is %d; split it", count, maxActions)
	}
	if typed > maxTyped {
		return nil, fmt.Errorf("the batch types %d characters and the most is 10,000; use set_clipboard and paste, or write_file", typed)
	}
	return steps, nil
}

func (b *batch) runAll(ctx context.Context, steps []step) error {
	for i, step := range steps {
		b.step = i
		err := context.Cause(ctx)
		if err == nil {
			err = step.run(ctx, b)
		}
		if err == nil && step.sends {
			err = b.devices.Delivered(ctx)
			b.expect(step.grace)
			b.notePointer()
			if i+1 < len(steps) {
				b.letPageReact(ctx)
			}
		}
		if err != nil {
			return fmt.Errorf("ran %d of %d actions, then actions[%d] failed: %w", i, len(steps), i, err)
		}
	}
	return nil
}

// letPageReact keeps the next action from overtaking this one. Chromium passes input to the page first,
// and moves the focus, or acts on a shortcut such as ctrl+l, only when the page has answered.
func (b *batch) letPageReact(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if inPage, _ := b.caughtUp(ctx); !inPage {
		_ = input.Pause(ctx, 15*time.Millisecond)
	}
}

func (b *batch) result(ctx context.Context, request api.Act, before *elements.View) (reply api.Reply, err error) {
	switch {
	case request.SettleMS != nil:
		err = input.Pause(ctx, time.Duration(*request.SettleMS)*time.Millisecond)
	case request.Observe || request.Elements:
		err = b.settle(ctx)
	default:
		b.letPageReact(ctx)
	}
	if err != nil {
		return reply, err
	}
	var blocks []string
	if request.Elements {
		blocks = []string{b.changes(ctx, before)}
	}
	if request.Observe {
		reply, err = b.observe(ctx, false, b.notes)
	} else if !request.Elements {
		b.notes = append(b.notes, b.remarks(b.front(ctx))...)
	}
	if !request.Observe && len(b.notes) > 0 {
		blocks = append(blocks, strings.Join(b.notes, " "))
	}
	reply.Text = append(blocks, reply.Text...)
	return reply, err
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
