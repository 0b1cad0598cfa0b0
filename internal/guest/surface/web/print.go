package web

import (
	"slices"
	"strings"

	"computer-mcp/internal/guest/surface"
)

// imprint is the texts that, if they are still the same, show that a node stands for the same item. The page checks
// that in the round trip that aims, so a new snapshot is needed only if they differ.
type imprint struct {
	Own   *string `json:"own,omitempty"` // nil for a field
	Label string  `json:"label"`
	Name  string  `json:"name"`
	Ticks bool    `json:"ticks"` // whether the numbers in those may change
	Depth int     `json:"depth"`
	// Row is the first texts below the ancestor at Depth, with nil for those that are no part of the key.
	Row []*string `json:"row"`
}

func (c control) print(e surface.Element, r row, pieces []piece) imprint {
	p := imprint{Label: c.labels(), Name: e.Name, Ticks: !e.Numbered() && c.role != "text"}
	if !c.holdsValue() && c.tag != "input" {
		var own strings.Builder
		c.eachText(func(text *node) bool {
			own.WriteString(text.text)
			return own.Len() < maxOwnText
		})
		p.Own = new(own.String())
	}
	if e.Item.Named || len(e.Item.Key) == 0 {
		return p
	}
	keyed := map[*node]bool{}
	for _, part := range slices.Concat(e.Item.Key, e.Item.Second) {
		first := slices.IndexFunc(pieces, func(p piece) bool { return slices.Contains(p.clauses, part.Text) })
		for _, text := range pieces[first].texts {
			if strings.TrimSpace(text.text) != "" {
				keyed[text] = true
			}
		}
	}
	outer := r.nodes[0]
	p.Depth = r.depth
	if len(r.nodes) > 1 {
		outer, p.Depth = outer.parent, r.depth+1
	}
	outer.eachText(func(text *node) bool {
		p.Row = append(p.Row, nil)
		if keyed[text] {
			p.Row[len(p.Row)-1] = new(text.text)
			delete(keyed, text)
		}
		return len(keyed) > 0
	})
	return p
}

// labels joins the attributes that may name a node, as the script does.
func (n *node) labels() string {
	labels := n.get("aria-label") + n.get("title") + n.get("placeholder") + n.get("alt")
	if n.tag == "input" && slices.Contains([]string{"button", "submit", "reset"}, n.get("type")) {
		labels += n.get("value")
	}
	var picture *node
	n.walk(func(below *node) bool {
		if picture == nil && below != n && below.tag == "img" {
			picture = below
			labels += below.get("alt")
		}
		return picture == nil
	})
	return labels
}

// eachText visits the texts that the scripts' textsIn yields, until visit returns false.
func (n *node) eachText(visit func(*node) bool) {
	more := true
	n.walk(func(below *node) bool {
		if more && below.tag == "#text" && strings.TrimSpace(below.text) != "" {
			more = visit(below)
		}
		return more && !below.pseudo && below.tag != "script" && below.tag != "style"
	})
}
