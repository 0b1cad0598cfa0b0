package native

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

const textLength = 200_000

// Text returns what can be read in the application's window, with a table's rows as Markdown, and notes on what is missing.
func (a *App) Text(ctx context.Context) (text string, notes []string, err error) {
	w := &walker{wide: true}
	trees, err := a.trees(ctx, w)
	ctx, cancel := context.WithTimeout(ctx, walkLimit)
	defer cancel()
	var lines []string
	for _, tree := range trees {
		tree.walk(func(n *node) bool {
			switch role := roleWords[n.role]; {
			case n.role == "table" || n.role == "tree table":
				lines = append(lines, n.markdown(ctx)...)
				return false
			case role == "terminal" || role == "textbox" && n.role != "password text":
				content := n.text(ctx, textLength, role == "terminal")
				if utf8.RuneCountInString(content) >= textLength {
					notes = append(notes, fmt.Sprintf("Only %d characters of a long text are given; for a file, use read_file.", textLength))
				}
				lines = append(lines, strings.TrimRight(content, "\n "))
			case n != tree && (isLabel(n.role) || role != "" && role != "menu"):
				lines = appendNew(lines, n.name)
			}
			return true
		})
	}
	notes = append(notes, w.notes()...)
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n"), notes, err
}

// appendNew leaves out a label that repeats the name of the control that it is in.
func appendNew(lines []string, name string) []string {
	if name == "" || len(lines) > 0 && lines[len(lines)-1] == name {
		return lines
	}
	return append(lines, name)
}

func (n *node) markdown(ctx context.Context) (rows []string) {
	columns := max(1, int(property[int32](ctx, n.object, "Table", "NColumns")))
	for row := range slices.Chunk(n.children, columns) {
		var cells []string
		for _, cell := range row {
			cells = append(cells, cell.innerName())
		}
		if rows = append(rows, "| "+strings.Join(cells, " | ")+" |"); len(rows) == 1 {
			rows = append(rows, strings.Repeat("| --- ", len(cells))+"|")
		}
	}
	return rows
}
