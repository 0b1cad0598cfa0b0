// Package native is the surface of an application's window. It reads that over AT-SPI, and holds the toolkits' quirks.
package native

import (
	"context"
	"maps"
	"slices"
	"time"

	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
)

// Surface is a window as its application describes it.
type Surface struct {
	reader *Reader
	window screen.Window
}

// Surface returns the surface of a window. It asks nothing yet.
func (r *Reader) Surface(window screen.Window) *Surface { return &Surface{reader: r, window: window} }

// About knows GTK's file chooser, which ignores Enter until it has checked the name, and then shows nothing
// for half a second before it closes.
func (s *Surface) About() surface.About {
	about := surface.About{Window: s.window, Title: s.window.Title}
	if s.window.Role == "GtkFileChooserDialog" {
		about.Prompt.Kind = surface.FileChooser
		about.Enter = surface.EnterHabits{Ignored: 300 * time.Millisecond, Closes: 1500 * time.Millisecond}
	}
	return about
}

// List returns the elements that the query selects.
func (s *Surface) List(ctx context.Context, q surface.Query) (surface.Listing, error) {
	w := &walker{wide: q.Wide()}
	trees, err := s.trees(ctx, w)
	found := list(ctx, s, trees, q, w)
	found.Elements = withoutClosedOptions(found.Elements, s.reader.Windows)
	found.Lost = lostButton
	ctx, cancel := context.WithTimeout(ctx, walkLimit)
	defer cancel()
	// The cells come last, so that however many they are, the controls are on the first page of a listing.
	if sheet := sheetIn(ctx, trees); sheet != nil {
		var cells []surface.Element
		cells, found.Gaps.Sheet = sheet.list(ctx, q)
		found.Elements = append(found.Elements, cells...)
	}
	found.Gaps.Cut = found.Gaps.Cut || ctx.Err() != nil
	return found, err
}

// lostButton knows the buttons of small tool bars, which LibreOffice makes anew with each change of what is edited.
func lostButton(known surface.Node) bool {
	const limit = 100 * time.Millisecond
	t, ok := known.(*target)
	if !ok || t.listed.crowded || t.listed.parent == nil || !t.listed.parent.parent.is("tool bar") {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	state, _ := t.states(ctx)
	return state&showing == 0 && ctx.Err() == nil
}

// withoutClosedOptions is for Qt 5, which calls a closed drop-down's options visible.
func withoutClosedOptions(found []surface.Element, windows screen.WindowManager) []surface.Element {
	open := map[string]bool{}
	for _, e := range found {
		if e.List != "" && !open[e.List] && e.Role.IsOption() && e.InView {
			open[e.List] = windows.PopupAt(e.At)
		}
	}
	return slices.DeleteFunc(found, func(e surface.Element) bool { return e.Role.IsOption() && e.List != "" && !open[e.List] })
}

// PlainText is Text, which has next to no markup. It is asked for often, so of a sheet it has only what is in view.
func (s *Surface) PlainText(ctx context.Context) (string, error) {
	text, err := s.text(ctx, func(ctx context.Context, shown *sheet) []string {
		return slices.Collect(maps.Values(shown.filled(ctx, shown.inView(ctx)).rows()))
	})
	if err == nil && text.Gaps.Cut {
		err = surface.ErrPartlyRead
	}
	return text.Body, err
}

// CatchUp cannot tell: an application says at most that it has read its input, which the screen asks.
func (*Surface) CatchUp(context.Context, time.Time) surface.Activity { return surface.Unconfirmed }
