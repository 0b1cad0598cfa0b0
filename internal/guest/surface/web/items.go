package web

import (
	"cmp"
	"slices"
	"strings"

	"computer-mcp/internal/guest/surface"
)

const (
	maxPeers    = 12 // to each side
	maxRowDepth = 10
	maxPieces   = 24 // of a row
	maxOwnText  = 2000
)

// items works out what each control of a document stands for. A row is known by its shape, whatever its tags:
// it is the branch that holds the control, beside other branches that hold one in the same place.
type items struct {
	doc     *document
	shapes  map[shape][]*node
	facts   map[*node]facts
	alike   map[[2]string]int // by role and name
	clauses map[*node][]piece
	rows    map[*node]string
	rowsOf  map[*node]row
	// sections is whether every control that is in no row is told by its part of the page, and not only twins.
	sections bool
}

type shape struct {
	path uint64
	role string
}

type facts struct {
	name, heading string
	headingNode   *node
	index         int // among those of its shape
}

// piece is a run of text in a row.
type piece struct {
	texts   []*node
	clauses []string
}

func newItems(doc *document, controls []control) *items {
	it := &items{
		doc: doc, shapes: map[shape][]*node{}, facts: make(map[*node]facts, len(controls)), alike: map[[2]string]int{}, clauses: map[*node][]piece{},
		rows: map[*node]string{}, rowsOf: map[*node]row{},
	}
	var heading string
	var headingNode *node
	for _, c := range controls {
		key, name := shape{c.path, c.role}, c.markupName()
		if c.role == "heading" {
			heading, headingNode = name, c.node
		}
		it.facts[c.node] = facts{name: name, heading: heading, headingNode: headingNode, index: len(it.shapes[key])}
		it.shapes[key] = append(it.shapes[key], c.node)
		it.alike[[2]string{c.role, name}]++
	}
	return it
}

func (c control) markupName() string {
	if c.holdsValue() || c.tag == "input" {
		field := cmp.Or(c.via, c.node)
		if name := cmp.Or(field.get("aria-label"), c.labelText, field.get("aria-labelledby"), field.get("placeholder")); name != "" {
			return name
		}
		text, _ := c.beside()
		return text
	}
	return cmp.Or(c.get("aria-label"), c.innerText(), c.get("title"))
}

// holdsValue reports whether the text inside a control is something other than its name.
func (c control) holdsValue() bool {
	role := surface.Role(c.role)
	return role.IsField() || role == surface.Listbox || isDialog(c.role)
}

// row is the nodes side by side that a control belongs with.
type row struct {
	nodes []*node
	depth int // of the control below the first
	peers []peer
	twins bool // whether a peer has the control's name
}

type peer struct {
	nodes []*node
	name  string
}

// identify sets an element's item and row, and gives its node the means to tell that it is unchanged.
func (it *items) identify(c control, e *surface.Element) {
	known, r := it.facts[c.node], it.rowOf(c)
	pieces := it.piecesOf(r.nodes, c.node)
	item := surface.Item{
		Document: c.in.frame.Key() + c.frameID, Place: it.place(c), Alike: it.alike[[2]string{c.role, known.name}] > 1,
	}
	var others [][]string
	for _, p := range r.peers {
		item.Peers = append(item.Peers, p.name)
		others = append(others, clausesOf(it.piecesOf(p.nodes, nil)))
	}
	distinct := len(r.peers) > 0 && !r.twins && known.name != "" && len(slices.Compact(slices.Sorted(slices.Values(item.Peers)))) == len(r.peers)
	item.Named = distinct && !r.namedByChance(c, pieces)
	item.Among(clausesOf(pieces), others)
	e.Item = item
	e.Row = it.rowText(c)
	if !r.twins { // whose rows may tell a script what each is for
		e.Address = c.address()
	}
	t := c.target(it.doc.page)
	t.isRange = cmp.Or(c.via, c.stands, c.node).get("type") == "range"
	t.role, t.print = c.role, c.print(*e, r, pieces)
	if !item.Named {
		t.key = item.Key
	}
	e.Node = t
}

// namedByChance reports whether a control follows its row's text in a list so short that "Edit" and "Delete", or
// "Activate" and "Deactivate", would pass for the names of items.
func (r row) namedByChance(c control, pieces []piece) bool {
	const few = 2
	if c.role != "button" && c.role != "link" || len(pieces) == 0 || !r.nodes[0].isRow() || len(r.peers) > few && r.peers[0].nodes != nil {
		return false
	}
	var first *node
	r.nodes[0].walk(func(n *node) bool {
		if first == nil && (n == c.node || n == pieces[0].texts[0]) {
			first = n
		}
		return first == nil
	})
	return first != c.node
}

// place leaves out a heading's numbers, which may tick.
func (it *items) place(c control) string {
	place := strings.TrimSuffix(it.doc.page.top.Tab.URL, "#") + " " + strings.Map(dropDigit, it.facts[c.node].heading)
	for above := c.parent; above != nil; above = above.parent {
		if isDialog(above.get("role")) || above.tag == "dialog" {
			dialog := it.pieces(above)
			return place + " " + strings.Join(clausesOf(dialog[:min(2, len(dialog))]), " ")
		}
	}
	return place
}

func dropDigit(r rune) rune {
	if '0' <= r && r <= '9' {
		return -1
	}
	return r
}

func (it *items) rowOf(c control) row {
	r, known := it.rowsOf[c.node]
	if !known {
		r = it.findRow(c)
		it.rowsOf[c.node] = r
	}
	return r
}

