package native

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"computer-mcp/internal/guest/surface"
)

const textLength = 200_000

// Text returns what can be read in the window, with a table's rows as Markdown.
func (s *Surface) Text(ctx context.Context) (surface.Text, error) {
	return s.text(ctx, func(ctx context.Context, shown *sheet) []string { return shown.text(ctx) })
}

func (s *Surface) text(ctx context.Context, ofSheet func(context.Context, *sheet) []string) (surface.Text, error) {
	w := &walker{wide: true}
	trees, err := s.trees(ctx, w)
	gaps := surface.Gaps{Cut: w.cut.Load()}
	ctx, cancel := context.WithTimeout(ctx, walkLimit)
	defer cancel()
	var lines []string
	for _, tree := range trees {
		tree.walk(func(n *node) bool {
			switch role := roles[n.role]; {
			case n.crowded && n.is("tool bar"):
				return false
			case n.width > 0:
				lines = append(lines, n.markdown()...)
				return false
			case role == surface.Terminal || role == surface.Textbox && n.role != "password text":
				content := n.text(ctx, textLength, role == surface.Terminal)
				if utf8.RuneCountInString(content) >= textLength {
					gaps.TextLimit = textLength
				}
				lines = append(lines, strings.TrimRight(content, "\n "))
			case n != tree && (isLabel(n.role) || role != "" && role != surface.Menu):
				lines = appendNew(lines, n.name)
			}
			return true
		})
	}
	gaps.Cut = gaps.Cut || ctx.Err() != nil
	if shown := sheetIn(ctx, trees); shown != nil {
		lines = append(lines, ofSheet(ctx, shown)...)
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	return surface.Text{Body: strings.Join(lines, "\n"), Gaps: gaps}, err
}

// appendNew leaves out a label that repeats the name of the control that it is in.
func appendNew(lines []string, name string) []string {
	if name == "" || len(lines) > 0 && lines[len(lines)-1] == name {
		return lines
	}
	return append(lines, name)
}
