package web

import (
	"cmp"
	"context"

	"computer-mcp/internal/guest/surface"
)

// Rivals takes a new snapshot, and asks for the names of only those controls that may be the one.
func (t *target) Rivals(ctx context.Context) ([]surface.Element, error) {
	p, err := openPage(ctx, t.frame.Tab, t.page.window)
	if err != nil {
		return nil, asObstacle(err)
	}
	doc, err := p.capture(ctx)
	if err != nil {
		return nil, asObstacle(err)
	}
	askListeners(ctx, doc.root)
	all := findControls(doc.root)
	it := newItems(doc, all)
	var chosen []control
	var found []surface.Element
	for _, c := range withNode(doc.root, all, t) {
		own := t.is(c.node)
		if !own && (c.role != t.role || c.in.frame.Key() != t.frame.Key() || !t.mayBe(it, c) || len(found) == surface.MaxListed) {
			continue
		}
		chosen, found = append(chosen, c), append(found, c.describe(p))
	}
	if !refine(ctx, chosen, found) {
		return nil, cmp.Or(context.Cause(ctx), error(surface.ErrTooLarge))
	}
	for i, c := range chosen {
		c.label(&found[i])
		it.identify(c, &found[i])
	}
	return found, nil
}

func (t *target) is(n *node) bool { return n.id == t.id && n.in.frame.Key() == t.frame.Key() }

// mayBe rules out a control whose row lacks the key, since a long table has thousands that are alike.
func (t *target) mayBe(it *items, c control) bool {
	const few = 20
	return len(t.key) == 0 || len(it.shapes[shape{c.path, c.role}]) < few || t.key.In(clausesOf(it.piecesOf(it.rowOf(c).nodes, c.node)))
}

// withNode adds the target's own node if it is a text.
func withNode(root *node, controls []control, t *target) []control {
	root.walk(func(n *node) bool {
		if t.role == "text" && n.tag == "#text" && t.is(n) {
			controls = append(controls, control{node: n, role: "text"})
		}
		return t.role == "text"
	})
	return controls
}
