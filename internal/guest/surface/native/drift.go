package native

import (
	"context"
	"image"
)

// drift is a root pane that misstates its place, and so that of what it holds. LibreOffice's leaves out the menu bar.
type drift struct {
	pane, holder object
	by           image.Point // when it was listed
}

// offset is what corrects a place now, since the application may have put itself right.
func (d *drift) offset(ctx context.Context) image.Point {
	if d == nil {
		return image.Point{}
	}
	return d.holder.extents(ctx).Min.Sub(d.pane.extents(ctx).Min)
}

// locate finds the node's true box, if it or the pane that it is in may have drifted. It reports whether it did.
func (n *node) locate(ctx context.Context, parent *node) bool {
	if parent == nil || parent.drift == nil && n.role != "root pane" {
		return false
	}
	n.box, n.drift = n.extents(ctx), parent.drift
	if n.drift == nil {
		if holder := parent.extents(ctx); holder.Size() == n.box.Size() && holder != n.box {
			n.drift = &drift{n.object, parent.object, holder.Min.Sub(n.box.Min)}
		}
	} else if n.box == parent.box { // an embedded GTK widget, which knows better
		n.drift = nil
	}
	if n.drift != nil && !n.box.Empty() {
		n.box = n.box.Add(n.drift.by)
	}
	return true
}
