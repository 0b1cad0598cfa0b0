package native

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/conc"

	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/system/proc"
)

// focusSearch looks for what has the focus and shows. It does not ask the application to search, which has
// LibreOffice go through every cell of a sheet.
type focusSearch struct {
	mu    sync.Mutex
	lines []object // the fields of one line that it has passed
}

func (f *focusSearch) below(ctx context.Context, above object) []object {
	children := above.children(ctx)
	found := make([][]object, len(children))
	var wg conc.WaitGroup
	for i, o := range children[:min(len(children), maxChildren)] {
		wg.Go(func() {
			state, _ := o.states(ctx)
			// A sheet's frozen rows do not say that they show.
			if state&(visible|editable) == visible|editable && state&(singleLine|multiLine) == 0 {
				state |= showing
			}
			if state&showing != 0 && state&managesDescendants == 0 {
				found[i] = f.below(ctx, o)
			}
			if state&showing != 0 && state.isLine() {
				f.mu.Lock()
				f.lines = append(f.lines, o)
				f.mu.Unlock()
			}
			if state&showing != 0 && state&focused != 0 && found[i] == nil {
				found[i] = []object{o}
			}
		})
	}
	wg.Wait()
	return slices.Concat(found...)
}

func (f *focusSearch) isLine(o object) bool { return slices.Contains(f.lines, o) }

// Focus knows a terminal that is not accessible, or is slow to answer, by its pseudo-terminal.
func (s *Surface) Focus(ctx context.Context) (surface.Field, error) {
	root, err := s.application(ctx)
	var field surface.Field
	known := false
	if err == nil {
		field, known = accessibleFocus(ctx, root)
	}
	switch {
	case known && ctx.Err() == nil:
		return field, nil
	case proc.HoldsTerminal(s.window.PID):
		return surface.Field{Kind: surface.TerminalField}, nil
	case ctx.Err() != nil:
		return surface.Field{}, surface.ErrApplicationHung
	case err != nil:
		return surface.Field{Kind: surface.ClosedField}, nil //nolint:nilerr // that kind says that it cannot be read
	}
	return field, nil
}

// takeNoText are the roles that surely are no fields. A table or a canvas may start to edit at the first key.
var takeNoText = []surface.Role{surface.Button, surface.Checkbox, surface.Radio, surface.Switch, surface.Link, surface.TabRole, surface.Slider}

// accessibleFocus reports false unless the application names a terminal or something editable.
func accessibleFocus(ctx context.Context, root object) (field surface.Field, known bool) {
	var search focusSearch
	found := search.below(ctx, root)
	// A cell's editor has the focus together with its sheet, and every shape claims it.
	table := slices.IndexFunc(found, func(o object) bool { return o.hasSheetWidth(ctx) })
	if table >= 0 && !slices.ContainsFunc(found, search.isLine) {
		home := sheetHome{holder: found[table].above(ctx).above(ctx), fields: search.lines}
		return surface.Field{Kind: surface.OneLineField, Sheet: home}, true
	}
	if len(found) != 1 {
		return field, false
	}
	o := found[0]
	state, _ := o.states(ctx)
	role := o.role(ctx)
	switch {
	case role == "terminal":
		return surface.Field{Kind: surface.TerminalField, Echo: o.latestText}, true
	case slices.Contains(takeNoText, roles[role]):
		return surface.Field{Kind: surface.NoField}, false
	case roles[role] != surface.Textbox && role != "spin button":
		return field, state&editable != 0
	case role != "password text" && state&multiLine != 0:
		field.Kind = surface.ManyLinesField
	case role != "password text":
		field.Kind = surface.OneLineField
	}
	text := editor{object: o, password: role == "password text"}
	if content, err := text.Read(ctx); err == nil {
		field.Editor, field.Key, field.Content = text, o.key(), content
	}
	return field, true
}

func (o object) latestText(ctx context.Context) string {
	const limit, characters = 300 * time.Millisecond, 4000
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return o.text(ctx, characters, true)
}
