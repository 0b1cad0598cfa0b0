package web

import (
	"context"
	"slices"
	"strings"
	"sync"

	"computer-mcp/internal/guest/surface"
)

// list returns the elements that the query selects.
func (d *document) list(ctx context.Context, q surface.Query) surface.Listing {
	all, over := findControls(d.root), findLayers(d.root)
	l := surface.Listing{Secrets: secretsIn(d.root), Gaps: surface.Gaps{Frames: d.missingFrames}, Lost: d.lost(), Left: d.left}
	it := newItems(d, all)
	it.sections = q.InRow != nil

	var chosen []control
	if q.Wide() {
		chosen = candidates(withTexts(d.root, all, q), q, it)
	} else {
		chosen = inSight(d, all, over, &l)
	}
	l.Omitted, chosen = max(0, len(chosen)-surface.MaxListed), chosen[:min(len(chosen), surface.MaxListed)]
	for _, c := range chosen {
		l.Elements = append(l.Elements, c.describe(d.page))
	}
	l.Gaps.Guessed = !refine(ctx, chosen, l.Elements)
	for i, c := range chosen {
		c.label(&l.Elements[i])
		if q.Wide() && c.role != "text" && !isDialog(c.role) { // as the listing for a target is
			l.Elements[i].Aliases = append(l.Elements[i].Aliases, c.aliases(l.Elements[i])...)
		}
		it.identify(c, &l.Elements[i])
		if over.coverOf(c.node) != nil {
			l.Elements[i].States |= surface.Covered
		}
	}
	if !q.Wide() {
		if l.Behind == nil { // nothing is left out for being covered
			over.backdrop, over.sheets = nil, nil
		}
		l.Texts, l.Places = plainLines(d.root, all, chosen, over)
	}
	if q.Find != "" {
		l.Elements = slices.DeleteFunc(l.Elements, func(e surface.Element) bool { return !matches(q, e) })
		l.Elements = withoutLabels(l.Elements, chosen)
	}
	return l
}

// inSight returns the controls in view, and the rest of the dialogs, menus and forms among them. It counts the others.
func inSight(d *document, all []control, over layers, l *surface.Listing) []control {
	var open []control
	var covers []*node
	covered := 0
	offered := false // something to do, besides clicking a backdrop
	for _, c := range all {
		cover := over.coverOf(c.node)
		if cover == nil {
			open = append(open, c)
			offered = offered || c.inView() && c.node != over.backdrop
		} else if c.inView() {
			covered++
			if !slices.Contains(covers, cover) {
				covers = append(covers, cover)
			}
		}
	}
	whole, crowded := over.listedWhole(open, covers), inCrowdedBars(all)
	if offered {
		l.Covered, l.Behind = covered, d.behind(all, over)
	} else {
		open = slices.Clone(all)
	}
	listed := slices.DeleteFunc(open, func(c control) bool { return !c.inView() && !whole[c.node] || c.isBlank() })
	l.Beyond = len(all) - len(listed) - l.Covered
	return withoutPictureLinks(slices.DeleteFunc(listed, func(c control) bool {
		if crowded[c.node] {
			l.Crowded++
		}
		return crowded[c.node] || c.repeatsLink() || offered && c.isShade(covers)
	}))
}

// behind returns a test of whether a node is one of the controls, and is covered.
func (d *document) behind(all []control, over layers) func(surface.Node) bool {
	keys := sync.OnceValue(func() map[string]bool {
		keys := map[string]bool{}
		for _, c := range all {
			if over.coverOf(c.node) != nil {
				keys[c.target(d.page).Key()] = true
			}
		}
		return keys
	})
	return func(n surface.Node) bool { return keys()[n.Key()] }
}

// left reports whether a node is of a page that this one has replaced in its tab.
func (d *document) left(n surface.Node) bool {
	t, ours := n.(*target)
	return ours && t.frame.Tab.ID == d.page.top.Tab.ID && t.page.top.Key() != d.page.top.Key()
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

func isDialog(role string) bool { return surface.Role(role).IsDialog() }

// plainLines returns the text in sight that is no control's name, and how many of the listed controls come before each line.
func plainLines(root *node, all, listed []control, over layers) (texts []string, places []int) {
	// The name of a control is read with the line that it is part of, or with its row.
	own := map[*node]bool{}
	for _, c := range all {
		own[c.node] = !isDialog(c.role) && c.node != over.backdrop && c.role != "listbox"
	}
	counts := func(n *node) bool {
		switch {
		case n.tag == "#text":
			return (n.inView() || over.inOverlay(n)) && over.coverOf(n) == nil
		case own[n]:
			return n.display == "inline" || n.tag == "a" && (n.celled || !n.isBlock())
		}
		isPageFooter := n.get("role") == "contentinfo" || n.tag == "footer" && n.parent.tag == "body"
		return !isPageFooter && (n.tag != "label" || !n.listens)
	}
	isOwn := func(r run) bool {
		for above := r.parent; above != nil; above = above.parent {
			if own[above] {
				return true
			}
		}
		return !strings.ContainsFunc(r.words, isWordy)
	}
	for _, l := range linesOf(root, counts) {
		if slices.ContainsFunc(l, func(r run) bool { return !isOwn(r) }) {
			place, _ := slices.BinarySearchFunc(listed, l[0].order, func(c control, order int) int { return c.order - order })
			texts, places = append(texts, l.withoutCellsOf(isOwn).String()), append(places, place)
		}
	}
	return texts, places
}
