package native

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"computer-mcp/internal/guest/surface"
)

// rowWidth returns how many children a table has to a row, or zero if it has no rows.
func (o object) rowWidth(ctx context.Context, children int32) int {
	columns, rows := property[int32](ctx, o, "Table", "NColumns"), property[int32](ctx, o, "Table", "NRows")
	if columns > 0 && children == (rows+1)*(columns+1) { // Qt counts the headers of both columns and rows
		columns++
	}
	return int(max(0, columns))
}

// rows returns a table's children, row by row.
func (n *node) rows() (rows [][]*node) {
	for i, child := range n.children {
		if i == 0 || child.index/n.width != n.children[i-1].index/n.width {
			rows = append(rows, nil)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], child)
	}
	return rows
}

// header returns one of a table's column headers, under which its rows scroll, or nil.
func (n *node) header() *node {
	for _, child := range n.children[:min(len(n.children), n.width)] {
		if child.role == "table column header" && !child.box.Empty() {
			return child
		}
	}
	return nil
}

// words returns the text in a cell or a row of a list, a piece for each label.
func (n *node) words() (words []string) {
	n.walk(func(below *node) bool {
		name := surface.Tidy(below.name)
		if name != "" && (isItem(below.role) || isLabel(below.role) || strings.HasSuffix(below.role, "header")) {
			words = append(words, name)
			return false
		}
		return true
	})
	return words
}

// rowText joins the text of a row's cells. A row of headers has none.
func rowText(cells []*node) (row string) {
	for _, cell := range cells {
		if cell.role != "table column header" && !cell.isRowNumber() {
			for _, words := range cell.words() {
				row = joinCells(row, words)
			}
		}
	}
	return row
}

func (n *node) isRowNumber() bool {
	return n.role == "table row header" && strings.Trim(n.name, "0123456789") == ""
}

func (n *node) markdown() []string {
	var table [][]string
	for _, row := range n.rows() {
		var cells []string
		for _, cell := range row {
			text := strings.Join(cell.words(), " ")
			if cell.states&checked != 0 {
				text = strings.TrimSpace("[x] " + text)
			} else if cell.role == "check box" || cell.states&checkable != 0 {
				text = strings.TrimSpace("[ ] " + text)
			}
			// Each keeps its column, also where the one before it is hidden.
			cells = append(cells, slices.Repeat([]string{""}, cell.index%n.width-len(cells))...)
			cells = append(cells, cmp.Or(text, cell.innerName()))
		}
		table = append(table, cells)
	}
	return markdownTable(table)
}
