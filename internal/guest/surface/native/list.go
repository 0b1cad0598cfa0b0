package native

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"computer-mcp/internal/guest/surface/elements"
)

// roleWords gives the web's word for each role that is listed.
var roleWords = map[string]string{
	"button": "button", "push button": "button", "toggle button": "button", "push button menu": "button", "table column header": "button",
	"check box": "checkbox", "switch": "switch", "radio button": "radio", "link": "link", "combo box": "combobox", "slider": "slider",
	"text": "textbox", "entry": "textbox", "password text": "textbox", "terminal": "terminal", "spin button": "spinbutton",
	"menu": "menu", "menu item": "menuitem", "check menu item": "menuitemcheckbox", "radio menu item": "menuitemradio",
	"page tab": "tab", "list item": "option", "tree item": "treeitem", "table cell": "cell", "heading": "heading",
	"dialog": "dialog", "alert": "dialog",
}

const (
	valueLength   = 300
	terminalLines = 40
)

func isLabel(role string) bool { return role == "label" || role == "static" || role == "statusbar" }

// lister turns trees into a listing.
type lister struct {
	query elements.Query
	elements.Listing
	seen map[address]bool // a menu is below both its opener and its own window
}

// place is where in a tree a node is.
type place struct {
	clip    image.Rectangle
	inPopup bool
	list    string // the key of the drop-down that it is in
}

// List returns the elements of the application's window.
func (a *App) List(ctx context.Context, q elements.Query) (elements.Listing, error) {
	w := &walker{wide: q.Wide()}
	trees, err := a.trees(ctx, w)
	return list(ctx, trees, q, w), err
}

func list(ctx context.Context, trees []*node, q elements.Query, w *walker) elements.Listing {
	ctx, cancel := context.WithTimeout(ctx, walkLimit)
	defer cancel()
	l := &lister{query: q, seen: map[address]bool{}}
	for i, tree := range trees {
		l.visit(ctx, tree, nil, place{clip: everywhere, inPopup: i > 0})
	}
	l.Notes = append(l.Notes, w.notes()...)
	return l.Listing
}

var everywhere = image.Rect(0, 0, 1<<15, 1<<15)

func (l *lister) visit(ctx context.Context, n *node, siblings []*node, at place) {
	// LibreOffice keeps a second menu bar, of no height.
	if l.seen[n.address] || n.role == "menu bar" && n.box.Empty() {
		return
	}
	l.seen[n.address] = true
	inView := n.states&showing != 0 && n.box.Overlaps(at.clip)
	if isLabel(n.role) && inView && elements.Tidy(n.name) != "" {
		l.Texts = append(l.Texts, elements.Tidy(n.name))
	}
	if e, ok := l.describe(ctx, n, siblings, at); ok {
		switch e.InView = inView; {
		case !inView && !l.query.Wide():
			l.Beyond++
		case l.query.Matches(e.Role, e.Name, e.Value):
			l.Elements = append(l.Elements, e)
		}
		if e.Role == "cell" || e.Role == "option" || e.Role == "button" {
			return
		}
	}
	switch n.role {
	case "scroll pane":
		at.clip = at.clip.Intersect(n.box)
	case "combo box":
		at = place{clip: everywhere, inPopup: true, list: n.key()}
	case "menu", "popup menu", "dialog", "alert":
		at.clip, at.inPopup = everywhere, true
	}
	for _, child := range inReadingOrder(n) {
		l.visit(ctx, child, n.children, at)
	}
}

// inReadingOrder mends GTK's grids, which give their children in the order in which they were added.
func inReadingOrder(n *node) []*node {
	if n.role != "panel" || slices.ContainsFunc(n.children, func(child *node) bool { return child.box.Empty() }) {
		return n.children
	}
	return slices.SortedStableFunc(slices.Values(n.children), func(a, b *node) int {
		if a.box.Max.Y <= b.box.Min.Y || b.box.Max.Y <= a.box.Min.Y {
			return a.box.Min.Y - b.box.Min.Y
		}
		return a.box.Min.X - b.box.Min.X
	})
}

func (l *lister) describe(ctx context.Context, n *node, siblings []*node, at place) (elements.Element, bool) {
	e := elements.Element{
		Node: &target{n.object, at.clip, at.inPopup, n.drift}, Role: roleWords[n.role], Name: elements.Tidy(n.name),
		At: elements.Middle(cmp.Or(n.box.Intersect(at.clip), n.box)), States: n.stateWords(), List: at.list,
	}
	if l.query.Find != "" && isLabel(n.role) {
		e.Role, e.States = "text", nil
	}
	switch e.Role {
	case "textbox", "spinbutton":
		if e.Name = cmp.Or(e.Name, labelBeside(n, siblings)); n.role != "password text" {
			e.Value = n.text(ctx, valueLength, false)
		}
	case "terminal":
		lines := strings.Split(strings.TrimRight(n.text(ctx, 20_000, true), "\n "), "\n")
		l.Texts = append(l.Texts, slices.DeleteFunc(lines[max(0, len(lines)-terminalLines):], func(line string) bool { return line == "" })...)
	case "slider":
		e.Value = fmt.Sprint(property[float64](ctx, n.object, "Value", "CurrentValue"))
	case "combobox":
		if label := labelBeside(n, siblings); label != "" && label != e.Name {
			e.Name, e.Value = label, e.Name
		}
	case "cell", "option", "button", "tab":
		if e.Name == "" && e.Role != "tab" {
			e.Name = cmp.Or(n.innerName(), elements.Tidy(property[string](ctx, n.object, "Accessible", "Description")))
		}
	}
	return e, e.Role != "" && (!n.box.Empty() || n.states&showing == 0) && (e.Name != "" || e.Role != "cell" && e.Role != "menu")
}

func (n *node) stateWords() (words []string) {
	for _, s := range []struct {
		states
		word string
	}{{checked, "checked"}, {pressed, "pressed"}, {selected, "selected"}, {expanded, "expanded"}, {focused, "focused"}} {
		if n.states&s.states != 0 {
			words = append(words, s.word)
		}
	}
	if n.states&checked == 0 && slices.Contains([]string{"check box", "radio button", "check menu item"}, n.role) {
		words = append(words, "unchecked")
	}
	if n.states&sensitive == 0 && n.states&showing != 0 {
		words = append(words, "disabled")
	}
	if n.role == "password text" {
		words = append(words, "password")
	}
	return words
}

// innerName names a control by what it holds: its label, or failing that its icon.
func (n *node) innerName() string {
	var label, icon string
	n.walk(func(below *node) bool {
		if below.role == "icon" {
			icon = cmp.Or(icon, below.name)
		} else {
			label = cmp.Or(label, below.name)
		}
		return label == ""
	})
	return elements.Tidy(cmp.Or(label, icon))
}

// labelBeside returns the nearest label to a field's left.
func labelBeside(n *node, siblings []*node) (name string) {
	nearest := 0
	for _, s := range siblings {
		if isLabel(s.role) && s.box.Max.X <= n.box.Min.X && s.box.Max.X > nearest && s.box.Min.Y < n.box.Max.Y && n.box.Min.Y < s.box.Max.Y {
			name, nearest = s.name, s.box.Max.X
		}
	}
	return strings.TrimSuffix(elements.Tidy(name), ":")
}