// findRow returns the innermost row that tells a control from others of its name. Failing that, it is the
// innermost one with any text, and then the nearest series, which has only names.
func (it *items) findRow(c control) row {
	known, ok := it.facts[c.node]
	if !ok {
		return row{}
	}
	all := it.shapes[shape{c.path, c.role}]
	near := all[max(0, known.index-maxPeers):min(len(all), known.index+maxPeers+1)]
	branches := slices.Clone(near)
	var withText, series row
	for branch, depth := c.node, 0; branch.parent != nil && depth < maxRowDepth; branch, depth = branch.parent, depth+1 {
		r := it.rowAt(c.node, branch, near, branches)
		r.depth = depth
		hasText := (len(r.peers) > 0 || branch.isRow()) && len(it.piecesOf(r.nodes, c.node)) > 0
		switch {
		case branch.isCell() || branch.tag == "body":
		case hasText && r.twins:
			return r
		case r.twins && it.spread(&r, c.node):
			return r
		case hasText && withText.nodes == nil:
			withText = r
		case len(r.peers) > 0 && series.peers == nil:
			series = row{peers: r.peers, twins: r.twins}
		}
		for i, other := range branches {
			branches[i] = cmp.Or(other.parent, other)
		}
	}
	return withText.or(series)
}

// or returns the series if there is no row, and otherwise lends its names to a row that has no peers.
func (r row) or(series row) row {
	if r.nodes == nil {
		return series
	}
	if r.peers == nil && !series.twins {
		for _, p := range series.peers {
			r.peers = append(r.peers, peer{name: p.name})
		}
	}
	return r
}

// rowAt returns a branch with its peers. Of several controls in a branch, the peer is the one in the same turn.
func (it *items) rowAt(own, branch *node, near, branches []*node) row {
	r := row{nodes: []*node{branch}}
	at, name := slices.Index(near, own), it.facts[own].name
	turn := at - slices.Index(branches, branch)
	for first := 0; first < len(near); {
		other, end := branches[first], first+1
		for end < len(near) && branches[end] == other {
			end++
		}
		if other != branch && other.parent == branch.parent {
			p := peer{nodes: []*node{other}, name: it.facts[near[min(first+turn, end-1)]].name}
			if slices.ContainsFunc(near[first:end], func(n *node) bool { return it.facts[n].name == name }) {
				p.name, r.twins = name, true
			}
			r.peers = append(r.peers, p)
		}
		first = end
	}
	return r
}

// spread widens a row that has no text over the siblings between it and the next, as in a grid with no element
// for a row. It reports whether those have text.
func (it *items) spread(r *row, own *node) bool {
	siblings := r.nodes[0].parent.children
	bounds := []int{slices.Index(siblings, r.nodes[0])}
	for _, p := range r.peers {
		bounds = append(bounds, slices.Index(siblings, p.nodes[0]))
	}
	sorted := slices.Sorted(slices.Values(bounds))
	leads := own.tag == "input" && (own.get("type") == "checkbox" || own.get("type") == "radio") || len(it.piecesOf(siblings[:sorted[0]], nil)) == 0
	stretch := func(at int) []*node {
		i := slices.Index(sorted, at)
		switch {
		case leads && i+1 < len(sorted):
			return siblings[at:sorted[i+1]]
		case leads:
			return siblings[at:min(len(siblings), 2*at-sorted[i-1])]
		case i > 0:
			return siblings[sorted[i-1]+1 : at+1]
		}
		return siblings[max(0, 2*at-sorted[1]+1) : at+1]
	}
	if len(it.piecesOf(stretch(bounds[0]), own)) == 0 {
		return false
	}
	r.nodes = stretch(bounds[0])
	for i := range r.peers {
		r.peers[i].nodes = stretch(bounds[i+1])
	}
	return true
}

func (n *node) isCell() bool {
	role := n.get("role")
	return n.display == "table-cell" || role == "cell" || role == "gridcell"
}

// piecesOf returns the text of some nodes, without that of the control that it is about.
func (it *items) piecesOf(nodes []*node, own *node) (all []piece) {
	for _, n := range nodes {
		for _, p := range it.pieces(n) {
			if len(all) < maxPieces && (own == nil || !p.texts[0].isWithin(own)) {
				all = append(all, p)
			}
		}
	}
	return all
}

// pieces leaves out the text of buttons and fields, which says what can be done and not to what.
func (it *items) pieces(root *node) []piece {
	all, known := it.clauses[root]
	if known {
		return all
	}
	var run []*node
	flush := func() {
		var text strings.Builder
		for _, n := range run {
			text.WriteString(n.text)
		}
		if clauses := surface.Clauses(text.String()); clauses != nil {
			all = append(all, piece{texts: run, clauses: clauses})
		}
		run = nil
	}
	root.walk(func(n *node) bool {
		if len(run) > 0 && (n.parent != run[0].parent || n.tag != "#text" && n.tag != "#comment") {
			flush()
		}
		if n.tag == "#text" && n.shown && !n.parent.pseudo {
			run = append(run, n)
		}
		return len(all) < maxPieces && n.tag != "button" && n.tag != "select" && n.tag != "textarea" && n.get("role") != "button"
	})
	if len(run) > 0 {
		flush()
	}
	it.clauses[root] = all
	return all
}

func clausesOf(pieces []piece) (all []string) {
	for _, p := range pieces {
		all = append(all, p.clauses...)
	}
	return all
}
