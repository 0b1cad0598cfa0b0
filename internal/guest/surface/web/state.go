package web

import (
	"context"

	"computer-mcp/internal/guest/surface"
)

type stateAnswer struct {
	Gone, Hidden, Expanded, Focused bool
	Checked, Selected, Value        string
	Options                         []string
}

func (t *target) state(ctx context.Context, args ...any) (answer stateAnswer, err error) {
	err = t.with(ctx, func(ctx context.Context, object string) error {
		return t.frame.Apply(ctx, object, string(stateScript), &answer, args...)
	})
	if err == nil && answer.Gone {
		err = surface.ErrGone
	}
	return answer, err
}

func (t *target) State(ctx context.Context) (surface.State, error) {
	answer, err := t.state(ctx)
	state := surface.State{Value: answer.Value, Hidden: answer.Hidden, Selectable: answer.Selected != ""}
	state.States = axStates[[2]string{"checked", answer.Checked}] | axStates[[2]string{"selected", answer.Selected}]
	if answer.Expanded {
		state.States |= surface.Expanded
	}
	if answer.Focused {
		state.States |= surface.Focused
	}
	return state, err
}

// Set knows a slider of the browser's own.
func (t *target) Set(ctx context.Context, value float64) (bool, error) {
	if !t.isRange {
		return false, nil
	}
	_, err := t.state(ctx, value)
	return true, err
}

// DropDown knows a select that opens a list of the browser's own.
func (t *target) DropDown(ctx context.Context) (*surface.DropDown, error) {
	if !t.isSelect {
		return nil, nil
	}
	answer, err := t.state(ctx)
	if err != nil || answer.Options == nil {
		return nil, err
	}
	return &surface.DropDown{Open: answer.Expanded, Options: answer.Options}, nil
}
