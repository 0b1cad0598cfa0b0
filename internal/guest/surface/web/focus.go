package web

import (
	"context"
	_ "embed"
	"sync/atomic"

	"github.com/sourcegraph/conc"

	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/surface"
)

//go:embed focus.js
var focusScript string

var fieldKinds = map[string]surface.FieldKind{
	"line": surface.OneLineField, "lines": surface.ManyLinesField, "terminal": surface.TerminalField,
}

type focusAnswer struct{ Kind, Autocomplete string }

func (a *focusAnswer) field() surface.Field {
	return surface.Field{Kind: fieldKinds[a.Kind], Private: isPrivate(a.Autocomplete)}
}

func askFocus(ctx context.Context, frame *browser.Frame) (answer *focusAnswer, err error) {
	err = frame.Evaluate(ctx, "("+focusScript+")()", &answer)
	return answer, err
}

// Focus takes a page that cannot run, or does not have the keyboard, to have left it to the browser's own controls.
func (s *tabSurface) Focus(ctx context.Context) (surface.Field, error) {
	top, err := s.tab.Frames()
	var answer *focusAnswer
	if err == nil {
		answer, err = askFocus(ctx, top)
	}
	if err == nil && answer == nil {
		answer = focusBelow(ctx, top)
	}
	if answer == nil {
		return surface.Field{}, context.Cause(ctx)
	}
	return answer.field(), nil
}

// focusBelow asks all frames at once, so that one which hangs does not hide another.
func focusBelow(ctx context.Context, top *browser.Frame) *focusAnswer {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var found atomic.Pointer[focusAnswer]
	var asking conc.WaitGroup
	for _, frame := range framesBelow(top) {
		asking.Go(func() {
			if answer, _ := askFocus(ctx, frame); answer != nil && answer.Kind != "outside" {
				found.Store(answer)
				cancel()
			}
		})
	}
	asking.Wait()
	return found.Load()
}
