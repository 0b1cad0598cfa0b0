package web

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"computer-mcp/internal/guest/surface"
)

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// matches looks at the values that a listing shows of an element. A text is listed only if it matches.
func matches(q surface.Query, e surface.Element) bool {
	shown := append([]string{string(e.Role), e.Name, e.Value, e.States.String(), e.Hint}, e.Options...)
	if e.Input != "" {
		shown = append(shown, "type="+string(e.Input))
	}
	if e.Range != (surface.Range{}) {
		shown = append(shown, fmt.Sprintf("range=%v..%v", e.Range.Least, e.Range.Most))
	}
	return e.Role == surface.PlainText || q.Matches(shown...) || matchesCells(q, e.Row)
}

// withoutLabels drops the text of each label whose field is listed under that name.
func withoutLabels(found []surface.Element, chosen []control) []surface.Element {
	labels := map[string]bool{}
	for _, c := range chosen {
		if c.role == "text" && c.closest("label") != nil {
			labels[surface.Tidy(c.text)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(found), func(text surface.Element) bool {
		return text.Role == surface.PlainText && labels[text.Name] &&
			slices.ContainsFunc(found, func(e surface.Element) bool {
				return e.Role != surface.PlainText && strings.Contains(e.Name, text.Name)
			})
	})
}

// candidates returns the controls that may match. Where those are too many to ask about, the markup's names must do.
func candidates(all []control, q surface.Query, it *items) []control {
	const fewForATarget = 300
	all = slices.DeleteFunc(all, func(c control) bool { return !c.mayMatch(q, it) })
	if q.Find+q.Name == "" || len(all) <= surface.MaxListed && (q.Name == "" || len(all) <= fewForATarget) {
		return all
	}
	return slices.DeleteFunc(all, func(c control) bool {
		if c.role == "text" || c.get("aria-labelledby") != "" {
			return false
		}
		known := strings.Join([]string{it.facts[c.node].name, c.innerText(), c.get("placeholder"), c.get("value"), c.text, c.tip()}, " ")
		if q.Find != "" {
			return !q.Matches(c.role, known) && !matchesCells(q, it.rowText(c))
		}
		return !c.mayBeCalled(q.Name, known+c.columnHeader())
	})
}

// mayMatch rules out, without asking the accessibility tree, what cannot match. A field's name can be anywhere.
func (c control) mayMatch(q surface.Query, it *items) bool {
	if q.Find == "" && q.Name == "" && q.InRow == nil || c.role == "text" {
		return true
	}
	text := c.innerText()
	unknown := text == "" || c.holdsValue() || c.get("aria-labelledby") != ""
	if q.Find != "" {
		return unknown || q.Matches(c.role, text, c.get("aria-label"), c.get("title")) || matchesCells(q, it.rowText(c))
	}
	return (unknown || c.mayBeCalled(q.Name, text)) && (q.InRow == nil || q.InRow(it.rowText(c)))
}

// mayBeCalled reports whether any word of a name is among all that the control's own could be made of.
func (c control) mayBeCalled(name, text string) bool {
	c.walk(func(n *node) bool {
		if n.tag != "#text" {
			text += n.get("aria-label") + n.ownTip() + n.get("alt")
		} else if !n.shown {
			text += n.text
		}
		return len(text) < maxOwnText
	})
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !isWordy(r) })
	return len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// withTexts adds, in reading order, the plain texts that match a search, so that they can be scrolled to.
func withTexts(root *node, controls []control, q surface.Query) []control {
	all := slices.Clone(controls)
	if q.Find == "" {
		return all
	}
	byNode := map[*node]control{}
	for _, c := range controls {
		byNode[c.node] = c
	}
	// Only the start of a long text names its control.
	namesControl := func(text *node) bool {
		for above := text; above != nil; above = above.parent {
			if c, ok := byNode[above]; ok {
				return !isDialog(c.role) && q.Matches(c.innerText())
			}
		}
		return false
	}
	for _, whole := range linesOf(root, func(n *node) bool { return n.tag != "#text" || !n.tiny() }) {
		text := whole.String()
		if !matchesCells(q, text) {
			continue
		}
		text = strings.ToValidUTF8(text[:min(len(text), maxRowText)], "")
		for rest := whole; ; {
			var found line
			if found, rest = rest.stretch(q); found == nil {
				break
			}
			switch last := len(all) - 1; {
			case namesControl(found[0].node):
			case last >= 0 && all[last].node == found[0].node: // another line of one preformatted text
				if len(all[last].labelText) < maxRowText {
					all[last].labelText, all[last].line = all[last].labelText+" … "+found.String(), ""
				}
			default:
				all = append(all, control{node: found[0].node, role: "text", labelText: found.String(), line: text})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b control) int { return a.order - b.order })
	return all
}
