package web

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"computer-mcp/internal/guest/surface"
)

var inputTypes = []surface.InputType{
	surface.DateInput, surface.TimeInput, surface.DateTimeInput, surface.MonthInput, surface.WeekInput, surface.FileInput, surface.ColourInput,
}

// nameUnnamed gives a field the text beside it for a name, and anything else a hint from its markup.
func (c control) nameUnnamed(e *surface.Element) {
	if e.Name != "" || isDialog(c.role) {
		return
	}
	if c.tag == "input" || c.tag == "select" || c.tag == "textarea" {
		e.Name = c.textBeside()
	}
	if e.Name != "" {
		return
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
	e.Hint = surface.Tidy(strings.Join(clues, " "))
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
		if text := n.legibleText(); n.markupRole() != "" || len(text) > 60 {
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
func (c control) addMarkup(e *surface.Element) {
	if c.via != nil {
		e.Value = cmp.Or(e.Value, c.legibleText())
		c.node = c.via
	}
	switch kind := strings.ToLower(c.get("type")); {
	case c.isPassword():
		e.Value = ""
		e.States |= surface.Password
		if c.text != "" {
			e.States |= surface.Filled
		}
	case c.tag == "input" && slices.Contains(inputTypes, surface.InputType(kind)):
		e.Input = surface.InputType(kind)
	case c.tag == "input" && kind == "number":
		e.Value = c.text // the tree rounds it
	case c.tag == "input" && kind == "range":
		e.Value = c.text
		e.Range = surface.Range{Least: c.number("min", 0), Most: c.number("max", 100), Step: c.number("step", 1)}
		if strings.EqualFold(c.get("step"), "any") {
			e.Range.Step = 0
		}
	case c.role == "slider":
		e.Range = surface.Range{Least: c.number("aria-valuemin", 0), Most: c.number("aria-valuemax", 100)}
	case c.tag == "select" && e.Role == surface.Combobox:
		e.Options = []string{}
		c.walk(func(n *node) bool {
			if n.tag == "#text" && n.parent.tag == "option" {
				e.Options = append(e.Options, surface.Tidy(n.text))
			}
			return true
		})
	}
}

// number reads an attribute, as far as it is a number.
func (n *node) number(name string, fallback float64) float64 {
	value := fallback
	_, _ = fmt.Sscan(n.get(name), &value)
	return value
}
