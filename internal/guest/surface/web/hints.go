package web

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"computer-mcp/internal/guest/surface/elements"
)

const maxOptions = 12

// nameUnnamed gives a field the text beside it for a name, and anything else a hint from its markup.
func (c control) nameUnnamed(e *elements.Element) {
	if e.Name != "" || isDialog(c.role) {
		return
	}
	if c.tag == "input" || c.tag == "select" || c.tag == "textarea" {
		if e.Name = c.textBeside(); e.Name != "" {
			return
		}
	}
	var clues []string
	c.walk(func(n *node) bool {
		for _, clue := range []string{n.get("name"), n.get("id"), n.get("data-testid"), n.get("href"), n.get("src"), n.get("class")} {
			if clue != "" && !strings.HasPrefix(clue, "data:") {
				clues = append(clues, path.Base(clue))
			}
		}
		return len(clues) < 4
	})
	if len(clues) > 0 {
		e.States = append(e.States, fmt.Sprintf("hint=%q", elements.Shorten(elements.Tidy(strings.Join(clues, " ")), 48)))
	}
}

// textBeside returns the short text before a field, or after a box to tick.
func (c control) textBeside() string {
	siblings := c.parent.children
	at := slices.Index(siblings, c.node)
	side := slices.Clone(siblings[at+1:])
	if c.role != "checkbox" && c.role != "radio" {
		side = slices.Clone(siblings[:at])
		slices.Reverse(side)
	}
	for _, n := range side {
		if text := n.innerText(); n.markupRole() != "" || len(text) > 60 {
			break
		} else if text != "" {
			return strings.TrimSuffix(text, ":")
		}
	}
	return ""
}

// backdrop returns the topmost thing that is fixed over nearly all of the viewport, or nil.
func backdrop(root *node) (top *node) {
	area := func(n *node) int { r := n.box.Intersect(root.clip); return r.Dx() * r.Dy() }
	root.walk(func(n *node) bool {
		if n.position == "fixed" && n.shown && n.solid && 10*area(n) >= 9*root.clip.Dx()*root.clip.Dy() && (top == nil || n.layer > top.layer) {
			top = n
		}
		return n.tag != "iframe"
	})
	return top
}

// under reports whether the node is painted below the backdrop. A frame's contents count as the frame.
func (n *node) under(backdrop *node) bool {
	layer := n.layer
	for above := n; backdrop != nil && above != nil && above != backdrop; above = above.parent {
		if above.tag == "iframe" {
			layer = above.layer
		}
		if above.parent == nil {
			return layer < backdrop.layer
		}
	}
	return false
}

// addMarkup adds what an agent needs in order to fill a field, and the accessibility tree leaves out.
func (c control) addMarkup(e *elements.Element) {
	switch kind := strings.ToLower(c.get("type")); {
	case c.isPassword():
		if e.Value, e.States = "", append(e.States, "password"); c.text != "" {
			e.States = append(e.States, "filled")
		}
	case c.tag == "input" && slices.Contains([]string{"date", "time", "datetime-local", "month", "week", "file", "color"}, kind):
		e.States = append(e.States, "type="+kind)
	case c.tag == "input" && kind == "number":
		e.Value = c.text // the tree rounds it
	case c.tag == "input" && kind == "range":
		e.Value, e.Scale = c.text, [3]float64{0, 100, 1}
		for i, name := range []string{"min", "max", "step"} {
			_, _ = fmt.Sscan(c.get(name), &e.Scale[i])
		}
		e.States = append(e.States, fmt.Sprintf("range=%v..%v", e.Scale[0], e.Scale[1]))
	case c.tag == "select" && e.Role == "combobox":
		var options []string
		c.walk(func(n *node) bool {
			if n.tag == "#text" && n.parent.tag == "option" {
				options = append(options, elements.Shorten(elements.Tidy(n.text), 30))
			}
			return true
		})
		if more := len(options) - maxOptions; more > 0 {
			options = append(options[:maxOptions], fmt.Sprintf("%d more", more))
		}
		e.States = append(e.States, fmt.Sprintf("options=%q", strings.Join(options, " | ")))
	}
}
