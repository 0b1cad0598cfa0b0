package native

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"computer-mcp/internal/guest/surface"
)

const (
	valueLength = 300
	// Of what is out of view in a dialog or a menu, so many controls are listed, and so many items of lists and tables.
	clippedControls, clippedItems = 100, 30
)

// lister turns trees into a listing.
type lister struct {
	query surface.Query
	owner *Surface // nil around a page
	surface.Listing
	layout  layout
	seen    map[address]bool // a menu is below both its opener and its own window
	parents []*node          // of each element
	opener  string           // the key of a drop-down that is open, but does not hold its options
	clipped struct{ controls, items int }
}

// place is where in a tree a node is.
type place struct {
	clip    image.Rectangle
	inPopup bool
	list    string // the key of the drop-down that it is in
	row     string
	inItem  bool // whose name tells of its text
}

var everywhere = image.Rect(0, 0, 1<<15, 1<<15)

func list(ctx context.Context, owner *Surface, trees []*node, q surface.Query, w *walker) surface.Listing {
	ctx, cancel := context.WithTimeout(ctx, walkLimit)
	defer cancel()
	l := &lister{query: q, owner: owner, seen: map[address]bool{}}
	for i, tree := range trees {
		l.layout = layoutOf(tree)
		l.visit(ctx, tree, place{clip: l.screen(), inPopup: i > 0, list: l.opener})
	}
	l.Beyond += int(w.passed.Load())
	l.Crowded = int(w.crowded.Load())
	l.Gaps.Cut = l.Gaps.Cut || w.cut.Load() || ctx.Err() != nil
	if len(trees) > 0 {
		identify(l.Elements, l.parents, trees[0])
	}
	return l.Listing
}

func (l *lister) screen() image.Rectangle {
	if l.owner == nil {
		return everywhere
	}
	return image.Rectangle{Max: l.owner.reader.Windows.Size()}
}

func (l *lister) visit(ctx context.Context, n *node, at place) {
	if l.seen[n.address] {
		return
	}
	l.seen[n.address] = true
	if n.role == "list item" && at.list == "" {
		at.row = rowText([]*node{n})
	}
	if isLabel(n.role) && (n.shows(at) || n.whole && n.hasSize && at.row == "") && !at.inItem && surface.Tidy(n.name) != "" {
		l.addTexts(surface.Tidy(n.name))
	}
	if e, ok := l.describe(ctx, n, at); ok {
		if tick, ok := tickOf(n, &e); ok {
			l.offer(tick, n)
		}
		l.offer(e, n)
		switch {
		case e.Role == surface.Button && n.states&expandable == 0 && !n.holdsMenu():
			return
		case e.Role == surface.Terminal && l.query.Find != "":
			l.searchTerminal(ctx, n, e)
		case e.Role == surface.Terminal:
			l.addTexts(n.lastLines(ctx)...)
		}
	}
	l.visitChildren(ctx, n, l.enter(n, at))
}

func (l *lister) visitChildren(ctx context.Context, n *node, at place) {
	if n.width > 0 {
		for _, row := range n.rows() {
			at.row = rowText(row)
			for _, cell := range row {
				l.visit(ctx, cell, at)
			}
			if header := n.header(); slices.Contains(row, header) {
				at.clip.Min.Y = min(at.clip.Max.Y, max(at.clip.Min.Y, header.box.Max.Y))
			}
		}
		return
	}
	for _, child := range inReadingOrder(n) {
		l.visit(ctx, child, at)
	}
}

func (n *node) shows(at place) bool { return n.states&showing != 0 && n.box.Overlaps(at.clip) }

// offer lists an element if the query selects it, and counts it if it is left out for being out of view.
func (l *lister) offer(e surface.Element, n *node) {
	count, most := &l.clipped.controls, clippedControls
	if isItem(n.role) || e.Row != "" {
		count, most = &l.clipped.items, clippedItems
	}
	switch {
	case l.query.Wide() && !l.query.Matches(string(e.Role), e.Name, e.Value) && !l.query.Matches(e.Row):
	case l.query.Wide() || e.InView:
		l.add(e, n.parent)
	case n.whole && *count < most && e.List == "":
		*count++
		l.add(e, n.parent)
	default:
		l.Beyond++
	}
}

func (l *lister) add(e surface.Element, parent *node) {
	l.Elements, l.parents = append(l.Elements, e), append(l.parents, parent)
}

func (l *lister) addTexts(texts ...string) {
	for _, text := range texts {
		l.Texts, l.Places = append(l.Texts, text), append(l.Places, len(l.Elements))
	}
}

// enter returns the place of a node's children.
func (l *lister) enter(n *node, at place) place {
	switch {
	case n.role == "combo box":
		if !n.parent.is("combo box") {
			at = place{clip: l.screen(), inPopup: true, list: n.key()}
		}
		if n.states&checked != 0 && len(n.children) == 0 { // a toggle button, with a table in a pop-up window
			l.opener = at.list
		}
	case n.floats():
		at.clip, at.inPopup = l.screen(), at.inPopup || n.parent != nil
	case n.clips():
		at.clip = at.clip.Intersect(n.box)
	}
	if isTable(n.role) && at.list != "" && at.list == l.opener && l.owner != nil {
		l.owner.reader.popups.remember(at.list, n.object)
	}
	at.inItem = at.inItem || isItem(n.role)
	return at
}

