package web

import (
	"context"
	_ "embed"

	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/surface"
)

//go:embed focus.js
var focusScript string

var fieldKinds = map[string]surface.FieldKind{
	"line": surface.OneLineField, "lines": surface.ManyLinesField, "terminal": surface.TerminalField,
}

// Focus asks each document in turn. If none has the keyboard, or one cannot run, it is in the browser's own controls.
func (s *tabSurface) Focus(ctx context.Context) (surface.Field, error) {
	top, err := s.tab.Frames()
	if err != nil {
		return surface.Field{}, context.Cause(ctx)
	}
	for _, frame := range append([]*browser.Frame{top}, framesBelow(top)...) {
		var found *struct{ Kind, Autocomplete string }
		if frame.Evaluate(ctx, "("+focusScript+")()", &found) != nil {
			break
		}
		if found != nil {
			return surface.Field{Kind: fieldKinds[found.Kind], Private: isPrivate(found.Autocomplete)}, nil
		}
	}
	return surface.Field{}, context.Cause(ctx)
}
