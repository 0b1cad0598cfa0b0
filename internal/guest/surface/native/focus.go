package native

import (
	"context"
	"slices"
	"sync"
	"time"

	"computer-mcp/internal/guest/surface/elements"
)

// withFocus returns what has the focus and shows. It does not ask the application to search, which has
// LibreOffice go through every cell of a sheet.
func withFocus(ctx context.Context, above object) []object {
	children := above.children(ctx)
	found := make([][]object, len(children))
	var wg sync.WaitGroup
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

// Focused returns the kind of field that has the keyboard. For a terminal, echo gives its latest text.
func (a *App) Focused(ctx context.Context) (field elements.Field, echo func(context.Context) string) {
	found := withFocus(ctx, a.root)
	if len(found) != 1 || ctx.Err() != nil {
		return elements.Unknown, nil
	}
	o := found[0]
	state, _ := o.states(ctx)
	switch role := o.role(ctx); {
	case role == "terminal":
		return elements.Terminal, func(ctx context.Context) string {
			ctx, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
			defer cancel()
			return o.text(ctx, 4000, true)
		}
	case role != "text" && role != "entry" || state&editable == 0:
		return elements.Unknown, nil
	case state&multiLine != 0:
		return elements.ManyLines, nil
	}
	return elements.OneLine, nil
}
