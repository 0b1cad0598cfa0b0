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

// askListeners finds out what is handled above the lists in view whose rows would otherwise get no ref.
func askListeners(ctx context.Context, root *node) {
	var lists []*node
	root.walk(func(n *node) bool {
		if len(lists) < maxAsked && n.inView() && n.isInertList() {
			lists = append(lists, n)
			if n.tag == "tbody" {
				lists = append(lists, n.parent)
			}
		}
		return len(lists) < maxAsked
	})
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
	if frame.Call(ctx, "DOMDebugger.getEventListeners", object, &found) != nil || len(found.Listeners) > manyListeners {
		return
	}
	for _, listener := range found.Listeners {
		n.serves = n.serves || slices.Contains(otherClicks, listener.Type)
	}
}

// kind is a node's first class, which those of a series share.
func (n *node) kind() string {
	kind, _, _ := strings.Cut(strings.TrimSpace(n.get("class")), " ")
	return kind
}
