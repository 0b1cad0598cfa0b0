package web

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"computer-mcp/internal/guest/surface"
)

const maxLabelText = 60

// tipAttributes hold the tool tips that scripts show.
var tipAttributes = []string{"title", "data-tooltip", "data-tooltip-content", "data-tippy-content", "data-original-title", "data-bs-title", "data-title"}

// label gives an element the name that a person would, where the page gives it none or only a stopgap.
func (c control) label(e *surface.Element) {
	switch field := cmp.Or(c.via, c.node); {
	case isDialog(c.role):
		e.Name = cmp.Or(e.Name, c.firstHeading())
		return
	case c.role == "text":
		return
	case e.Name == "":
		e.Name = c.nameFromAround(e.Value)
	case c.takesLabel() && c.labelText == "" && field.get("aria-label")+field.get("aria-labelledby") == "" && field.isCalledByStopgap(e.Name):
		e.Aliases = append(e.Aliases, e.Name)
		if text, from := c.beside(); from != nil && from.holdsLabel() {
			e.Name = text
		} else {
			e.Name = cmp.Or(surface.Tidy(field.get("placeholder")), e.Name)
		}
	}
	if half := len(e.Name) / 2; half > 1 && e.Name[half] == ' ' && e.Name[:half] == e.Name[half+1:] && cellsOf(c.node) != e.Name {
		e.Name = e.Name[:half] // once from a picture, and once from the text
	}
	if e.Name == "" && e.Value == "" {
		e.Hint = c.clues()
	}
}

func (n *node) isCalledByStopgap(name string) bool {
	return name == surface.Tidy(n.get("placeholder")) || name == surface.Tidy(n.get("title"))
}

func (n *node) holdsLabel() (found bool) {
	n.walk(func(below *node) bool {
		found = found || below.tag == "label"
		return !found
	})
	return found
}

func (c control) nameFromAround(value string) string {
	if !c.takesLabel() {
		return cmp.Or(c.textOver(), c.tip())
	}
	text, from := c.beside()
	// A drop-down of the page's own making often shows its name in place of a choice.
	if c.role == "combobox" && c.tag != "select" && c.tag != "input" && value != "" && (from == nil || !from.holdsLabel() && !from.isLeftOf(c.node)) {
		return ""
	}
	return cmp.Or(text, c.columnHeader(), c.tip())
}

func (n *node) isLeftOf(other *node) bool {
	return n.box.Max.X <= other.box.Min.X+1 && n.box.Min.Y < other.box.Max.Y && other.box.Min.Y < n.box.Max.Y
}

// aliases returns what else a person would call a control: the words that it shows, without any count in a link's or a tab's badge, or a row's first cell.
func (c control) aliases(e surface.Element) []string {
	if e.Role == surface.Combobox && e.Name == "" {
		return []string{e.Value}
	}
	if c.takesLabel() {
		return []string{c.get("placeholder")}
	}
	l := liner{counts: func(n *node) bool { return n == c.node || c.role != "link" && c.role != "tab" || !n.isBadge() }}
	l.visit(c.node, true)
	shown := l.open.String()
	aliases := []string{strings.ReplaceAll(shown, surface.CellBreak, " ")}
	if first, _, isRow := strings.Cut(shown, surface.CellBreak); isRow && c.role == "clickable" && c.isOneItem() {
		aliases = append(aliases, first)
	}
	return aliases
}

// isOneItem tells a row, whose cells all stand for the same, from a bar of several items.
func (n *node) isOneItem() bool {
	return n.isRow() || n.parent.holdsSeries() && areStacked(n.parent.firstParts())
}

func (n *node) isBadge() bool {
	if n.tag == "#text" || n.styles == nil || n.style(groundStyle) == transparent {
		return false
	}
	return strings.Trim(n.legibleText(), "0123456789,.k+") == ""
}

func (c control) takesLabel() bool {
	return c.tag == "input" && c.role != "button" || c.holdsValue() || c.role == "checkbox" || c.role == "radio" || c.role == "switch"
}

// textOver returns the text that is drawn on a shape, but is only its sibling.
func (n *node) textOver() string {
	if len(n.parent.children) > maxPieces {
		return ""
	}
	over := func(text *node) bool { return text.legible && text.box.In(n.box.Inset(-1)) && text.order > n.order }
	if text := n.parent.textWhere(over); len(text) <= maxLabelText {
		return text
	}
	return ""
}

