package native

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"

	"computer-mcp/internal/guest/surface"
)

func asLabel(text string) string {
	return strings.TrimSpace(strings.TrimSuffix(surface.Tidy(text), ":"))
}

// layout is the labels and controls of one window or pop-up.
type layout struct{ labels, controls []*node }

func layoutOf(tree *node) (l layout) {
	l.add(tree, everywhere)
	return l
}

func (l *layout) add(n *node, clip image.Rectangle) {
	switch {
	case n.role == "statusbar" || !n.box.Empty() && !n.box.Overlaps(clip):
		return
	case n.box.Empty():
	case n.clips():
		clip = clip.Intersect(n.box)
	case isLabel(n.role) && asLabel(n.name) != "":
		l.labels = append(l.labels, n)
	case roles[n.role] != "" && !isDialog(n.role) && n.role != "page tab" && n.role != "list item":
		l.controls = append(l.controls, n)
		if n.role != "check box" && n.states&expanded == 0 { // which may be groups
			return
		}
	}
	for _, child := range n.children {
		l.add(child, clip)
	}
}

// beside returns the nearest label to a control's left or, failing that, right above it. No other control may be between.
func (l layout) beside(n *node) string {
	return cmp.Or(l.nearest(n, l.gapLeft), l.nearest(n, l.gapAbove))
}

func (l layout) nearest(n *node, gap func(label, control *node) (image.Rectangle, bool)) (name string) {
	least := everywhere.Dx()
	for _, label := range l.labels {
		between, fits := gap(label, n)
		if distance := between.Dx() + between.Dy(); fits && distance < least && !l.hasOther(n, between) {
			name, least = label.name, distance
		}
	}
	return asLabel(name)
}

// hasOther reports whether a control is in an area that is neither this one nor a group around it.
func (l layout) hasOther(n *node, area image.Rectangle) bool {
	return slices.ContainsFunc(l.controls, func(other *node) bool { return other.box.Overlaps(area) && !n.box.In(other.box) })
}

func (layout) gapLeft(label, n *node) (image.Rectangle, bool) {
	const far, firstLine = 300, 48
	y := surface.Middle(label.box).Y
	gap := image.Rect(label.box.Max.X, y, n.box.Min.X, y+1)
	near := label.parent == n.parent || gap.Dx() < far && y < n.box.Min.Y+firstLine
	return gap, near && label.box.Max.X <= n.box.Min.X && y >= n.box.Min.Y && y < n.box.Max.Y
}

// gapAbove passes over a label that belongs to a control on its own line.
func (l layout) gapAbove(label, n *node) (image.Rectangle, bool) {
	const far, askew = 24, 16
	gap := image.Rect(n.box.Min.X, label.box.Max.Y, n.box.Min.X+askew, n.box.Min.Y)
	near := gap.Dy() < far || label.parent == n.parent && label.index == n.index-1
	line := image.Rect(label.box.Min.X, label.box.Min.Y, n.box.Max.X, label.box.Max.Y)
	return gap, near && label.box.Max.Y <= n.box.Min.Y && abs(label.box.Min.X-n.box.Min.X) < askew && !l.hasOther(n, line)
}

// label returns what a person would call a control that does not say.
func (l layout) label(ctx context.Context, n *node) string {
	if name := n.labelledBy(ctx); name != "" {
		return name
	}
	if n.box.Empty() || n.states&multiLine != 0 && n.box.Dx()*n.box.Dy() > documentArea {
		return ""
	}
	return l.beside(n)
}

// documentArea is the size in pixels above which a text is its window's content, and no field of a form.
const documentArea = 500 * 300

// labelledBy returns the name of what the application says is the object's label.
func (o object) labelledBy(ctx context.Context) string {
	const labelledBy = 2
	var relations []struct {
		Kind    uint32
		Targets []address
	}
	_ = o.call(ctx, "Accessible.GetRelationSet").Store(&relations)
	for _, relation := range relations {
		if labels := o.objects(relation.Targets); relation.Kind == labelledBy && len(labels) > 0 {
			return asLabel(labels[0].name(ctx))
		}
	}
	return ""
}

// tip returns a control's placeholder or tool tip, or the name of the tool bar's item that it is all of.
func (n *node) tip(ctx context.Context) string {
	if n.role == "text" {
		if placeholder := n.attributes(ctx)["placeholder-text"]; placeholder != "" {
			return asLabel(placeholder)
		}
	}
	if tip := n.description(ctx); tip != "" && n.role != "slider" { // GTK describes that by its value
		return tip
	}
	item := n
	for item.parent != nil && len(item.parent.children) == 1 && !item.parent.is("tool bar") {
		item = item.parent
	}
	if item != n && item.parent.is("tool bar") {
		return asLabel(item.object.name(ctx))
	}
	return ""
}

// innerName names a control by what it holds: its label, or failing that its icon.
func (n *node) innerName() string {
	var label, icon string
	n.walk(func(below *node) bool {
		if below != n && isMenuItem(below.role) {
			return false
		}
		if below.role == "icon" {
			icon = cmp.Or(icon, below.name)
		} else {
			label = cmp.Or(label, below.name)
		}
		return label == ""
	})
	return surface.Tidy(cmp.Or(label, icon))
}
