package native

import (
	"context"
	"slices"
	"time"

	"github.com/sourcegraph/conc"

	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/system/proc"
)

// withFocus returns what has the focus and shows. It does not ask the application to search, which has
// LibreOffice go through every cell of a sheet.
func withFocus(ctx context.Context, above object) []object {
	children := above.children(ctx)
	found := make([][]object, len(children))
	var wg conc.WaitGroup
	for i, o := range children[:min(len(children), maxChildren)] {
		wg.Go(func() {
			state, _ := o.states(ctx)
			if state&showing != 0 && state&managesDescendants == 0 {
				found[i] = withFocus(ctx, o)
			}
			if state&showing != 0 && state&focused != 0 && found[i] == nil {
				found[i] = []object{o}
			}
		})
	}
	wg.Wait()
	return slices.Concat(found...)
}

// Focus knows a terminal that is not accessible, or is slow to answer, by its pseudo-terminal.
func (s *Surface) Focus(ctx context.Context) (surface.Field, error) {
	if field, known := s.accessibleFocus(ctx); known {
		return field, nil
	}
	if proc.HoldsTerminal(s.window.PID) {
		return surface.Field{Kind: surface.TerminalField}, nil
	}
	return surface.Field{}, nil
}

// accessibleFocus reports false unless the application names a terminal or something editable.
func (s *Surface) accessibleFocus(ctx context.Context) (field surface.Field, known bool) {
	root, err := s.application(ctx)
	if err != nil {
		return field, false
	}
	found := withFocus(ctx, root)
	if len(found) != 1 || ctx.Err() != nil {
		return field, false
	}
	o := found[0]
	state, _ := o.states(ctx)
	switch role := o.role(ctx); {
	case role == "terminal":
		return surface.Field{Kind: surface.TerminalField, Echo: o.latestText}, true
	case state&editable == 0:
		return field, false
	case role != "text" && role != "entry":
		return field, true
	case state&multiLine != 0:
		return surface.Field{Kind: surface.ManyLinesField}, true
	}
	return surface.Field{Kind: surface.OneLineField}, true
}

func (o object) latestText(ctx context.Context) string {
	const limit, characters = 300 * time.Millisecond, 4000
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return o.text(ctx, characters, true)
}
