package native

import (
	"cmp"
	"context"
	"image"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/conc"

	"computer-mcp/internal/guest/surface"
)

const (
	walkLimit   = 4 * time.Second
	maxNodes    = 3000
	maxChildren = 600
)

// node is an accessible object with what is below it.
type node struct {
	object
	role     string
	states   states
	name     string
	ownName  string // as the application gives it
	box      image.Rectangle
	hasSize  bool            // also if it is out of view
	reach    image.Rectangle // its box or, if it only lays out, that around its children
	part     part
	drift    *drift
	parent   *node
	index    int // among its parent's children, read or not
	children []*node

	width   int  // the children to a row, if it is a table
	isSheet bool // a table that is too wide to have its cells as children
	whole   bool // it is in a dialog or a menu, which are listed with what is out of view
	crowded bool // it is in a tool bar with many buttons
	scrolls bool // it is in a GTK viewport, where what is scrolled away does not say that it shows
}

func (n *node) is(role string) bool { return n != nil && n.role == role }

// walker reads a tree, many nodes at a time, within bounds on time and size.
type walker struct {
	wide bool // whether what is out of view counts, and the buttons of crowded tool bars
	// unshown is whether what is visible counts even if it does not say that it shows.
	unshown bool
	// leaves are the roles below which nothing is wanted.
	leaves []string

	count   atomic.Int32
	passed  atomic.Int32 // controls that only a wide walk reads
	crowded atomic.Int32 // and buttons of crowded tool bars
	cut     atomic.Bool
}

var (
	// layoutRoles have nothing to tell but their children.
	layoutRoles = []string{"panel", "filler", "split pane", "layered pane", "root pane", "separator"}
	// childless are the roles whose children, if they have any, are not worth a call.
	childless = []string{"separator", "scroll bar", "icon", "radio button", "check menu item", "radio menu item"}
)

// read returns nil for what is not there to be seen.
func (w *walker) read(ctx context.Context, o object, parent *node) *node {
	return w.readChild(ctx, o, parent, 0)
}

func (w *walker) readChild(ctx context.Context, o object, parent *node, index int) *node {
	if w.count.Add(1) > maxNodes {
		w.cut.Store(true)
		return nil
	}
	n := &node{object: o, parent: parent, index: index}
	if parent != nil {
		n.whole, n.crowded, n.scrolls = parent.whole, parent.crowded, parent.scrolls
	}
	if n.states, _ = o.states(ctx); !w.wants(n) {
		return nil
	}
	n.role = o.role(ctx)
	if n.crowded && !w.wide && roles[n.role] == surface.Button && n.states&(checked|pressed|focused) == 0 {
		w.crowded.Add(1)
		return nil
	}
	n.whole = n.whole || isDialog(n.role) || isMenuItem(n.role)
	n.scrolls = n.role == "viewport" || n.scrolls && !n.hidesChildren()
	located := n.locate(ctx, parent)
	// LibreOffice keeps a second menu bar, of no height.
	if n.role == "menu bar" && n.extents(ctx).Empty() {
		return nil
	}
	var wg conc.WaitGroup
	if !slices.Contains(layoutRoles, n.role) {
		wg.Go(func() { n.name = o.name(ctx) })
		if !located {
			wg.Go(func() { n.measure(ctx) })
		}
	}
	children, first := w.childrenOf(ctx, n)
	n.crowded = n.crowded || n.role == "tool bar" && len(children) > surface.CrowdedBar
	n.children = make([]*node, len(children))
	for i, child := range children {
		wg.Go(func() { n.children[i] = w.readChild(ctx, child, n, first+i) })
	}
	wg.Wait()
	n.finish(ctx)
	return n
}

func (n *node) measure(ctx context.Context) {
	r := n.rectangle(ctx)
	n.box, n.hasSize = r.box(), r.Width > 0 && r.Height > 0
}

func (n *node) finish(ctx context.Context) {
	n.children = slices.DeleteFunc(n.children, func(child *node) bool { return child == nil })
	if len(n.children) > 0 && n.children[0].isViewport() && n.drift == nil {
		n.children[0].measure(ctx)
		n.children[0].reach = n.children[0].box
	}
	n.ownName = n.name
	n.refine(ctx)
	n.hasSize, n.reach = n.hasSize || !n.box.Empty(), n.box
	if n.box.Empty() {
		for _, child := range n.children {
			n.reach = n.reach.Union(child.reach)
		}
	}
}