// inReadingOrder mends GTK's grids, which give their children in the order in which they were added.
func inReadingOrder(n *node) []*node {
	if n.role != "panel" || slices.ContainsFunc(n.children, func(child *node) bool { return child.reach.Empty() && len(child.children) > 0 }) {
		return n.children
	}
	return slices.SortedStableFunc(slices.Values(n.children), func(first, second *node) int {
		a, b := first.reach, second.reach
		switch {
		case a.Empty() || b.Empty(): // scrolled away, which is mostly below
			return b.Dy() - a.Dy()
		case a.Max.Y <= b.Min.Y || b.Max.Y <= a.Min.Y:
			return a.Min.Y - b.Min.Y
		}
		return a.Min.X - b.Min.X
	})
}

func (l *lister) describe(ctx context.Context, n *node, at place) (surface.Element, bool) {
	t := &target{object: n.object, listed: n, part: n.part, inPopup: at.inPopup, surface: l.owner}
	e := surface.Element{
		Node: t, Role: roles[n.role], Name: surface.Tidy(n.name), States: shownStates(n.role, n.states), List: at.list, Row: at.row,
		At: surface.Middle(cmp.Or(n.box.Intersect(at.clip), n.box)), InView: n.shows(at),
	}
	if l.query.Find != "" && isLabel(n.role) && !at.inItem {
		e.Role, e.States = surface.PlainText, 0
	}
	if e.Role == "" || n.isRedundant() {
		return e, false
	}
	switch e.Role {
	case surface.Combobox:
		l.describeDropDown(ctx, n, t, &e)
	case surface.Cell, surface.Option, surface.TreeItem:
		describeItem(n, &e)
		return e, e.Name != "" || n.role == "list item"
	case surface.Menu, surface.PlainText:
		return e, e.Name != ""
	case surface.Button:
		e.Name = cmp.Or(e.Name, n.innerName())
		if e.Name == "" {
			e.Name = n.tip(ctx)
		}
		if n.states&expandable != 0 && n.role == "toggle button" { // an expander, of which only the title takes clicks
			t.part, e.At = cornerPart{}, n.corner()
			e.States &^= surface.Checked
		}
	default:
		l.describeField(ctx, n, t, &e)
	}
	return e, true
}

func describeItem(n *node, e *surface.Element) {
	e.Name = cmp.Or(e.Name, n.innerName())
	if n.parent != nil && n.parent.width > 0 && n.index%n.parent.width > 0 && n.role == "tree item" { // Qt says it of every column
		e.States &^= surface.Collapsed | surface.Expanded
	}
	if e.Role == surface.Cell && e.List != "" {
		e.Role = surface.Option
	}
	if e.List != "" {
		e.Row = ""
	}
}

func (l *lister) describeField(ctx context.Context, n *node, t *target, e *surface.Element) {
	switch {
	case e.Name == "" && e.Row != "":
		e.Name, _, _ = strings.Cut(e.Row, surface.CellBreak)
	case e.Name == "" && e.Role != surface.TabRole && !isDialog(n.role):
		if e.Name = l.layout.label(ctx, n); e.Name == "" {
			e.Name = n.tip(ctx)
		}
	case n.parent != nil && n.name == n.parent.name && e.Role.IsField(): // Qt names it for its group
		e.Name = cmp.Or(l.layout.beside(n), e.Name)
	}
	switch {
	case e.Role == surface.Slider:
		e.Value = fmt.Sprint(n.number(ctx, "CurrentValue"))
		e.Range.Least, e.Range.Most = n.number(ctx, "MinimumValue"), n.number(ctx, "MaximumValue")
	case n.role == "text" || n.role == "spin button":
		e.Value = n.text(ctx, valueLength, false)
	case e.Role == surface.Checkbox && len(n.children) > 0: // a group, whose middle is some other control
		t.part, e.At = cornerPart{}, n.corner()
	}
}

func (n *node) corner() image.Point { return n.box.Min.Add(image.Pt(markSize/2, markSize/2)) }

// isRedundant reports whether a control cannot be seen, or is part of one that is listed.
func (n *node) isRedundant() bool {
	takesNoRoom := !n.hasSize && (n.states&showing != 0 || strings.HasSuffix(n.role, "header"))
	inner := n.parent.is("combo box") && (n.role == "text" || n.role == "combo box") || n.parent.is("table cell") && n.role == "table cell"
	return takesNoRoom || inner || n.isRowNumber()
}

// tickOf returns the tick box of one of Qt's items, which is no object of its own, and takes its state off the item.
func tickOf(n *node, item *surface.Element) (surface.Element, bool) {
	if !isItem(n.role) || n.states&(checkable|checked) == 0 || item.List != "" || len(n.children) > 0 {
		return surface.Element{}, false
	}
	item.States &^= surface.Checked
	t := *item.Node.(*target)
	t.part, t.isTick = tickPart{}, true
	tick := *item
	tick.Node, tick.Role, tick.At.X = &t, surface.Checkbox, n.box.Min.X+markSize/2
	tick.States = shownStates("check box", n.states&^(selected|focused|expandable|expanded))
	return tick, true
}
