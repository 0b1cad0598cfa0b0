package reply

import (
	"fmt"
	"slices"
	"strings"

	"computer-mcp/internal/guest/surface"
)

const (
	maxOptions = 12
	maxOption  = 30 // characters
	maxLabel   = 40 // characters of a name in a message
)

// elements words elements, one a line. A row is given where it tells an element from others of its name.
func (w wording) elements(all []surface.Known) []string {
	type kind struct {
		role surface.Role
		name string
	}
	twins := map[kind][]surface.Known{}
	for _, k := range all {
		twins[kind{k.Role, k.Name}] = append(twins[kind{k.Role, k.Name}], k)
	}
	lines := make([]string, len(all))
	for i, k := range all {
		lines[i] = w.element(k, rowTells(k, twins[kind{k.Role, k.Name}]))
	}
	return lines
}

// rowTells takes an element and all those listed with its role and name, itself too.
func rowTells(k surface.Known, twins []surface.Known) bool {
	if len(twins) == 1 {
		return k.Item.Alike && k.Address == ""
	}
	return slices.ContainsFunc(twins, func(other surface.Known) bool {
		return other.Row != k.Row && (k.Address == "" || other.Address != k.Address)
	})
}

func (w wording) element(k surface.Known, withRow bool) string {
	words := []string{k.Ref, string(k.Role), w.quote(k.Name, maxName), fmt.Sprintf("(%d,%d)", k.At.X, k.At.Y)}
	return strings.Join(append(words, w.details(k.Element)...), " ") + w.row(k.Element, withRow)
}

func (w wording) details(e surface.Element) (words []string) {
	if e.Value != "" {
		value := w.clip(e.Value, maxValue)
		if e.Private && w.timeline {
			value = mask(e.Value)
		}
		words = append(words, fmt.Sprintf("value=%q", value))
	}
	if states := e.States &^ surface.Covered; states != 0 {
		words = append(words, states.String())
	}
	if e.Input != "" {
		words = append(words, "type="+string(e.Input))
	}
	if e.Range != (surface.Range{}) {
		words = append(words, fmt.Sprintf("range=%v..%v", e.Range.Least, e.Range.Most))
	}
	if e.Options != nil {
		words = append(words, fmt.Sprintf("options=%q", w.options(e.Options)))
	}
	if e.Hint != "" {
		words = append(words, "hint="+w.quote(e.Hint, maxRow))
	}
	if e.States.Has(surface.Covered) {
		words = append(words, surface.Covered.String())
	}
	if !e.InView {
		words = append(words, "offscreen")
	}
	return words
}

func (w wording) options(all []string) string {
	var shown []string
	for _, option := range all[:min(len(all), maxOptions)] {
		shown = append(shown, w.clip(option, maxOption))
	}
	if more := len(all) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("%d more", more))
	}
	return strings.Join(shown, " | ")
}

// row tells apart controls that have no name, or the same one.
func (w wording) row(e surface.Element, hasTwin bool) string {
	nameTells := !hasTwin && e.Name != "" && e.Role != surface.PlainText
	row := otherCells(e)
	if nameTells || row == "" {
		return ""
	}
	return " in " + w.quote(row, maxRow)
}

// otherCells returns an element's row without the cell that is just its name.
func otherCells(e surface.Element) string {
	if e.Row == e.Name {
		return ""
	}
	cells := strings.Split(e.Row, surface.CellBreak)
	if own := slices.Index(cells, e.Name); own >= 0 && e.Role != surface.PlainText {
		cells = slices.Delete(cells, own, own+1)
	}
	return strings.Join(cells, surface.CellBreak)
}

// label names an element in a message.
func (w wording) label(k surface.Known) string {
	return fmt.Sprintf("%s (%s %s)", k.Ref, k.Role, w.quote(k.Name, maxLabel))
}
