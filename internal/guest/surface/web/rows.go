package web

import (
	"cmp"
	"slices"
	"strings"
)

// rowText returns the text that tells a control from others of its name: that of its row, or else of its part of the page.
func (it *items) rowText(c control) string {
	if c.role == "text" {
		return c.line
	}
	r, known := it.rowOf(c), it.facts[c.node]
	if r.nodes != nil && known.name == "" && r.nodes[0].box.Dy() > tallestCell && !r.nodes[0].isRow() {
		r = row{} // controls that are alike only in having no name are seldom those of a series of cards
	}
	if r.twins && len(r.nodes) > 1 {
		return cellsOf(r.nodes...)
	}
	if r.nodes != nil && it.cells(r.nodes[0]) == known.name { // which is only its label
		r = row{}
	}
	if r.twins && r.nodes != nil {
		return it.cells(r.nodes[0])
	}
	if row := it.rowAbove(c); row != nil {
		return it.cells(row)
	}
	if r.nodes != nil && r.peers != nil && r.nodes[0].box.Dy() <= tallestCell && r.nodes[0].hasPlainText() {
		return it.cells(r.nodes[0])
	}
	if it.sections || known.name != "" && it.alike[[2]string{c.role, known.name}] > 1 {
		return cmp.Or(c.section(), known.headingOver(c.node))
	}
	return ""
}

func (it *items) cells(row *node) string {
	text, known := it.rows[row]
	if !known {
		text = cellsWhere(func(n *node) bool { return n == row || n.tag != row.tag || !n.isRow() }, row) // without the rows nested in it
		it.rows[row] = text
	}
	return text
}

// rowAbove returns the innermost row, by its tag or failing that by its layout, that says more than the control does.
func (it *items) rowAbove(c control) (band *node) {
	for above, depth := c.parent, 0; above != nil && above.tag != "body"; above, depth = above.parent, depth+1 {
		isRow, isBand := above.isRow(), band == nil && depth < maxRowDepth && above.isBand()
		switch {
		case !isRow && !isBand, len(it.piecesOf([]*node{above}, c.node)) == 0, it.cells(above) == it.facts[c.node].name:
		case isRow:
			return above
		case above.hasPlainText(): // or else it is a bar of links
			band = above
		}
	}
	return band
}

func (n *node) hasPlainText() (found bool) {
	n.walk(func(below *node) bool {
		found = found || below.tag == "#text" && below.legible && strings.ContainsFunc(below.text, isWordy)
		return !found && below.tag != "a" && below.tag != "button"
	})
	return found
}

func (n *node) isRow() bool {
	role := n.get("role")
	return n.tag == "tr" || n.tag == "li" || n.tag == "article" || role == "row" || role == "listitem"
}

// section returns the name of the innermost part of the page that has one and holds the node.
func (n *node) section() string {
	for above := n.parent; above != nil; above = above.parent {
		if name := above.get("aria-label"); name != "" {
			return name
		}
		if at := slices.IndexFunc(above.children, func(child *node) bool { return child.tag == "legend" }); above.tag == "fieldset" && at >= 0 {
			return above.children[at].legibleText()
		}
	}
	return ""
}

var sections = strings.Fields("section article aside nav form fieldset dialog")

// headingOver returns the last heading before a node, unless its section has ended by then.
func (f facts) headingOver(n *node) string {
	for above := f.headingNode; above != nil; above = above.parent {
		if slices.Contains(sections, above.tag) && !n.isWithin(above) {
			return ""
		}
	}
	return f.heading
}
