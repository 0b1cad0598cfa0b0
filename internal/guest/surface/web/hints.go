package web

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// stockWord says how a thing looks or was built, and not what it is.
	stockWord = regexp.MustCompile(`(?i)^(ui|btn|button|link|icon|svg|fa[srb]?|fw|item|widget|small|mini|tiny|large|compact|basic|active|css|\w*\d{3}\w*|.?)$`)
	iconName  = regexp.MustCompile(`(?i)^(fa|bi|mdi|pi|ti|lucide|\w*icons?)-[a-z]{3}`)
)

// clues returns a word or two from the markup of a nameless control: what it is called there, and which icon it shows.
func (n *node) clues() string {
	const deepest = 8
	var called, icon string
	seen := 0
	n.walk(func(below *node) bool {
		own, classes := below.calledInMarkup(), strings.Fields(below.get("class"))
		if at := slices.IndexFunc(classes, iconName.MatchString); at >= 0 && icon == "" {
			icon = classes[at]
		}
		called = cmp.Or(called, own)
		seen++
		return seen < deepest
	})
	if n.parent.tag == "g" && len(n.parent.children) == 1 { // in a drawing, a group stands for its one shape
		called = cmp.Or(n.parent.calledInMarkup(), called)
	}
	if icon != "" && strings.Contains(called, "-") && n.get("id") == "" { // a class says less than the icon
		return icon
	}
	return strings.TrimSpace(called + " " + icon)
}

func (n *node) calledInMarkup() string {
	for _, name := range []string{"name", "id", "data-testid", "href", "src"} {
		if value := n.get(name); !strings.HasPrefix(value, "data:") && essence(path.Base(value)) != "" {
			return essence(path.Base(value))
		}
	}
	longest := ""
	for class := range strings.FieldsSeq(n.get("class")) {
		if len(class) > len(longest) && !iconName.MatchString(class) && essence(class) != "" {
			longest = class
		}
	}
	return essence(longest)
}

// essence keeps the last two telling parts of a name, since libraries begin all theirs alike.
func essence(name string) string {
	parts := slices.DeleteFunc(strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == '#' }), stockWord.MatchString)
	return strings.Join(parts[max(0, len(parts)-2):], "-")
}
