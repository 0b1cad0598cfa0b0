package native

import (
	"context"
	"regexp"
	"time"

	"computer-mcp/internal/guest/surface"
)

// wakeLimit bounds the wait for Chromium to switch its accessibility on.
const wakeLimit = 1500 * time.Millisecond

var tabRemark = regexp.MustCompile(` - (High memory usage|Memory usage) - .*$`)

// strip is where the tabs were found in a browser window's main view.
type strip struct{ view, tabs object }

// ListAroundPage returns a browser's own controls: its dialogs, menus, bubbles and find bar, its tabs if asked,
// and its toolbar for a wide query.
func (s *Surface) ListAroundPage(ctx context.Context, q surface.Query, withTabs bool) (surface.Listing, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, walkLimit, surface.ErrApplicationHung)
	defer cancel()
	frames, err := s.frames(ctx)
	if err != nil {
		return surface.Listing{}, err
	}
	w := &walker{leaves: []string{"document web", "page tab", "button"}, wide: q.Wide()}
	main := &node{object: frames[0], role: "filler"}
	trees := []*node{main}
	for _, part := range append(wake(ctx, frames[0]), frames[1:]...) {
		if part.role(ctx) == "panel" {
			main.children = append(main.children, s.bars(ctx, w, part, q.Wide(), withTabs)...)
		} else if tree := w.read(ctx, part, nil); tree != nil {
			trees = append(trees, tree)
		}
	}
	return list(ctx, nil, trees, q, w), nil
}

// wake returns a window's parts. Chromium offers none until something asks what a screen reader would.
func wake(ctx context.Context, window object) []object {
	parts := window.children(ctx)
	for deadline := time.Now().Add(wakeLimit); len(parts) == 0 && ctx.Err() == nil && time.Now().Before(deadline); {
		window.call(ctx, "Accessible.GetAttributes")
		window.call(ctx, "Accessible.GetRelationSet")
		time.Sleep(20 * time.Millisecond)
		parts = window.children(ctx)
	}
	return parts
}

// bars returns the tabs and toolbars of a window's main view. Walking all of it costs more than reading a
// page does, so the way to the tabs is remembered.
func (s *Surface) bars(ctx context.Context, w *walker, view object, toolbars, tabs bool) (found []*node) {
	if !toolbars && !tabs {
		return nil
	}
	start := view
	if known := s.reader.strip.Load(); !toolbars && known != nil && known.view == view {
		start = known.tabs
	}
	tree := w.read(ctx, start, nil)
	if tree == nil {
		return nil
	}
	tree.walk(func(n *node) bool {
		switch {
		case n.role == "page tab list":
			s.reader.strip.Store(&strip{view, n.object})
		case n.role == "page tab" && tabs:
			n.name = tabRemark.ReplaceAllString(n.name, "")
			found = append(found, n)
		case n.role == "tool bar" && toolbars:
			found = append(found, n)
		}
		return n.role != "tool bar"
	})
	return found
}
