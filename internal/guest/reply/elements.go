package reply

import (
	"fmt"
	"slices"
	"strings"

	"computer-mcp/internal/guest/look"
	"computer-mcp/internal/guest/surface"
)

const (
	maxOptions   = 12
	maxOption    = 30 // characters
	maxLabel     = 40 // characters of a name in a message
	maxNamedGone = 12
)

// elements words elements, one a line.
func (w wording) elements(all []surface.Known) []string {
	type kind struct {
		role surface.Role
		name string
	}
	alike := map[kind]int{}
	for _, k := range all {
		alike[kind{k.Role, k.Name}]++
	}
	lines := make([]string, len(all))
	for i, k := range all {
		words := []string{k.Ref, string(k.Role), w.quote(k.Name, maxName), fmt.Sprintf("(%d,%d)", k.At.X, k.At.Y)}
		words = append(words, w.details(k.Element)...)
		hasTwin := k.Item.Alike || alike[kind{k.Role, k.Name}] > 1
		lines[i] = strings.Join(words, " ") + w.row(k.Element, hasTwin)
	}
	return lines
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
	if nameTells || e.Row == "" || e.Row == e.Name {
		return ""
	}
	return " in " + w.quote(e.Row, maxRow)
}

// label names an element in a message.
func (w wording) label(k surface.Known) string {
	return fmt.Sprintf("%s (%s %s)", k.Ref, k.Role, w.quote(k.Name, maxLabel))
}

// changes is the block that says what appeared, changed or went.
func (w wording) changes(c look.Changes) string {
	lines := slices.Concat(w.changedElements(c), newOrder(c.NewOrder), w.newTexts(c.NewTexts), w.goneElements(c.Gone))
	switch {
	case c.Unread != nil:
		lines = []string{"No elements: " + w.failure(c.Unread) + "."}
	case len(lines) == 0:
		lines = []string{"No element or text in view changed."}
	}
	lines = slices.Concat([]string{w.heading(c.Situation)}, lines, gapNotes(c.Now.Gaps))
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func (w wording) changedElements(c look.Changes) []string {
	var changed []string
	for i, line := range w.elements(c.Now.Elements) {
		switch ref := c.Now.Elements[i].Ref; {
		case c.Appeared[ref]:
			changed = append(changed, "+ "+line)
		case c.Changed[ref]:
			changed = append(changed, "~ "+line)
		}
	}
	lines := within(changed, maxChangeBytes)
	if more := len(changed) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("(%d more; computer_read lists them)", more))
	}
	return lines
}

func newOrder(refs []string) []string {
	if len(refs) == 0 {
		return nil
	}
	return []string{"~ new order: " + shorten(strings.Join(refs, " "), maxValue)}
}

func (w wording) newTexts(texts []string) []string {
	var all []string
	for _, text := range texts {
		all = append(all, "+ text "+w.quote(text, maxValue))
	}
	lines := within(all, maxNewTextBytes)
	if len(lines) < len(all) {
		lines = append(lines, `(more new text; computer_read with what: "text" gives it all)`)
	}
	return lines
}

func (w wording) goneElements(gone []surface.Known) (lines []string) {
	if len(gone) > maxNamedGone {
		return []string{fmt.Sprintf("- %d elements are gone or out of view", len(gone))}
	}
	for _, k := range gone {
		lines = append(lines, fmt.Sprintf("- %s %s %s%s", k.Ref, k.Role, w.quote(k.Name, maxRow), w.row(k.Element, false)))
	}
	return lines
}