// columnHeader returns the text at the head of the table's column that a node is in.
func (n *node) columnHeader() (text string) {
	table := n.closest("table")
	if table == nil {
		return ""
	}
	x := n.middle().X
	table.walk(func(cell *node) bool {
		if text == "" && cell.tag == "th" && cell.box.Min.X <= x && x < cell.box.Max.X && cell.box.Max.Y <= n.box.Min.Y {
			text = cell.legibleText()
		}
		return text == "" && cell.order < n.order
	})
	return text
}

func (n *node) firstHeading() (text string) {
	n.walk(func(below *node) bool {
		if text == "" && below.markupRole() == "heading" {
			text = below.legibleText()
		}
		return text == ""
	})
	return text
}

// tip returns the tool tip of a node, of something in it, or of a wrapper that holds nothing else.
func (n *node) tip() (tip string) {
	if !slices.ContainsFunc(n.parent.children, func(other *node) bool { return other != n && !other.tiny() }) {
		tip = n.parent.ownTip()
	}
	var inner string
	n.walk(func(below *node) bool {
		if below.shown || below.parent.tag == "title" {
			inner = cmp.Or(inner, below.ownTip())
		}
		return inner == ""
	})
	return surface.Tidy(cmp.Or(inner, tip))
}

func (n *node) ownTip() string {
	if n.tag == "#text" && n.parent.tag == "title" { // of a drawing
		return n.text
	}
	for _, name := range tipAttributes {
		if tip := n.get(name); tip != "" {
			return tip
		}
	}
	return ""
}

// beside returns the short text before a field, or after a box to tick, and the node that has it.
// That may be beside a wrapper that holds no other control.
func (c control) beside() (text string, from *node) {
	const farthest = 4
	ticks := c.role == "checkbox" || c.role == "radio" || c.role == "switch"
	for n, depth := c.node, 0; n.parent != nil && n.tag != "body" && depth <= farthest; n, depth = n.parent, depth+1 {
		siblings := n.parent.children
		at := slices.Index(siblings, n)
		before, after := slices.Backward(siblings[:at]), slices.All(siblings[at+1:])
		sides := []iter.Seq2[int, *node]{before}
		if ticks && !labelsLead(siblings) {
			sides = []iter.Seq2[int, *node]{after, before}
		}
		blocked := false
		for _, side := range sides {
			label, stopped := firstLabel(side)
			if isLaidOut(n.parent) && !ticks && (label == nil || !label.isLeftOf(n) && !label.isJustAbove(n)) {
				label = labelAbove(n, siblings[max(0, at-maxPeers):at])
			}
			if label != nil {
				return strings.TrimSpace(strings.TrimSuffix(label.legibleText(), ":")), label
			}
			blocked = blocked || stopped
		}
		if blocked || n.parent.isRow() && n.isCell() {
			break
		}
	}
	return "", nil
}

// labelsLead reports whether a run of boxes to tick has each one's label before it: the first has one, and the last none after it.
func labelsLead(siblings []*node) bool {
	if len(siblings) > maxLabelText {
		return false
	}
	leading, _ := firstLabel(slices.All(siblings))
	trailing, _ := firstLabel(slices.Backward(siblings))
	return leading != nil && trailing == nil
}

// isLaidOut reports whether a node places its children as it likes, so that their order says little.
func isLaidOut(n *node) bool { return strings.HasSuffix(n.display, "grid") }

func (n *node) isJustAbove(other *node) bool {
	gap := other.box.Min.Y - n.box.Max.Y
	return gap >= -1 && gap < cellGap && n.box.Min.X < other.box.Max.X && other.box.Min.X < n.box.Max.X
}

func labelAbove(field *node, earlier []*node) *node {
	label, _ := firstLabel(slices.All(slices.DeleteFunc(slices.Clone(earlier), func(n *node) bool { return !n.isJustAbove(field) })))
	return label
}

// firstLabel returns the first of some nodes that has words, unless a control or a long text comes first and stops it.
func firstLabel(nodes iter.Seq2[int, *node]) (label *node, stopped bool) {
	for _, n := range nodes {
		text := n.legibleText()
		if len(text) > maxLabelText || n.holdsControl() {
			return nil, true
		}
		if strings.ContainsFunc(text, isWordy) {
			return n, false
		}
	}
	return nil, false
}

// holdsControl passes over a link in a label or in a table's cell, which may name what is beside it.
func (n *node) holdsControl() (found bool) {
	linksName := n.isCell() || n.holdsLabel()
	n.walk(func(below *node) bool {
		if below.tag != "#text" && !below.tiny() {
			role := below.markupRole()
			found = found || role != "" && (role != "link" || !linksName)
		}
		return !found
	})
	return found
}
