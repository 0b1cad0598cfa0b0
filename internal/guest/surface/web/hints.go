package web

import (
	"cmp"
	"fmt"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"computer-mcp/internal/guest/surface"
)

var inputTypes = []surface.InputType{
	surface.DateInput, surface.TimeInput, surface.DateTimeInput, surface.MonthInput, surface.WeekInput, surface.FileInput, surface.ColourInput,
}

const maxLabelText = 60

// tipAttributes hold the tool tips that scripts show.
var tipAttributes = []string{"title", "data-tooltip", "data-tooltip-content", "data-tippy-content", "data-original-title", "data-bs-title", "data-title"}

// nameUnnamed gives a field the text beside it for a name, anything else its tool tip, and failing that a hint from its markup.
func (c control) nameUnnamed(e *surface.Element) {
	if e.Name == "" && isDialog(c.role) {
		e.Name = c.firstHeading()
	}
	if e.Name != "" || isDialog(c.role) {
		return
	}
	if c.takesLabel() {
		e.Name = c.textBeside()
	}
	if e.Name = cmp.Or(e.Name, c.tip()); e.Name == "" {
		e.Hint = c.clues()
	}
}

func (c control) takesLabel() bool {
	return c.tag == "input" || c.holdsValue() || c.role == "checkbox" || c.role == "radio" || c.role == "switch"
}

func (n *node) firstHeading() (text string) {
	n.walk(func(below *node) bool {
		if text == "" && below.markupRole() == "heading" {
			text = below.legibleText()
		}
		return text == ""
	})
	return text
}

// tip returns the tool tip of a node, of something in it, or of a wrapper that holds nothing else.
func (n *node) tip() (tip string) {
	if !slices.ContainsFunc(n.parent.children, func(other *node) bool { return other != n && !other.tiny() }) {
		tip = n.parent.ownTip()
	}
	var inner string
	n.walk(func(below *node) bool {
		inner = cmp.Or(inner, below.ownTip())
		return inner == ""
	})
	return surface.Tidy(cmp.Or(inner, tip))
}

func (n *node) ownTip() string {
	if n.tag == "#text" && n.parent.tag == "title" { // of a drawing
		return n.text
	}
	for _, name := range tipAttributes {
		if tip := n.get(name); tip != "" {
			return tip
		}
	}
	return ""
}

// clues returns the first few of the names that the markup has for a node and what is in it.
func (n *node) clues() string {
	const most = 5
	var clues []string
	n.walk(func(below *node) bool {
		for _, clue := range []string{below.get("name"), below.get("id"), below.get("data-testid"), below.get("href"), below.get("src"), below.get("class")} {
			if clue != "" && !strings.HasPrefix(clue, "data:") {
				clues = append(clues, strings.Fields(path.Base(clue))...)
			}
		}
		return len(clues) < 4*most
	})
	return strings.Join(tellingWords(clues, most), " ")
}

// stockWords say how a thing looks, and not what it is.
var stockWords = regexp.MustCompile(`(?i)^(ui|btn|button|icon|svg|fa[srb]?|fa-fw|item|small|mini|tiny|large|compact|basic|css-\w+|[-\w]*\d{3}\w*|.)$`)

// tellingWords leaves out stock words and those that another begins with.
func tellingWords(all []string, most int) (words []string) {
	for _, word := range all {
		covered := slices.ContainsFunc(all, func(other string) bool { return strings.HasPrefix(other, word+"-") })
		if len(words) < most && !covered && !stockWords.MatchString(word) && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	if words == nil {
		return all[:min(len(all), most)]
	}
	return words
}

// textBeside returns the short text before a field, or after a box to tick. That may be beside a wrapper that holds no other field.
func (c control) textBeside() string {
	const farthest = 4
	ticks := c.role == "checkbox" || c.role == "radio" || c.role == "switch"
	for n, depth := c.node, 0; n.parent != nil && n.tag != "body" && depth <= farthest; n, depth = n.parent, depth+1 {
		siblings := n.parent.children
		at := slices.Index(siblings, n)
		before, after := slices.Backward(siblings[:at]), slices.All(siblings[at+1:])
		sides := []iter.Seq2[int, *node]{before}
		if ticks {
			sides = []iter.Seq2[int, *node]{after, before}
		}
		blocked := false
		for _, side := range sides {
			text, stopped := firstLabel(side)
			if text != "" {
				return text
			}
			blocked = blocked || stopped
		}
		if blocked || n.parent.isRow() && n.isCell() {
			break
		}
	}
	return ""
}

// firstLabel returns the first text among some nodes, unless a control or a long text comes first and stops it.
func firstLabel(nodes iter.Seq2[int, *node]) (label string, stopped bool) {
	for _, n := range nodes {
		if n.tag != "#text" && !n.shown && n.display != "contents" && len(n.children) == 0 {
			continue
		}
		text := n.legibleText()
		if len(text) > maxLabelText || n.holdsControl() {
			return "", true
		}
		if strings.ContainsFunc(text, isWordy) {
			return strings.TrimSpace(strings.TrimSuffix(text, ":")), false
		}
	}
	return "", false
}

func (n *node) holdsControl() (found bool) {
	n.walk(func(below *node) bool {
		if below.tag != "#text" && !below.tiny() {
			role := below.markupRole()
			found = found || role != "" && (role != "link" || below == n)
		}
		return !found
	})
	return found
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
