package reply

import (
	"fmt"
	"slices"
	"strings"

	"computer-mcp/internal/guest/look"
	"computer-mcp/internal/guest/surface"
)

const maxNamedGone = 12

// changes is the block that says what appeared, changed or went.
func (w wording) changes(c look.Changes) string {
	changed, more := w.changedElements(c)
	lines := slices.Concat(w.withTexts(c.Now, changed, append([]int{}, c.NewTexts...), "+ "), more, newOrder(c.NewOrder), w.goneElements(c.Gone, c.Replaced && c.Situation.Front.Address != ""))
	lines = append(lines, w.goneTexts(c.GoneTexts)...)
	switch {
	case c.Unread != nil:
		lines = []string{w.noElements(c.Unread)}
	case len(lines) == 0 && len(c.Now.Elements)+len(c.Now.Texts) == 0:
		lines = []string{"No element or text in view changed. There is none; if it is still loading, wait_for its text."}
	case len(lines) == 0:
		lines = []string{"No element or text in view changed."}
	}
	if c.Carried > 0 {
		lines = append(lines, fmt.Sprintf("(%d links are as before, with the same refs)", c.Carried))
	}
	if c.Renewed > 0 {
		lines = append(lines, fmt.Sprintf("(%d more are as before, but their refs are not: use targets)", c.Renewed))
	}
	if c.Recounted {
		lines = append(lines, leftOut(c.Now, "are behind the dialog or menu")...)
	}
	lines = slices.Concat([]string{w.heading(c.Situation)}, lines, gapNotes(c.Now.Gaps))
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func (w wording) noElements(why error) string { return "No elements: " + w.failure(why) + "." }

// changedElements returns a line for each element, which is empty if that has not changed or does not fit, and a note on the latter.
func (w wording) changedElements(c look.Changes) (lines, note []string) {
	lines = w.elements(c.Now.Elements)
	room, more := maxChangeBytes, 0
	for i, k := range c.Now.Elements {
		switch {
		case c.Appeared[k.Ref]:
			lines[i] = "+ " + lines[i]
		case c.Changed[k.Ref]:
			lines[i] = "~ " + lines[i]
		default:
			lines[i] = ""
			continue
		}
		if room -= len(lines[i]) + 1; room < 0 {
			lines[i] = ""
			more++
		}
	}
	if more > 0 {
		note = []string{fmt.Sprintf("(%d more; computer_read lists them)", more)}
	}
	return lines, note
}

// withTexts puts a view's texts among the lines of its elements, in reading order. Only names the texts to give, if it is not nil.
func (w wording) withTexts(view look.View, elements []string, only []int, mark string) (lines []string) {
	said := w.saidBy(view.Elements, elements)
	foldBlanks(view.Elements, elements)
	room, more, next := maxNewTextBytes, 0, 0
	for i, text := range view.Texts {
		if only != nil && !slices.Contains(only, i) || said[strings.TrimRight(text, ": ")] {
			continue
		}
		place := len(elements)
		if i < len(view.Places) {
			place = max(next, min(place, view.Places[i]))
		}
		line := mark + "text " + w.quote(text, maxValue)
		if room -= len(line) + 1; room < 0 {
			more++
			continue
		}
		lines, next = append(append(lines, elements[next:place]...), line), place
	}
	lines = slices.DeleteFunc(append(lines, elements[next:]...), func(line string) bool { return line == "" })
	if more > 0 {
		lines = append(lines, fmt.Sprintf(`(more new text; computer_read with what: "text" gives it all: %d more lines)`, more))
	}
	return lines
}

// foldBlanks gives one line to each run of nameless controls that nothing but their places tells apart, as in a palette.
func foldBlanks(all []surface.Known, lines []string) {
	const fewest = 5
	alike := func(a, b int) bool {
		x, y := all[a], all[b]
		return lines[b] != "" && y.Name+y.Value == "" && !y.Role.IsField() && x.Role == y.Role && x.Hint == y.Hint && x.Row == y.Row && x.States == y.States
	}
	for first := range all {
		end := first
		for end < len(all) && alike(first, end) {
			end++
		}
		if end-first >= fewest {
			lines[first] += fmt.Sprintf(" and %d more like it, which all: true lists", end-first-1)
			clear(lines[first+1 : end])
		}
	}
}

// saidBy returns the texts that the lines of some elements give already, as a name or a row.
func (w wording) saidBy(all []surface.Known, lines []string) map[string]bool {
	said := map[string]bool{}
	for i, k := range all {
		if lines[i] == "" {
			continue
		}
		said[strings.TrimRight(k.Name, ": ")] = true
		if row := otherCells(k.Element); strings.HasSuffix(lines[i], fmt.Sprintf(" in %q", w.secrets.hide(row))) {
			said[row], said[k.Row] = true, true
		}
	}
	return said
}

// leftOut counts the elements that a view lacks.
func leftOut(v look.View, covered string) (lines []string) {
	if v.Covered > 0 {
		lines = append(lines, fmt.Sprintf("(%d more %s)", v.Covered, covered))
	}
	if v.Crowded > 0 {
		lines = append(lines, fmt.Sprintf("(%d more are in toolbars; find lists them)", v.Crowded))
	}
	if v.Beyond > 0 {
		lines = append(lines, fmt.Sprintf("(%d more are out of view; find or all: true lists them)", v.Beyond))
	}
	return lines
}

func newOrder(refs []string) []string {
	if len(refs) == 0 {
		return nil
	}
	return []string{"~ new order: " + shorten(strings.Join(refs, " "), maxValue)}
}

func (w wording) goneElements(gone []surface.Known, withTheirPage bool) (lines []string) {
	if len(gone) > maxNamedGone || withTheirPage && len(gone) > 1 {
		return []string{fmt.Sprintf("- %d elements are gone or out of view", len(gone))}
	}
	for _, k := range gone {
		lines = append(lines, fmt.Sprintf("- %s %s %s%s", k.Ref, k.Role, w.quote(k.Name, maxRow), w.row(k.Element, false)))
	}
	return lines
}

func (w wording) goneTexts(gone []string) (lines []string) {
	if len(gone) > maxNamedGone {
		return []string{fmt.Sprintf("- %d lines of text are gone or out of view", len(gone))}
	}
	for _, text := range gone {
		lines = append(lines, "- text "+w.quote(text, maxRow))
	}
	return lines
}
