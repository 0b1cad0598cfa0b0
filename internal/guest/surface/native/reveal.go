package native

import (
	"context"
	"image"
	"slices"
	"time"

	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/wait"
)

const (
	revealPace = 15 * time.Millisecond
	// menuArrow is the height of what covers an end of a menu that does not fit on the screen.
	menuArrow = 20
)

// scrollBar returns the bar among a node's children that runs one way, or nil. Qt wraps each in a node of its own.
func (n *node) scrollBar(way states) *node {
	if n == nil {
		return nil
	}
	for _, child := range n.children {
		if child.wrapsBar() {
			child = child.children[0]
		}
		if child.role == "scroll bar" && (child.box.Dy() > child.box.Dx()) == (way == vertical) {
			return child
		}
	}
	return nil
}

func (n *node) wrapsBar() bool { return len(n.children) == 1 && n.children[0].role == "scroll bar" }

// isViewport reports whether a node is the view of one of Qt's scroll areas, which have no role.
func (n *node) isViewport() bool {
	return n.index == 0 && n.parent != nil && slices.Contains(layoutRoles, n.role) && !n.wrapsBar() && slices.ContainsFunc(n.parent.children, (*node).wrapsBar)
}

// clips reports whether a node hides those parts of its children that are outside it.
func (n *node) clips() bool {
	return n.role == "scroll pane" || !n.box.Empty() && (isTable(n.role) || n.role == "list" || n.isViewport())
}

// floats reports whether a node's children may be outside all that it is in.
func (n *node) floats() bool { return n.role == "combo box" || n.holdsMenu() || isDialog(n.role) }

// holdsMenu reports whether a node is a menu, or one of GTK's buttons, which have the items of theirs as children.
func (n *node) holdsMenu() bool {
	if n == nil || n.role == "menu bar" {
		return false
	}
	return isMenu(n.role) || slices.ContainsFunc(n.children, func(child *node) bool { return isMenuItem(child.role) })
}

// reveal scrolls to the element, by the first means that its toolkit answers to.
func (t *target) reveal(ctx context.Context, pointer surface.Pointer) {
	const anywhere = uint32(6)
	n := t.listed
	var done bool
	if t.call(ctx, "Component.ScrollTo", anywhere).Store(&done) == nil && done {
		return
	}
	if n.parent.holdsMenu() {
		if state, _ := t.states(ctx); state&showing != 0 {
			t.above(ctx).call(ctx, "Selection.SelectChild", int32(n.index))
		}
		return
	}
	if !n.parent.is("table") && !n.parent.is("tree table") && !isItem(n.role) && t.scrollByBars(ctx, pointer) {
		return
	}
	// GTK 3 scrolls to what takes the focus.
	t.call(ctx, "Component.GrabFocus")
	if isItem(n.role) && !t.extents(ctx).Empty() && !t.comesToShow(ctx, pointer) {
		t.turnWheel(ctx, pointer)
	}
}

func (t *target) comesToShow(ctx context.Context, pointer surface.Pointer) bool {
	return wait.Until(ctx, 8*revealPace, func() bool { return !t.showingBox(ctx, pointer).Empty() })
}

// scrollByBars goes through the nearest scroll area, and reports whether the element then shows. If not, it puts the area back.
func (t *target) scrollByBars(ctx context.Context, pointer surface.Pointer) bool {
	for area := t.listed.parent; area != nil; area = area.parent {
		for _, way := range []states{vertical, 0} {
			bar := area.scrollBar(way)
			if bar == nil {
				continue
			}
			was, last := bar.number(ctx, "CurrentValue"), bar.number(ctx, "MaximumValue")
			stride := float64(max(bar.box.Dx(), bar.box.Dy())) / 2
			for at := 0.0; at < last+stride && bar.setNumber(ctx, min(at, last)) == nil && wait.For(ctx, 2*revealPace) == nil; at += stride {
				if box := t.showingBox(ctx, pointer); !box.Empty() && box.Dy() >= min(t.extents(ctx).Dy(), markSize) {
					return true
				}
			}
			if t.comesToShow(ctx, pointer) {
				return true
			}
			_ = bar.setNumber(ctx, was) // it has gone or hangs, which the caller finds
		}
	}
	return false
}

// turnWheel is for Qt's lists and tables, which cannot be asked to scroll but know where each item is.
func (t *target) turnWheel(ctx context.Context, pointer surface.Pointer) {
	wheel, ok := pointer.(surface.Wheel)
	clip := t.clip(ctx)
	if !ok || clip.Empty() || clip == everywhere || pointer.Move(ctx, surface.Middle(clip)) != nil {
		return
	}
	for last := (image.Rectangle{}); t.showingBox(ctx, pointer).Empty(); {
		box := t.extents(ctx)
		if box.Empty() || box == last {
			return
		}
		last = box
		// A notch goes three rows.
		notches := image.Pt(0, notchesTo(box.Min.Y, box.Max.Y, clip.Min.Y, clip.Max.Y, 3*box.Dy()))
		if notches.Y == 0 {
			notches.X = notchesTo(box.Min.X, box.Max.X, clip.Min.X, clip.Max.X, 3*box.Dx())
		}
		if wheel.Turn(ctx, notches) != nil {
			return
		}
		wait.Until(ctx, 20*revealPace, func() bool { return t.extents(ctx) != last })
	}
}

// notchesTo returns how far to turn a wheel so that a stretch comes into a view.
func notchesTo(from, to, viewFrom, viewTo, notch int) int {
	const most = 40
	switch {
	case from >= viewTo:
		return min(most, (to-viewTo)/notch+1)
	case to <= viewFrom:
		return -min(most, (viewFrom-from)/notch+1)
	}
	return 0
}
