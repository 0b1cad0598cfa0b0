package web

import (
	"cmp"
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
