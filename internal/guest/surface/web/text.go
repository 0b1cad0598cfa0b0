package web

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"computer-mcp/internal/guest/surface"
)

// markdown returns the readable text of a page at that address.
func markdown(root *node, address string) string {
	base, _ := url.Parse(address)
	w := writer{base: base}
	w.node(root)
	return strings.TrimSpace(blankLines.ReplaceAllString(w.String(), "\n\n"))
}

// plainText returns all the text that shows or could be scrolled to, with the fields' values.
func plainText(root *node) string {
	var text strings.Builder
	root.walk(func(n *node) bool {
		if n.display != "inline" && n.tag != "#text" {
			text.WriteByte(' ')
		}
		if n.legible && !n.isPassword() {
			text.WriteString(n.text)
		}
		if n.legible && n.tag == "select" {
			text.WriteString(n.choices())
		}
		return true
	})
	return text.String()
}

var (
	blankLines = regexp.MustCompile(`\s*\n\s*\n`)
	spaces     = regexp.MustCompile(`[ \t\r\n]+`)
)

type writer struct {
	strings.Builder
	base  *url.URL
	depth int // of lists
}

func (w *writer) atLineStart() bool { return w.Len() == 0 || strings.HasSuffix(w.String(), "\n") }

func (w *writer) endLine() {
	if !w.atLineStart() {
		w.WriteByte('\n')
	}
}

// newLine keeps a list item's first block beside its dash.
func (w *writer) newLine() {
	if !strings.HasSuffix(w.String(), "- ") {
		w.endLine()
	}
}

func (w *writer) words(text string) {
	text = spaces.ReplaceAllString(text, " ")
	if w.atLineStart() || strings.HasSuffix(w.String(), " ") {
		text = strings.TrimPrefix(text, " ")
	}
	w.WriteString(text)
}

// inline returns the Markdown of a node's children on one line.
func (w *writer) inline(n *node) string {
	inner := writer{base: w.base}
	inner.children(n)
	return surface.Tidy(inner.String())
}

func (w *writer) children(n *node) {
	for _, child := range n.children {
		w.node(child)
	}
}

func (w *writer) node(n *node) {
	if n.celled && n.isBlock() && n.legible {
		w.cell(n)
		return
	}
	if n.parted != "" {
		w.words(" ")
	}
	if n.isBlock() {
		w.newLine()
		defer w.newLine()
	}
	if ticked, has := n.attr("aria-checked"); has && n.legible && n.tag != "input" {
		w.words(tickBox(ticked == "true"))
	} else if n.tag == "input" && n.styles == nil && n.parent.tag == "label" && n.parent.legible && n.get("type") == "checkbox" {
		w.words(tickBox(n.checked))
	}
	if !n.shown || !w.structure(n) && !w.phrase(n) {
		w.children(n)
	}
}

// cell keeps a block beside the others of its row, unless it has lines of its own.
func (w *writer) cell(n *node) {
	inner := writer{base: w.base, depth: w.depth}
	if !inner.structure(n) && !inner.phrase(n) {
		inner.children(n)
	}
	text := strings.TrimSpace(inner.String())
	if n.startsRow {
		w.newLine()
	}
	switch {
	case n.blank && !w.atLineStart():
		w.words(" |")
	case text == "":
	case n.glued:
		w.words(text)
	case n.tag == "li" || n.tag == "pre" || strings.HasPrefix(text, "#") || strings.Contains(text, "\n\n") || strings.Contains(text, "```"):
		w.newLine()
		w.WriteString(text + "\n")
	case w.atLineStart() || strings.HasSuffix(w.String(), "- "):
		w.words(text)
	default:
		w.words(cmp.Or(n.parted, " ") + text)
	}
}

// structure writes a node that shapes the text, and reports whether it was one.
func (w *writer) structure(n *node) bool {
	switch {
	case tagRoles[n.tag] == "heading":
		if text := w.inline(n); text != "" {
			w.WriteString("\n" + strings.Repeat("#", int(n.tag[1]-'0')) + " " + text + "\n\n")
		}
	case n.tag == "p" && w.depth == 0:
		w.WriteByte('\n')
		w.children(n)
		w.WriteString("\n\n")
	case n.tag == "li" && n.legible:
		w.WriteString(strings.Repeat("  ", w.depth) + "- ")
		w.depth++
		w.children(n)
		w.depth--
		w.endLine()
	case n.tag == "pre" && n.legible:
		w.WriteString("```\n")
		w.verbatim(n)
		w.endLine()
		w.WriteString("```\n")
	case n.tag == "table" || slices.Contains([]string{"table", "grid"}, n.get("role")):
		return w.table(n)
	default:
		return false
	}
	return true
}

