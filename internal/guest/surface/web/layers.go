package web

import (
	"image"
	"regexp"
	"slices"
	"strings"
)

const (
	// maxWhole and maxWholeForm bound the controls out of view that one dialog or menu, or one form, adds to a listing.
	maxWhole, maxWholeForm = 100, 60
	// lastKept are listed of one that has more, since its buttons come last.
	lastKept  = 6
	maxSheets = 200
)

var (
	overlayRoles = []string{"dialog", "alertdialog", "menu", "listbox"}
	overlayNames = regexp.MustCompile(`(?i)menu|drop-?down|dialog|modal|pop-?(up|over|per)|options|drawer`)
)

// layers is what lies over what in a page.
type layers struct {
	backdrop *node   // the topmost thing that is fixed over nearly all of the viewport
	sheets   []*node // the other things in view that float, take clicks and are painted
	wholes   []*node // the dialogs, menus and forms in view
}

func findLayers(root *node) (l layers) {
	viewport := area(root.clip)
	root.walk(func(n *node) bool {
		if n.tag == "#text" || n.pseudo || !n.inView() {
			return true
		}
		switch {
		case !n.floats() || n.isBehindAll():
		case n.position == "fixed" && n.solid && n.frameID == root.frameID && 10*area(n.showing()) >= 9*viewport:
			if l.backdrop == nil || n.layer > l.backdrop.layer {
				l.backdrop = n
			}
		case n.solid && n.legible && n.veils() && len(l.sheets) < maxSheets:
			l.sheets = append(l.sheets, n)
		}
		if n.legible && (n.tag == "form" || n.isOverlay()) {
			l.wholes = append(l.wholes, n)
		}
		return true
	})
	return l
}

// isBehindAll reports whether a node is painted below the content around it, although it comes later in the order of layers.
func (n *node) isBehindAll() bool {
	for ; n != nil; n = n.parent {
		if strings.HasPrefix(n.style(zIndexStyle), "-") {
			return true
		}
	}
	return false
}

// veils reports whether a node's background is more than a tint.
func (n *node) veils() bool {
	const tint = 0.25
	ground, known := parseColour(n.style(groundStyle))
	return !known || ground.alpha > tint
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }

func (n *node) showing() image.Rectangle { return n.box.Intersect(n.clip) }

// isOverlay reports whether a node is a dialog or a menu by its role, or floats and is called one.
func (n *node) isOverlay() bool {
	return n.tag == "dialog" || slices.Contains(overlayRoles, n.get("role")) ||
		n.floats() && (overlayNames.MatchString(n.get("class")) || overlayNames.MatchString(n.get("id")))
}

// coverOf returns what lies over a node so that no scrolling would bring it clear, or nil.
func (l layers) coverOf(n *node) *node {
	if l.backdrop != nil && n.under(l.backdrop) {
		return l.backdrop
	}
	for _, sheet := range l.sheets {
		if sheet.hides(n) && n.under(sheet) && !sheet.isWithin(n) {
			return sheet
		}
	}
	return nil
}

// hides judges by place alone. What is barely larger than a control is the picture of it that a page draws.
func (n *node) hides(below *node) bool {
	const leastRatio = 4
	over := n.showing()
	if below.clip.Empty() || area(over) < leastRatio*area(below.showing()) || area(over) < tallestCell*cellGap {
		return false
	}
	if below.clip.In(over.Inset(-2)) {
		return true
	}
	if !below.inView() || !below.showing().In(over) {
		return false
	}
	if n.position == "fixed" { // a page scrolls clear of a banner, whatever that is called
		isBanner := 10*over.Dx() >= 9*n.clip.Dx() && 2*over.Dy() < n.clip.Dy()
		return n.isOverlay() && !isBanner
	}
	return n.isOverlay() || below.clip.In(n.clip) && !scrollsApart(n, below)
}

// scrollsApart reports whether a node is in a pane that scrolls, and the sheet is not.
func scrollsApart(sheet, n *node) bool {
	for above := n.parent; above != nil && !sheet.isWithin(above); above = above.parent {
		if above.clips() && above.overflow != "hidden" {
			return true
		}
	}
	return false
}

// under reports whether the node is painted below another that it is no part of. A frame's contents count as the frame.
func (n *node) under(cover *node) bool {
	own := n
	for above := n; above != nil; above = above.parent {
		if above == cover {
			return false
		}
		if own.frameID != cover.frameID {
			own = above
		}
	}
	return own.frameID == cover.frameID && own.layer < cover.layer
}

// listedWhole returns the controls out of view that belong to a dialog, menu or form in view. Covers are things
// that were found to lie over a control, and so are such a thing whatever they are called.
func (l layers) listedWhole(controls []control, covers []*node) map[*node]bool {
	members := map[*node][]control{}
	wholes := append(slices.Clone(l.wholes), covers...)
	for _, c := range controls {
		if c.inView() || c.clipped {
			continue
		}
		if whole := l.wholeOf(c, wholes); whole != nil {
			members[whole] = append(members[whole], c)
		}
	}
	listed := map[*node]bool{}
	for whole, all := range members {
		switch {
		case whole.tag == "form" && len(all) > maxWholeForm:
			all = all[len(all)-lastKept:]
		case len(all) > maxWhole:
			all = slices.Concat(all[:maxWhole-lastKept], all[len(all)-lastKept:])
		}
		for _, c := range all {
			listed[c.node] = true
		}
	}
	return listed
}

// wholeOf returns the outermost of them that holds a control. Of a form, only what fills or sends it counts.
func (l layers) wholeOf(c control, wholes []*node) (outer *node) {
	fills := c.role != "link" && c.role != "clickable" && !c.selectsRow()
	for above := c.parent; above != nil && len(wholes) > 0; above = above.parent {
		overBackdrop := l.backdrop != nil && above.floats() && above.layer > l.backdrop.layer && slices.Contains(wholes, l.backdrop)
		if (overBackdrop || slices.Contains(wholes, above)) && (fills || above.tag != "form") {
			outer = above
		}
	}
	return outer
}

// inOverlay reports whether a node is part of a dialog or a menu that is in view.
func (l layers) inOverlay(n *node) bool {
	if l.backdrop != nil && n.layer > l.backdrop.layer && n.frameID == l.backdrop.frameID && l.backdrop.children == nil {
		return true
	}
	return slices.ContainsFunc(l.wholes, func(whole *node) bool { return whole.tag != "form" && whole.order < n.order && n.isWithin(whole) })
}

// selectsRow reports whether a control is the box that picks a row of a table of records.
func (c control) selectsRow() bool {
	cell := c.parent
	if c.role != "checkbox" || !cell.isCell() {
		return false
	}
	return slices.IndexFunc(cell.parent.children, (*node).isCell) == slices.Index(cell.parent.children, cell)
}
