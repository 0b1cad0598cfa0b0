package web

import (
	"context"
	"hash/maphash"
	"image"
	"slices"
	"strings"

	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/browser/cdp"
)

// The styles that a snapshot asks for, in the order of styleNames.
const (
	displayStyle = iota
	visibilityStyle
	cursorStyle
	overflowStyle
	positionStyle
	pointerStyle
	dotsStyle
	opacityStyle
	fillStyle
	shadowStyle
	groundStyle
	imageStyle
	clipStyle
	clipPathStyle
	zIndexStyle
)

var styleNames = strings.Fields(`display visibility cursor overflow position pointer-events -webkit-text-security
	opacity -webkit-text-fill-color text-shadow background-color background-image clip clip-path z-index`)

// snapshot is the documents of one process, as columns of numbers and a table of strings.
type snapshot struct {
	frame     *browser.Frame
	Strings   []string
	Documents []struct {
		FrameID, BaseURL             int
		ScrollOffsetX, ScrollOffsetY float64
		Nodes                        struct {
			ParentIndex, NodeType, NodeName, NodeValue, BackendNodeID []int
			Attributes                                                [][]int
			InputValue, TextValue, ContentDocumentIndex, PseudoType   sparse
			InputChecked, OptionSelected, IsClickable                 sparse
		}
		Layout struct {
			NodeIndex, PaintOrders []int
			Styles                 [][]int
			Bounds                 [][4]float64
		}
		TextBoxes struct {
			LayoutIndex []int
			Bounds      [][4]float64
		}
	}
}

// sparse is a column that only some nodes have.
type sparse struct{ Index, Value []int }

func (s *snapshot) text(index int) string {
	if index < 0 || index >= len(s.Strings) {
		return ""
	}
	return s.Strings[index]
}

func capture(ctx context.Context, f *browser.Frame) (*snapshot, error) {
	s := &snapshot{frame: f}
	return s, f.Call(ctx, "DOMSnapshot.captureSnapshot", cdp.Params{"computedStyles": styleNames, "includePaintOrder": true}, s)
}

// owner is an iframe element.
type owner struct {
	frame *browser.Frame
	id    int
}

func ownerOf(ctx context.Context, f *browser.Frame) (int, error) {
	var reply struct{ BackendNodeID int }
	err := f.Parent.Call(ctx, "DOM.getFrameOwner", cdp.Params{"frameId": f.ID}, &reply)
	return reply.BackendNodeID, err
}

// node is an element or a text, with shadow roots and frames flattened in.
type node struct {
	in       *snapshot
	frameID  string
	base     string // the address that its links start from
	order    int    // in the page
	id       int
	tag      string // in lower case; "#text" for a text
	text     string // of a text, or a field's value
	attrs    []int
	styles   []int  // nil unless it is laid out
	path     uint64 // a hash of its own and its ancestors' tags
	parent   *node
	children []*node

	display, cursor, overflow, position string
	shown                               bool // laid out, and not hidden
	legible                             bool // a person could see it, if need be by scrolling
	clipped                             bool // no scrolling would show it
	layer                               int  // in the order of painting
	solid                               bool // it takes clicks
	dotted                              bool // its text is drawn as dots
	listens, checked, pseudo            bool
	serves                              bool            // it handles other events than clicks for the rows in it
	celled, startsRow                   bool            // it is a cell of a row; it begins a line
	glued, blank                        bool            // its text touches that before it; it is a cell with nothing in it
	parted                              string          // from the sibling before it: by nothing, a space or a cell break
	box, line                           image.Rectangle // on the screen: all of it, and a text's first line
	clip                                image.Rectangle // where it can show
	corner                              image.Point     // of a document: where its start is on the screen
}

func (n *node) attr(name string) (value string, present bool) {
	for pair := range slices.Chunk(n.attrs, 2) {
		if n.in.text(pair[0]) == name {
			return n.in.text(pair[1]), true
		}
	}
	return "", false
}

func (n *node) get(name string) string {
	value, _ := n.attr(name)
	return value
}

func (n *node) style(which int) string {
	if n.styles == nil {
		return ""
	}
	return n.in.text(n.styles[which])
}

func (n *node) isWithin(outer *node) bool {
	for n != nil && n != outer {
		n = n.parent
	}
	return n != nil
}

// closest returns the node itself or the nearest above it that has a tag, or nil.
func (n *node) closest(tag string) *node {
	for n != nil && n.tag != tag {
		n = n.parent
	}
	return n
}

func (n *node) inView() bool { return n.shown && n.box.Overlaps(n.clip) }

// walk visits the node and, while visit returns true, what is below it.
func (n *node) walk(visit func(*node) bool) {
	if visit(n) {
		for _, child := range n.children {
			child.walk(visit)
		}
	}
}

var pathSeed = maphash.MakeSeed()

type builder struct {
	page     *page
	embedded map[owner]*snapshot
}