// verbatim keeps spacing. Highlighters end lines with br, or give each a block.
func (w *writer) verbatim(n *node) {
	if n.isBlock() {
		w.endLine()
	}
	switch {
	case n.tag == "#text" && n.legible:
		w.WriteString(n.text)
	case n.tag == "br" && n.shown:
		w.WriteByte('\n')
	}
	for _, child := range n.children {
		w.verbatim(child)
	}
	if n.isBlock() {
		w.endLine()
	}
}

// phrase writes a node that is part of a line, and reports whether it was one.
func (w *writer) phrase(n *node) bool {
	href, isLink := n.attr("href")
	switch role := n.markupRole(); {
	case n.tag == "input" && (role == "checkbox" || role == "radio"): // which is often transparent, over a drawn one
		w.words(tickBox(n.checked))
	case !n.legible:
		return false
	case n.tag == "#text":
		w.words(n.text)
	case n.tag == "br":
		w.WriteByte('\n')
	case n.tag == "img" && n.get("alt") != "":
		w.words("![" + n.get("alt") + "]")
	case n.tag == "a" && isLink && !strings.HasPrefix(href, "javascript:"):
		if text := w.inline(n); text != "" {
			w.words("[" + text + "](" + shortAddress(w.address(href)) + ")")
		}
	case n.tag == "input" || n.tag == "textarea":
		if !n.isPassword() {
			w.words(" " + n.text + " ")
		}
	case n.tag == "select":
		w.words(" " + n.choices() + " ")
	case n.tag == "button" || n.display == "table-cell":
		w.words(" " + w.inline(n) + " ")
	default:
		return false
	}
	return true
}

func tickBox(checked bool) string {
	if checked {
		return " [x] "
	}
	return " [ ] "
}

// shortAddress keeps a link, such as a data: one, from swamping the text around it.
func shortAddress(address string) string {
	const most = 300
	if runes := []rune(address); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return address
}

// choices returns a select's chosen options.
func (n *node) choices() string {
	var chosen []string
	n.walk(func(below *node) bool {
		if below.tag == "#text" && below.parent.tag == "option" && below.parent.checked {
			chosen = append(chosen, surface.Tidy(below.text))
		}
		return true
	})
	return strings.Join(chosen, ", ")
}

func (w *writer) address(href string) string {
	if link, err := url.Parse(strings.TrimSpace(href)); err == nil && w.base != nil && !strings.HasPrefix(href, "#") {
		return w.base.ResolveReference(link).String()
	}
	return href
}

// table writes a table, unless it holds another and so is there for layout.
func (w *writer) table(table *node) bool {
	var rows []*node
	nested := false
	table.walk(func(n *node) bool {
		nested = nested || n != table && n.tag == "table"
		if (n.tag == "tr" || n.get("role") == "row") && (n.shown || n.firstParts() != nil) {
			rows = append(rows, n)
		}
		return !nested
	})
	if nested || len(rows) == 0 {
		return false
	}
	for _, child := range table.children {
		if child.tag == "caption" {
			w.node(child)
		}
	}
	w.WriteByte('\n')
	for i, row := range rows {
		var cells []string
		for _, cell := range row.children {
			if cell.shown && cell.tag != "#text" && !cell.pseudo {
				cells = append(cells, strings.ReplaceAll(w.inline(cell), "|", `\|`))
			}
		}
		w.WriteString("| " + strings.Join(cells, " | ") + " |\n")
		if i == 0 {
			w.WriteString(strings.Repeat("| --- ", len(cells)) + "|\n")
		}
	}
	w.WriteByte('\n')
	w.besidesRows(table)
	return true
}

// besidesRows writes what a grid holds outside its rows, such as a total.
func (w *writer) besidesRows(n *node) {
	for _, child := range n.children {
		holdsRows := false
		child.walk(func(below *node) bool {
			holdsRows = holdsRows || below.tag == "tr" || below.get("role") == "row"
			return !holdsRows
		})
		switch {
		case child.tag == "caption" || child.isRow() && holdsRows:
		case holdsRows:
			w.besidesRows(child)
		default:
			w.node(child)
		}
	}
}
