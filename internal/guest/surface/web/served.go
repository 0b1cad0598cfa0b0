package web

import (
	"context"
	"slices"
	"strings"

	"github.com/sourcegraph/conc"

	"computer-mcp/internal/guest/browser/cdp"
)

const (
	maxAsked = 12
	// manyListeners are what a framework puts on the root of an application, whatever that handles.
	manyListeners = 40
)

// otherClicks are the events that invite a click, but of which a snapshot says nothing.
var otherClicks = []string{"dblclick", "pointerdown", "pointerup", "contextmenu"}

// askListeners finds out what is handled above the lists in view whose rows would otherwise get no ref, and which of
// the body's parts only listen as the root of an application.
func askListeners(ctx context.Context, root *node) {
	var lists []*node
	root.walk(func(n *node) bool {
		switch {
		case len(lists) >= maxAsked || n.tag == "#text" || !n.inView():
		case n.listens && n.tag == "div" && n.parent.tag == "body":
			lists = append(lists, n)
		case n.isInertList():
			lists = append(lists, n)
			if n.parent.wraps(n) {
				lists = append(lists, n.parent)
			}
		}
		return len(lists) < maxAsked
	})
	slices.SortFunc(lists, func(a, b *node) int { return a.order - b.order })
	lists = slices.Compact(lists)
	var asking conc.WaitGroup
	for _, list := range lists {
		asking.Go(func() { list.askListeners(ctx) })
	}
	asking.Wait()
}

// isInertList reports whether a node holds rows that nothing is known to make clickable, and that hold no control.
func (n *node) isInertList() bool {
	if n.tag != "ul" && n.tag != "ol" && n.tag != "tbody" && (n.tag != "div" || !n.holdsSeries()) || n.listens {
		return false
	}
	at := slices.IndexFunc(n.children, func(row *node) bool { return row.tag != "#text" && row.inView() && !row.pseudo })
	if at < 0 || n.children[at].box.Dy() > tallestCell {
		return false
	}
	inert := true
	n.children[at].walk(func(below *node) bool {
		inert = inert && !below.listens && (below.tag == "#text" || below.markupRole() == "")
		return inert
	})
	return inert
}

func (n *node) askListeners(ctx context.Context) {
	frame := n.in.frame
	var resolved struct{ Object struct{ ObjectID string } }
	if frame.Call(ctx, "DOM.resolveNode", cdp.Params{"backendNodeId": n.id}, &resolved) != nil {
		return
	}
	object := cdp.Params{"objectId": resolved.Object.ObjectID}
	defer frame.Send("Runtime.releaseObject", object)
	var found struct{ Listeners []struct{ Type string } }
	if frame.Call(ctx, "DOMDebugger.getEventListeners", object, &found) != nil {
		return
	}
	if len(found.Listeners) > manyListeners {
		n.listens = false
		return
	}
	for _, listener := range found.Listeners {
		n.serves = n.serves || slices.Contains(otherClicks, listener.Type)
	}
}

// isServedRow reports whether a node is one of a series of items that have one handler for them all, close above them.
func (n *node) isServedRow() bool {
	const farthest = 3
	byTag := n.isRow() && n.tag != "article"
	if !byTag && n.tag != "div" && n.tag != "span" || n.box.Dy() > tallestCell || n.parent.tag == "thead" {
		return false
	}
	for above, depth := n.parent, 0; above != nil && above.tag != "body" && depth < farthest; above, depth = above.parent, depth+1 {
		if above.listens || above.serves {
			return (byTag && !n.isHeaderRow() || !byTag && above.servesSeries(n.parent)) && n.legibleText() != ""
		}
		if !byTag && (above.parent == nil || !above.parent.wraps(above)) {
			break
		}
	}
	return false
}

func (n *node) isHeaderRow() bool {
	return n.tag == "tr" && !slices.ContainsFunc(n.children, func(cell *node) bool { return cell.tag == "td" })
}

// servesSeries tells the items of a list from the parts of one thing that listens, such as the cells of a row.
func (n *node) servesSeries(list *node) bool {
	if !list.holdsSeries() || n.tag == "form" || n.isRow() || n.parent.holdsSeries() && n.box.Dy() <= tallestCell {
		return false
	}
	first := list.firstParts()
	return areStacked(first) && first[0].isBlock() || n.cursor != "pointer" && len(first) > 2
}

func areStacked(series []*node) bool { return series[1].box.Min.Y >= series[0].box.Max.Y-1 }

// wraps reports whether a node shows nothing but that child, or is the table of it.
func (n *node) wraps(child *node) bool { return child.tag == "tbody" || len(n.firstParts()) == 1 }

// firstParts returns the first few children that are elements and show.
func (n *node) firstParts() (first []*node) {
	const few = 3
	for _, child := range n.children {
		if len(first) == few {
			break
		}
		if child.tag != "#text" && child.shown && !child.pseudo {
			first = append(first, child)
		}
	}
	return first
}

// holdsSeries reports whether a node's first children are alike: of one tag, with a class in common or none.
func (n *node) holdsSeries() bool {
	first := n.firstParts()
	if len(first) < 2 || n.tag == "body" {
		return false
	}
	classes := strings.Fields(first[0].get("class"))
	return !slices.ContainsFunc(first[1:], func(other *node) bool {
		own := strings.Fields(other.get("class"))
		shared := slices.ContainsFunc(own, func(class string) bool { return slices.Contains(classes, class) })
		return other.tag != first[0].tag || !shared && len(own)+len(classes) > 0
	})
}