// document builds one document's tree. Its viewport's corner is at origin, and it can show within clip.
func (b *builder) document(ctx context.Context, s *snapshot, index int, origin image.Point, clip image.Rectangle, parent *node) *node {
	if index >= len(s.Documents) || len(s.Documents[index].Nodes.ParentIndex) == 0 {
		return &node{in: s, parent: parent}
	}
	d, nodes := &s.Documents[index], s.nodes(index, origin, b.page.pinch)
	nodes[0].parent, nodes[0].clip = parent, clip
	nodes[0].corner = origin.Sub(b.page.scale(d.ScrollOffsetX, d.ScrollOffsetY, b.page.pinch))
	// inner is where each node's children can show, and positioned where its absolutely placed ones can.
	inner, positioned := make([]image.Rectangle, len(nodes)), make([]image.Rectangle, len(nodes))
	inner[0], positioned[0] = clip, clip
	for i := 1; i < len(nodes); i++ {
		n, above := &nodes[i], max(0, d.Nodes.ParentIndex[i])
		n.parent, n.clip, positioned[i] = &nodes[above], inner[above], positioned[above]
		n.parent.children = append(n.parent.children, n)
		n.path = 31*n.parent.path + maphash.String(pathSeed, n.tag)
		switch n.position {
		case "fixed":
			n.clip = clip
		case "absolute":
			n.clip = positioned[above]
		}
		inner[i] = n.clip
		if n.clips() {
			inner[i] = n.clip.Intersect(n.box)
		}
		if n.position != "" && n.position != "static" {
			positioned[i] = inner[i]
		}
		if n.shown && !n.box.Empty() && (n.tag == "iframe" || n.tag == "frame" || n.tag == "object" || n.tag == "embed") {
			if at, ok := slices.BinarySearch(d.Nodes.ContentDocumentIndex.Index, i); ok {
				b.embed(ctx, n, s, d.Nodes.ContentDocumentIndex.Value[at])
			} else if other := b.embedded[owner{s.frame, n.id}]; other != nil {
				b.embed(ctx, n, other, 0)
			}
		}
	}
	return &nodes[0]
}

// clips leaves out the root and the body, whose overflow is the viewport's.
func (n *node) clips() bool {
	return n.overflow != "" && n.overflow != "visible" && n.display != "inline" && n.tag != "html" && n.tag != "body"
}

func (b *builder) embed(ctx context.Context, frame *node, s *snapshot, index int) {
	origin := frame.box.Min
	if model, err := boxModel(ctx, frame.in.frame, frame.id); err == nil {
		origin = origin.Add(b.page.scale(model.Content[0]-model.Border[0], model.Content[1]-model.Border[1], b.page.zoom))
	}
	frame.children = append(frame.children, b.document(ctx, s, index, origin, frame.box.Intersect(frame.clip), frame))
}

// boxes are an element's corners, in CSS pixels of its process's topmost viewport.
type boxes struct{ Content, Border [8]float64 }

func boxModel(ctx context.Context, f *browser.Frame, id int) (boxes, error) {
	var reply struct{ Model boxes }
	err := f.Call(ctx, "DOM.getBoxModel", cdp.Params{"backendNodeId": id}, &reply)
	return reply.Model, err
}

// nodes turns one document's columns into nodes that are not yet linked.
func (s *snapshot) nodes(index int, origin image.Point, pinch float64) []node {
	d := &s.Documents[index]
	nodes := make([]node, len(d.Nodes.ParentIndex))
	for i := range nodes {
		nodes[i] = node{
			in: s, frameID: s.text(d.FrameID), base: s.text(d.BaseURL), id: d.Nodes.BackendNodeID[i], attrs: d.Nodes.Attributes[i],
			tag: strings.ToLower(s.text(d.Nodes.NodeName[i])), text: s.text(d.Nodes.NodeValue[i]),
		}
	}
	for _, column := range []sparse{d.Nodes.InputValue, d.Nodes.TextValue} {
		for at, i := range column.Index {
			nodes[i].text = s.text(column.Value[at])
		}
	}
	for _, i := range slices.Concat(d.Nodes.InputChecked.Index, d.Nodes.OptionSelected.Index) {
		nodes[i].checked = true
	}
	for _, i := range d.Nodes.IsClickable.Index {
		nodes[i].listens = true
	}
	for _, i := range d.Nodes.PseudoType.Index {
		nodes[i].pseudo = true
	}
	place := func(r [4]float64) image.Rectangle {
		x, y := r[0]-d.ScrollOffsetX, r[1]-d.ScrollOffsetY
		return image.Rect(int(x*pinch), int(y*pinch), int((x+r[2])*pinch), int((y+r[3])*pinch)).Add(origin)
	}
	for at, i := range d.Layout.NodeIndex {
		n, styles := &nodes[i], d.Layout.Styles[at]
		n.box = n.box.Union(place(d.Layout.Bounds[at]))
		if len(styles) < len(styleNames) {
			continue
		}
		n.styles, n.layer = styles, d.Layout.PaintOrders[at]
		n.solid, n.dotted = n.style(pointerStyle) != "none", !slices.Contains([]string{"", "none"}, n.style(dotsStyle))
		n.shown, n.cursor = n.style(visibilityStyle) == "visible", n.style(cursorStyle)
		if n.tag != "#text" { // which reports its parent's style
			n.display, n.overflow, n.position = n.style(displayStyle), n.style(overflowStyle), n.style(positionStyle)
		}
	}
	for at, layout := range slices.Backward(d.TextBoxes.LayoutIndex) {
		nodes[d.Layout.NodeIndex[layout]].line = place(d.TextBoxes.Bounds[at])
	}
	return nodes
}
