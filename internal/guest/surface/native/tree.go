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
	box      image.Rectangle
	drift    *drift
	name     string
	isSheet  bool // a table that is too wide to have its cells as children
	parent   *node
	children []*node
}

// walker reads a tree, many nodes at a time, within bounds on time and size.
type walker struct {
	wide  bool // whether rows that are scrolled out of view count
	count atomic.Int32
	cut   atomic.Bool
	// unshown is whether what is visible counts even if it does not say that it shows.
	unshown bool
	// leaves are the roles below which nothing is wanted.
	leaves []string
}

// layoutRoles have nothing to tell but their children.
var layoutRoles = []string{"panel", "filler", "split pane", "layered pane", "root pane", "separator", "scroll bar"}

// childless are the roles whose children, if they have any, are not worth a call.
var childless = []string{"separator", "scroll bar", "icon", "radio button", "check menu item", "radio menu item"}

func (w *walker) gaps() surface.Gaps { return surface.Gaps{Cut: w.cut.Load()} }

func (w *walker) read(ctx context.Context, o object, parent *node) *node {
	if w.count.Add(1) > maxNodes {
		w.cut.Store(true)
		return nil
	}
	n := &node{object: o, parent: parent}
	inList := parent != nil && slices.Contains([]string{"table", "tree table", "table cell"}, parent.role)
	n.states, _ = o.states(ctx)
	if n.states&defunct != 0 || n.states&showing == 0 && (!w.wide || !inList) && (!w.unshown || n.states&visible == 0) {
		return nil
	}
	n.role = o.role(ctx)
	located := n.locate(ctx, parent)
	var wg conc.WaitGroup
	if !slices.Contains(layoutRoles, n.role) {
		wg.Go(func() { n.name = o.name(ctx) })
		if !located {
			wg.Go(func() { n.box = o.extents(ctx) })
		}
	}
	children := w.childrenOf(ctx, n)
	n.children = make([]*node, len(children))
	for i, child := range children {
		wg.Go(func() { n.children[i] = w.read(ctx, child, n) })
	}
	wg.Wait()
	n.children = slices.DeleteFunc(n.children, func(child *node) bool { return child == nil })
	return n
}

func (w *walker) childrenOf(ctx context.Context, n *node) (children []object) {
	closedMenu := n.role == "menu" && n.parent != nil && n.parent.role == "menu bar" && n.states&(selectable|selected) == selectable
	if closedMenu || slices.Contains(w.leaves, n.role) || slices.Contains(childless, n.role) {
		return nil
	}
	count := int32(0)
	if n.states&managesDescendants != 0 {
		count = property[int32](ctx, n.object, "Accessible", "ChildCount")
	}
	if count >= 0 && count <= maxChildren {
		return n.object.children(ctx)
	}
	if n.hasSheetWidth(ctx) {
		n.isSheet = true
		return nil
	}
	// Of a long table, the part that starts at the first row in view.
	w.cut.Store(true)
	var first address
	start, box := int32(0), n.extents(ctx)
	if n.call(ctx, "Component.GetAccessibleAtPoint", int32(box.Min.X+8), int32(box.Min.Y+36), uint32(0)).Store(&first) == nil {
		_ = object{n.bus, first}.call(ctx, "Accessible.GetIndexInParent").Store(&start)
	}
	for i := max(0, start); i < min(count, start+maxChildren/2) && ctx.Err() == nil; i++ {
		var child address
		if n.call(ctx, "Accessible.GetChildAtIndex", i).Store(&child) == nil {
			children = append(children, n.objects([]address{child})...)
		}
	}
	return children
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
		if role == "window" || role == "menu" || name == "" && role == "frame" && s.window.Title != "" {
			popups = append(popups, top)
			continue
		}
		// Its box includes the window manager's frame.
		box := top.extents(ctx)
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
