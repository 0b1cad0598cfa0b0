package web

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"computer-mcp/internal/guest/surface"
)

// list returns the elements that the query selects.
func (d *document) list(ctx context.Context, q surface.Query) surface.Listing {
	root, all := d.root, findControls(d.root)
	l := surface.Listing{Texts: plainLines(root, all), Secrets: secretsIn(root), Gaps: surface.Gaps{Frames: d.missingFrames}}
	l.Lost = d.lost()
	it := newItems(d, all)
	var chosen []control
	for _, c := range withTexts(root, all, q) {
		switch {
		case !q.Wide() && !c.inView():
			l.Beyond++
		case q.Find != "" && !c.mayMatch(q, it):
		case len(chosen) == surface.MaxListed:
			l.Omitted++
		default:
			chosen = append(chosen, c)
			l.Elements = append(l.Elements, c.describe(d.page))
		}
	}
	l.Gaps.Guessed = !refine(ctx, chosen, l.Elements)
	cover := backdrop(root)
	for i, c := range chosen {
		c.nameUnnamed(&l.Elements[i])
		it.identify(c, &l.Elements[i])
		if c.under(cover) {
			l.Elements[i].States |= surface.Covered
		}
	}
	if q.Find != "" {
		l.Elements = slices.DeleteFunc(l.Elements, func(e surface.Element) bool { return !matches(q, e) })
		l.Elements = withoutLabels(l.Elements, chosen)
	}
	return l
}

// lost returns a test of whether a node of the page's present documents has been removed.
func (d *document) lost() func(surface.Node) bool {
	documents := sync.OnceValue(func() map[string]map[int]bool {
		all, ids := map[string]map[int]bool{}, map[*snapshot]map[int]bool{}
		d.root.walk(func(n *node) bool {
			if ids[n.in] == nil {
				ids[n.in] = map[int]bool{}
				all[n.in.frame.Key()] = ids[n.in]
			}
			ids[n.in][n.id] = true
			return true
		})
		return all
	})
	return func(n surface.Node) bool {
		t, ours := n.(*target)
		if !ours {
			return false
		}
		ids := documents()[t.frame.Key()]
		return ids != nil && !ids[t.id]
	}
}

// matches looks at the values that a listing shows of an element. A text is listed only if it matches.
func matches(q surface.Query, e surface.Element) bool {
	shown := append([]string{string(e.Role), e.Name, e.Value, e.Row, e.States.String(), e.Hint}, e.Options...)
	if e.Input != "" {
		shown = append(shown, "type="+string(e.Input))
	}
	if e.Range != (surface.Range{}) {
		shown = append(shown, fmt.Sprintf("range=%v..%v", e.Range.Least, e.Range.Most))
	}
	return e.Role == surface.PlainText || q.Matches(shown...)
}

// withoutLabels drops the text of each label whose field is listed under that name.
func withoutLabels(found []surface.Element, chosen []control) []surface.Element {
	labels := map[string]bool{}
	for _, c := range chosen {
		for above := c.parent; c.role == "text" && above != nil; above = above.parent {
			if above.tag == "label" {
				labels[surface.Tidy(c.text)] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(found), func(text surface.Element) bool {
		return text.Role == surface.PlainText && labels[text.Name] &&
			slices.ContainsFunc(found, func(e surface.Element) bool {
				return e.Role != surface.PlainText && strings.Contains(e.Name, text.Name)
			})
	})
}

// mayMatch rules out, without asking the accessibility tree, what cannot match. A field's name can be anywhere.
func (c control) mayMatch(q surface.Query, it *items) bool {
	text := c.innerText()
	return text == "" || c.role == "text" || c.tag == "select" || c.tag == "textarea" || c.get("aria-labelledby") != "" ||
		q.Matches(c.role, text, c.get("aria-label"), c.get("title"), c.row()) || c.row() == "" && q.Matches(textOf(it.rowOf(c).nodes))
}

// withTexts adds, in reading order, the plain texts that match a search, so that they can be scrolled to.
func withTexts(root *node, controls []control, q surface.Query) (all []control) {
	if q.Find == "" {
		return controls
	}
	byNode := map[*node]control{}
	for _, c := range controls {
		byNode[c.node] = c
	}
	var visit func(n *node, named bool)
	visit = func(n *node, named bool) {
		if c, ok := byNode[n]; ok {
			// Only the start of a long text names its control.
			all = append(all, c)
			named = !isDialog(c.role) && q.Matches(c.innerText())
		} else if n.tag == "#text" && n.legible && !n.tiny() && !named && q.Matches(n.text) {
			all = append(all, control{node: n, role: "text"})
		}
		for _, child := range n.children {
			visit(child, named)
		}
	}
	visit(root, false)
	return all
}

func isDialog(role string) bool { return role == "dialog" || role == "alertdialog" }

// plainLines returns the text in view that is no control's name, a line for each block.
func plainLines(root *node, controls []control) (lines []string) {
	named := map[*node]bool{}
	for _, c := range controls {
		named[c.node] = !isDialog(c.role) && c.display != "inline"
	}
	var line strings.Builder
	flush := func() {
		if text := surface.Tidy(line.String()); text != "" {
			lines = append(lines, text)
		}
		line.Reset()
	}
	var visit func(n *node)
	visit = func(n *node) {
		if n.tag == "#text" && n.legible && n.inView() {
			line.WriteString(n.text)
		}
		if named[n] || n.tag == "label" {
			return
		}
		if n.isBlock() {
			flush()
			defer flush()
		} else if n.display == "table-cell" || n.tag == "br" {
			line.WriteByte(' ')
		}
		for _, child := range n.children {
			visit(child)
		}
	}
	visit(root)
	flush()
	// A line that is only a link is an element already.
	links := map[string]bool{}
	for _, c := range controls {
		if c.display == "inline" && c.inView() {
			links[c.innerText()] = true
		}
	}
	return slices.DeleteFunc(lines, func(text string) bool { return links[text] })
}

func (n *node) isBlock() bool {
	return n.display != "" && !strings.HasPrefix(n.display, "inline") && n.display != "table-cell" && !n.pseudo
}
