package web

import (
	"fmt"
	"slices"
	"strings"

	"computer-mcp/internal/guest/surface"
)

var inputTypes = []surface.InputType{
	surface.DateInput, surface.TimeInput, surface.DateTimeInput, surface.MonthInput, surface.WeekInput, surface.FileInput, surface.ColourInput,
}

// addMarkup adds what an agent needs in order to fill a field, and the accessibility tree leaves out.
func (c control) addMarkup(e *surface.Element) {
	if c.via != nil {
		if e.Value == "" && c.via.tag == "textarea" {
			e.Value = c.editorText()
		} else if e.Value == "" {
			e.Value = c.legibleText()
		}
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

// editorText returns the lines that an editor has drawn, from the top, without the numbers in its gutter.
func (n *node) editorText() string {
	lines := linesOf(n, func(*node) bool { return true })
	isNumber := func(l line) bool { return strings.Trim(l.String(), "0123456789") == "" }
	left := far
	for _, l := range lines {
		if !isNumber(l) {
			left = min(left, l[0].box.Min.X)
		}
	}
	lines = slices.DeleteFunc(lines, func(l line) bool { return isNumber(l) && l[0].box.Max.X <= left })
	slices.SortStableFunc(lines, func(a, b line) int { return a[0].box.Min.Y - b[0].box.Min.Y })
	var texts []string
	for _, l := range lines {
		texts = append(texts, l.String())
	}
	return strings.Join(texts, "\n")
}

// number reads an attribute, as far as it is a number.
func (n *node) number(name string, fallback float64) float64 {
	value := fallback
	_, _ = fmt.Sscan(n.get(name), &value)
	return value
}
