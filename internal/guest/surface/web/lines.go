package web

import (
	"cmp"
	"image"
	"slices"
	"sort"
	"strings"

	"computer-mcp/internal/guest/surface"
)

const (
	// tallestCell tells the cells of a row from the columns of a page.
	tallestCell = 120
	// Between texts, a gap of wordGap pixels parts words, and one of cellGap parts cells. Between blocks, half of that does.
	wordGap, cellGap = 3, 24
	maxRowText       = 600
)

// line is text as a person reads it: across inline markup, and across the cells of a row.
type line []run

// run is one text of a line.
type run struct {
	*node
	words  string // its text, or one line of that if it is preformatted
	before string // what parts it from the last: nothing, a space or a cell break
	blanks int    // empty cells before it
}

func (l line) String() string {
	var text strings.Builder
	for i, r := range l {
		if i > 0 {
			text.WriteString(r.before)
		}
		text.WriteString(strings.Repeat("| ", r.blanks) + r.words)
	}
	return surface.Tidy(text.String())
}

func (l line) matches(q surface.Query) bool { return matchesCells(q, l.String()) }

// matchesCells finds a text in a row with or without the breaks between its cells.
func matchesCells(q surface.Query, row string) bool {
	return q.Matches(row) || strings.Contains(row, surface.CellBreak) && q.Matches(strings.ReplaceAll(row, "| ", ""))
}

// stretch returns the first of the shortest parts of a line that match, or nil, and what follows that.
func (l line) stretch(q surface.Query) (found, rest line) {
	// The search grows from the start, or a line with many matches would be read whole for each.
	size := min(1, len(l))
	for !l[:size].matches(q) {
		if size == len(l) {
			return nil, nil
		}
		size = min(2*size, len(l))
	}
	end := 1 + sort.Search(size, func(i int) bool { return l[:i+1].matches(q) })
	start := sort.Search(end, func(i int) bool { return !l[i+1 : end].matches(q) })
	return l[start:end], l[end:]
}

// liner breaks a tree into lines.
type liner struct {
	counts func(*node) bool // whether a node, with what is below it, is to be read
	lines  []line
	open   line
	gap    string
	blanks int
	pre    int // how many preformatted blocks it is in
}

func linesOf(root *node, counts func(*node) bool) []line {
	l := liner{counts: counts}
	l.visit(root, false)
	l.end(false)
	return l.lines
}

// end ends the line, but within a cell only parts its words.
func (l *liner) end(inCell bool) {
	if inCell {
		l.part(" ")
		return
	}
	if len(l.open) > 0 {
		l.lines = append(l.lines, l.open)
	}
	l.open, l.gap, l.blanks = nil, "", 0
}

func (l *liner) part(by string) {
	if len(by) > len(l.gap) {
		l.gap = by
	}
}

func (l *liner) visit(n *node, inCell bool) {
	switch {
	case n.tag == "br" && l.pre > 0:
		l.end(inCell)
	case n.tag == "br", n.tag == "#text" && n.legible && l.pre == 0 && surface.Tidy(n.text) == "":
		l.part(" ")
	case !l.counts(n):
		l.part(" ")
		return
	case n.tag == "#text" && n.legible:
		l.add(n, inCell)
	case n.blank:
		l.blanks++
	case n.tag == "pre":
		l.pre++
		defer func() { l.pre-- }()
	}
	for _, child := range n.children {
		l.part(child.parted)
		block := child.isBlock() && !child.celled
		if block || child.startsRow {
			l.end(inCell)
		}
		l.visit(child, inCell || child.celled)
		if block {
			l.end(inCell)
		}
	}
}

func (l *liner) add(text *node, inCell bool) {
	pieces := []string{text.text}
	if l.pre > 0 {
		pieces = strings.Split(text.text, "\n")
	}
	for i, words := range pieces {
		if i > 0 {
			l.end(inCell)
		}
		if l.pre > 0 && surface.Tidy(words) == "" {
			l.part(strings.Repeat(" ", min(1, len(words))))
			continue
		}
		l.open, l.gap, l.blanks = append(l.open, run{node: text, words: words, before: l.gap, blanks: l.blanks}), "", 0
	}
}

// markCells works out which nodes stand side by side as the cells of a row, whatever their tags. It returns where a node's text is.
func markCells(n *node) (words image.Rectangle) {
	if n.tag == "#text" && n.legible && strings.TrimSpace(n.text) != "" {
		return n.box
	}
	var last *node
	var lastWords image.Rectangle
	for _, child := range n.children {
		own := markCells(child)
		words = words.Union(own)
		if child.styles == nil || child.pseudo || child.box.Empty() || child.tag == "#text" && own.Empty() {
			continue
		}
		child.celled = child.isCell() && child.box.Dy() <= tallestCell
		child.startsRow = child.isCell() && !child.celled
		if last != nil && child.follow(last) && !own.Empty() && !lastWords.Empty() {
			child.parted = child.partedBy(max(own.Min.X-lastWords.Max.X, lastWords.Min.X-own.Max.X))
			child.glued = child.parted == ""
		}
		child.blank = child.celled && own.Empty() && child.isEmptyCell()
		last, lastWords = child, cmp.Or(own, lastWords)
	}
	return words
}

func (n *node) isEmptyCell() bool {
	return (n.isCell() || isLaidOut(n.parent)) && n.firstParts() == nil && n.markupRole() == ""
}

// follow relates a node to the sibling before it, and reports whether it stands beside that.
func (n *node) follow(last *node) bool {
	gap := max(n.box.Min.X-last.box.Max.X, last.box.Min.X-n.box.Max.X)
	beside := gap >= -1 && n.box.Min.Y < last.box.Max.Y && last.box.Min.Y < n.box.Max.Y && max(n.box.Dy(), last.box.Dy()) <= tallestCell
	if !beside {
		n.startsRow = n.startsRow || last.celled && n.display != "table-cell"
		return n.display == "table-cell"
	}
	if (n.isBlock() || last.isBlock()) && n.floats() == last.floats() {
		// A cell that begins a line of a grid was taken for a block until now.
		last.startsRow = last.startsRow || !last.celled && last.isBlock()
		n.celled, last.celled = true, true
	}
	return true
}

// partedBy returns what stands for the gap between a node's text and the text before it.
func (n *node) partedBy(gap int) string {
	switch {
	case n.isCell(), gap >= cellGap, n.celled && (gap >= cellGap/2 || n.tag == "div"):
		return surface.CellBreak
	case gap >= wordGap:
		return " "
	}
	return ""
}

func (n *node) floats() bool { return n.position == "absolute" || n.position == "fixed" }

func (n *node) isBlock() bool {
	return n.display != "" && !strings.HasPrefix(n.display, "inline") && n.display != "table-cell" && n.display != "contents" && !n.pseudo
}

// isBand reports whether a node is one row of cells.
func (n *node) isBand() bool {
	return n.box.Dy() <= tallestCell && slices.ContainsFunc(n.children, func(child *node) bool { return child.celled || child.parted == surface.CellBreak })
}

// cellsOf returns the start of the text of some siblings on one line, with their cells apart.
func cellsOf(nodes ...*node) string { return cellsWhere(func(*node) bool { return true }, nodes...) }

func cellsWhere(counts func(*node) bool, nodes ...*node) string {
	length := 0
	l := liner{counts: func(n *node) bool {
		length += len(strings.TrimSpace(n.text))
		return counts(n) && length-len(strings.TrimSpace(n.text)) < maxRowText
	}}
	for _, n := range nodes {
		l.part(n.parted)
		l.visit(n, true)
		l.part(" ")
	}
	return l.open.String()
}