// wants reports whether a node of which only the states are known is to be read.
func (w *walker) wants(n *node) bool {
	inList := n.parent != nil && (isTable(n.parent.role) || n.parent.role == "table cell" || n.parent.role == "list")
	switch {
	case n.states&defunct != 0:
		return false
	case n.states&showing != 0, n.states&visible != 0 && (w.unshown || n.scrolls):
		return true
	case inList && !w.wide && !n.whole && n.states&selectable != 0:
		w.passed.Add(1)
	}
	return inList && (w.wide || n.whole)
}

// hidesChildren reports whether those of its children that do not show are put away, and not just scrolled away.
func (n *node) hidesChildren() bool {
	return n.states&(expandable|expanded) == expandable || n.role == "page tab" && n.states&selected == 0 || n.role == "combo box" || isMenu(n.role)
}

// childrenOf returns the children to read, and the index of the first.
func (w *walker) childrenOf(ctx context.Context, n *node) (children []object, first int) {
	closedMenu := n.role == "menu" && n.parent.is("menu bar") && n.states&(selectable|selected) == selectable
	if closedMenu || slices.Contains(w.leaves, n.role) || slices.Contains(childless, n.role) {
		return nil, 0
	}
	count := int32(0)
	if n.states&managesDescendants != 0 || isTable(n.role) {
		count = property[int32](ctx, n.object, "Accessible", "ChildCount")
	}
	if isTable(n.role) {
		n.width = n.rowWidth(ctx, count)
	}
	if count >= 0 && count <= maxChildren {
		return n.object.children(ctx), 0
	}
	if n.hasSheetWidth(ctx) {
		n.isSheet = true
		return nil, 0
	}
	// Of a long table, the part that starts at the first row in view.
	w.cut.Store(true)
	start, box := int32(0), n.extents(ctx)
	if top, ok := n.related(ctx, "Component.GetAccessibleAtPoint", int32(box.Min.X+8), int32(box.Min.Y+36), onScreen); ok {
		_ = top.call(ctx, "Accessible.GetIndexInParent").Store(&start)
	}
	start = max(0, start)
	for i := start; i < min(count, start+maxChildren/2); i++ {
		child, ok := n.related(ctx, "Accessible.GetChildAtIndex", i)
		if !ok {
			break
		}
		children = append(children, child)
	}
	return children, int(start)
}

func (o object) hasSheetWidth(ctx context.Context) bool {
	return property[int32](ctx, o, "Table", "NColumns") > maxChildren/4
}

// frames returns the application's object for the window, then those for its open menus and other pop-ups.
func (s *Surface) frames(ctx context.Context) (frames []object, err error) {
	root, err := s.application(ctx)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	best := -1
	var popups []object
	for _, top := range root.children(ctx) {
		if state, _ := top.states(ctx); state&showing == 0 {
			continue
		}
		role, name := top.role(ctx), top.name(ctx)
		box := top.extents(ctx) // with the window manager's frame
		// A window that draws its own title bar may have no name.
		nameless := name == "" && role == "frame" && s.window.Title != "" && box != s.window.Bounds
		if role == "window" || role == "menu" || nameless {
			popups = append(popups, top)
			continue
		}
		score := max(0, 1<<20-abs(box.Max.X-s.window.Bounds.Max.X)-abs(box.Max.Y-s.window.Bounds.Max.Y)-abs(box.Dx()-s.window.Bounds.Dx()))
		if name == s.window.Title {
			score += 16
		}
		if score > best {
			best, frames = score, []object{top}
		}
	}
	if frames == nil {
		return nil, cmp.Or(context.Cause(ctx), error(surface.ErrUnreadable))
	}
	return append(frames, popups...), nil
}

func abs(n int) int { return max(n, -n) }

// trees reads the window and its pop-ups. It fails only if nothing at all could be read in time.
func (s *Surface) trees(ctx context.Context, w *walker) (trees []*node, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, walkLimit, surface.ErrApplicationHung)
	defer cancel()
	frames, err := s.frames(ctx)
	for _, frame := range frames {
		if tree := w.read(ctx, frame, nil); tree != nil {
			trees = append(trees, tree)
		}
	}
	if ctx.Err() != nil {
		w.cut.Store(true)
	}
	return trees, err
}

func (n *node) walk(visit func(*node) bool) {
	if visit(n) {
		for _, child := range n.children {
			child.walk(visit)
		}
	}
}
