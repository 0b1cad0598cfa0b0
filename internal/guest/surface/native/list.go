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

// roles gives the web's word for each role that is listed.
var roles = map[string]surface.Role{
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
	query surface.Query
	owner *Surface // nil around a page
	surface.Listing
	seen    map[address]bool // a menu is below both its opener and its own window
	parents []*node          // of each element
	opener  string           // the key of a drop-down that is open, but does not hold its options
}

// place is where in a tree a node is.
type place struct {
	clip    image.Rectangle
	inPopup bool
	list    string // the key of the drop-down that it is in
	parent  *node
}

func list(ctx context.Context, owner *Surface, trees []*node, q surface.Query, w *walker) surface.Listing {
	ctx, cancel := context.WithTimeout(ctx, walkLimit)
	defer cancel()
	l := &lister{query: q, owner: owner, seen: map[address]bool{}}
	for i, tree := range trees {
		l.visit(ctx, tree, nil, place{clip: everywhere, inPopup: i > 0, list: l.opener})
	}
	l.Gaps = w.gaps()
	l.Gaps.Cut = l.Gaps.Cut || ctx.Err() != nil
	if len(trees) > 0 {
		identify(l.Elements, l.parents, trees[0])
	}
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
	if isLabel(n.role) && inView && surface.Tidy(n.name) != "" {
		l.Texts = append(l.Texts, surface.Tidy(n.name))
	}
	if e, ok := l.describe(ctx, n, siblings, at); ok {
		e.InView = inView
		switch {
		case !inView && !l.query.Wide():
			l.Beyond++
		case l.query.Matches(string(e.Role), e.Name, e.Value):
			l.Elements, l.parents = append(l.Elements, e), append(l.parents, at.parent)
		}
		if e.Role == surface.Cell || e.Role == surface.Option || e.Role == surface.Button {
			return
		}
	}
	at = l.enter(n, at)
	for _, child := range inReadingOrder(n) {
		l.visit(ctx, child, n.children, at)
	}
}

// enter returns the place of a node's children.
func (l *lister) enter(n *node, at place) place {
	switch n.role {
	case "scroll pane":
		at.clip = at.clip.Intersect(n.box)
	case "combo box":
		at = place{clip: everywhere, inPopup: true, list: n.key()}
		if n.states&checked != 0 && len(n.children) == 0 { // a toggle button, with a table in a pop-up window
			l.opener = n.key()
		}
	case "menu", "popup menu", "dialog", "alert":
		at.clip, at.inPopup = everywhere, true
	}
	at.parent = n
	return at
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

func (l *lister) describe(ctx context.Context, n *node, siblings []*node, at place) (surface.Element, bool) {
	e := surface.Element{
		Node: &target{object: n.object, clip: at.clip, inPopup: at.inPopup, drift: n.drift, surface: l.owner, listedAs: n.name}, Role: roles[n.role], Name: surface.Tidy(n.name),
		At: surface.Middle(cmp.Or(n.box.Intersect(at.clip), n.box)), States: n.shownStates(), List: at.list,
	}
	if l.query.Find != "" && isLabel(n.role) {
		e.Role, e.States = surface.PlainText, 0
	}
	if e.Role == surface.Cell && at.list != "" && e.Name != "" {
		e.Role = surface.Option
	}
	switch e.Role {
	case surface.Textbox, surface.SpinButton:
		e.Name = cmp.Or(e.Name, labelBeside(n, siblings))
		if n.role != "password text" {
			e.Value = n.text(ctx, valueLength, false)
		}
	case surface.Terminal:
		lines := strings.Split(strings.TrimRight(n.text(ctx, 20_000, true), "\n "), "\n")
		l.Texts = append(l.Texts, slices.DeleteFunc(lines[max(0, len(lines)-terminalLines):], func(line string) bool { return line == "" })...)
	case surface.Slider:
		e.Value = fmt.Sprint(property[float64](ctx, n.object, "Value", "CurrentValue"))
		e.Range.Least, e.Range.Most = property[float64](ctx, n.object, "Value", "MinimumValue"), property[float64](ctx, n.object, "Value", "MaximumValue")
	case surface.Combobox:
		if label := labelBeside(n, siblings); label != "" && label != e.Name {
			e.Name, e.Value = label, e.Name
		} else if e.Name == "" {
			e.Name = n.label(ctx)
		}
	case surface.Cell, surface.Option, surface.Button:
		if e.Name == "" {
			e.Name = cmp.Or(n.innerName(), surface.Tidy(property[string](ctx, n.object, "Accessible", "Description")))
		}
	}
	return e, worthListing(n, e)
}

func worthListing(n *node, e surface.Element) bool {
	takesNoRoom := n.box.Empty() && n.states&showing != 0
	needsName := e.Role == surface.Cell || e.Role == surface.Menu
	return e.Role != "" && !takesNoRoom && (e.Name != "" || !needsName)
}

var stateMeanings = map[states]surface.States{
	checked: surface.Checked, pressed: surface.Pressed, selected: surface.Selected, expanded: surface.Expanded, focused: surface.Focused,
}

func (n *node) shownStates() (shown surface.States) {
	for state, meaning := range stateMeanings {
		if n.states&state != 0 {
			shown |= meaning
		}
	}
	if n.states&checked == 0 && slices.Contains([]string{"check box", "radio button", "check menu item"}, n.role) {
		shown |= surface.Unchecked
	}
	if n.states&sensitive == 0 && n.states&showing != 0 {
		shown |= surface.Disabled
	}
	if n.role == "password text" {
		shown |= surface.Password
	}
	return shown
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
	return surface.Tidy(cmp.Or(label, icon))
}

// label returns the name of what the application says is the object's label.
func (o object) label(ctx context.Context) string {
	const labelledBy = 2
	var relations []struct {
		Kind    uint32
		Targets []address
	}
	_ = o.call(ctx, "Accessible.GetRelationSet").Store(&relations)
	for _, relation := range relations {
		if labels := o.objects(relation.Targets); relation.Kind == labelledBy && len(labels) > 0 {
			return strings.TrimSuffix(surface.Tidy(labels[0].name(ctx)), ":")
		}
	}
	return ""
}

// labelBeside returns the nearest label to a field's left.
func labelBeside(n *node, siblings []*node) (name string) {
	nearest := 0
	for _, s := range siblings {
		if isLabel(s.role) && s.box.Max.X <= n.box.Min.X && s.box.Max.X > nearest && s.box.Min.Y < n.box.Max.Y && n.box.Min.Y < s.box.Max.Y {
			name, nearest = s.name, s.box.Max.X
		}
	}
	return strings.TrimSuffix(surface.Tidy(name), ":")
}
