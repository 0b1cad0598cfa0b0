package web

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"computer-mcp/internal/guest/surface"
)

var viewport = image.Rect(0, 0, 800, 600)

// el makes a node at x, y with a width and a height. Its words are a tag, then attributes and styles, as in "div role=menu position:fixed".
func el(words string, x, y, width, height int, children ...*node) *node {
	n := &node{in: &snapshot{}, box: image.Rect(x, y, x+width, y+height), children: children, shown: true, legible: true, solid: true, clip: viewport}
	intern := func(text string) int {
		n.in.Strings = append(n.in.Strings, text)
		return len(n.in.Strings) - 1
	}
	styles := map[string]string{"display": "block", "position": "static", "background-color": transparent, "background-image": "none"}
	n.tag, words, _ = strings.Cut(words, " ")
	for word := range strings.FieldsSeq(words) {
		if name, value, ok := strings.Cut(word, "="); ok {
			n.attrs = append(n.attrs, intern(name), intern(strings.ReplaceAll(value, "+", " ")))
		} else if name, value, ok := strings.Cut(word, ":"); ok {
			styles[name] = strings.ReplaceAll(value, "+", " ")
		}
	}
	for _, name := range styleNames {
		n.styles = append(n.styles, intern(styles[name]))
	}
	n.display, n.position = styles["display"], styles["position"]
	for _, child := range children {
		child.parent = n
	}
	return n
}

// words makes a text of 8 pixels a character.
func words(text string, x, y int) *node {
	n := el("#text display:", x, y, 8*len(text), 16)
	n.text = text
	return n
}

func around(tag, text string, x, y int) *node {
	return el(tag, x, y, 8*len(text), 16, words(text, x, y))
}

// laidOut makes a page in which whatever floats is painted over all before it.
func laidOut(children ...*node) *node {
	root, order, layers := el("#document", 0, 0, 800, 600, el("body", 0, 0, 800, 600, children...)), 0, 0
	root.walk(func(n *node) bool {
		n.order = order
		order++
		if n.floats() {
			layers++
			n.layer = layers
		} else if n.parent != nil {
			n.layer = n.parent.layer
		}
		return true
	})
	markCells(root)
	return root
}

func everything(*node) bool { return true }

func TestLinesFollowTheLayout(t *testing.T) {
	root := laidOut(
		el("p", 0, 0, 800, 16, words("Sum: ", 0, 0), around("b display:inline", "42", 40, 0), words("nd", 56, 0)),
		el("div", 0, 20, 800, 16, around("div", "Oslo", 0, 20), around("div", "by", 100, 20), around("span", "sea", 120, 20)),
		el("div", 0, 40, 800, 40, around("div", "a", 0, 40), around("div", "b", 100, 40), around("div", "c", 0, 60), around("div", "d", 100, 60)),
		el("div", 0, 100, 800, 400, el("div", 0, 100, 200, 400, words("left", 0, 100)), el("div", 200, 100, 200, 400, words("right", 200, 100))),
	)
	lines := linesOf(root, everything)
	if got, want := fmt.Sprintf("%q", lines), `["Sum: 42nd" "Oslo | by sea" "a | b" "c | d" "left" "right"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for find, want := range map[string]string{"m: 4": "Sum: 42", "42N": "42nd", "oslo by": "Oslo | by", "o | b": "Oslo | by", "nd oslo": ""} {
		q := surface.Query{Find: find}
		first, _ := lines[0].stretch(q)
		second, _ := lines[1].stretch(q)
		if got := append(first, second...).String(); got != want {
			t.Errorf("%q finds %q, want %q", find, got, want)
		}
	}
}

func sighted(root *node) (names []string, l surface.Listing) {
	for _, c := range inSight(&document{}, findControls(root), findLayers(root), &l) {
		names = append(names, c.innerText())
	}
	return names, l
}

func TestWhatADialogCoversIsCountedAndWhatItClipsIsListed(t *testing.T) {
	page := func(more ...*node) *node {
		return laidOut(append([]*node{around("button", "Top", 10, 10), around("button", "Middle", 310, 310), around("button", "Below", 10, 900)}, more...)...)
	}
	dialog := func() *node {
		return el("div class=modal position:fixed background-color:white", 300, 300, 200, 200, around("button", "OK", 310, 340), around("button", "Last", 310, 700))
	}
	for name, c := range map[string]struct {
		root            *node
		want            string
		covered, beyond int
	}{
		"nothing":           {page(), "Top Middle", 0, 1},
		"a panel":           {page(dialog()), "Top OK Last", 1, 1},
		"a modal":           {page(el("div position:fixed", 0, 0, 800, 600), dialog()), "OK Last", 2, 1},
		"a bare veil":       {page(el("div position:fixed", 0, 0, 800, 600)), "Top Middle", 0, 1},
		"a backdrop behind": {page(el("div position:fixed z-index:-1", 0, 0, 800, 600), dialog()), "Top OK Last", 1, 1},
		"a tint":            {page(el("div position:absolute background-color:rgba(0,+0,+0,+0.1)", 0, 0, 400, 200)), "Top Middle", 0, 1},
		"a fixed strip":     {page(el("div class=popup position:fixed background-color:white", 0, 0, 800, 100)), "Top Middle", 0, 1},
	} {
		if names, l := sighted(c.root); strings.Join(names, " ") != c.want || l.Covered != c.covered || l.Beyond != c.beyond {
			t.Errorf("under %s: %q, with %d covered and %d beyond", name, names, l.Covered, l.Beyond)
		}
	}
}

func TestALongFormKeepsItsLastButtons(t *testing.T) {
	var buttons []*node
	for i := range 100 {
		buttons = append(buttons, around("button", fmt.Sprint(i), 0, 580+20*i))
	}
	names, l := sighted(laidOut(el("form", 0, 580, 800, 2000, buttons...)))
	if !slices.Equal(names, strings.Fields("0 94 95 96 97 98 99")) || l.Beyond != 93 {
		t.Errorf("got %q, and %d beyond", names, l.Beyond)
	}
}

func TestANamelessControlTakesAPersonsLabel(t *testing.T) {
	field := func(words string) *node { return el(words, 100, 40, 100, 16) }
	for want, root := range map[string]*node{
		"Town":       laidOut(around("div", "Town:", 0, 40), el("div", 100, 40, 100, 16, field("input"))),
		"Colour":     laidOut(around("label", "Colour", 0, 20), field("input placeholder=#fff")),
		"#fff":       laidOut(around("p", "Some words", 0, 20), field("input placeholder=#fff")),
		"Agree":      laidOut(around("p", "Terms", 0, 20), field("input type=checkbox"), words("Agree", 210, 40)),
		"Post":       laidOut(words("Mail", 0, 40), el("input type=checkbox", 40, 40, 9, 9), words("Post", 60, 40), field("input type=checkbox")),
		"Last":       laidOut(el("div display:grid", 0, 20, 200, 40, around("span", "First", 0, 20), around("span", "Last", 100, 20), el("input", 0, 40, 90, 16), field("input"))),
		"Put away":   laidOut(field("button data-tooltip=Put+away")),
		"Pump":       laidOut(el("g", 100, 40, 100, 16, field("rect tabindex=0"), around("text", "Pump", 110, 40))),
		"Mail":       laidOut(el("table", 0, 0, 300, 60, el("tr", 0, 0, 300, 16, around("th", "User", 0, 0), el("th", 100, 0, 100, 16, words("Mail", 100, 0))), el("tr", 0, 40, 300, 16, el("td display:table-cell", 100, 40, 100, 16, field("input"))))),
		"?zoom-in":   laidOut(field("button id=app-ui-view-zoom-in-button")),
		"?fa-trash":  laidOut(field("button class=btn+app-footer-thing+fa+fa-trash")),
		"?shoe-size": laidOut(around("button", "Other", 0, 40), field("input name=shoe_size")),
	} {
		controls := findControls(root)
		c := controls[len(controls)-1]
		e := surface.Element{Role: surface.Role(c.role), Name: c.get("placeholder")}
		c.label(&e)
		if e.Name != want && "?"+e.Name+e.Hint != want {
			t.Errorf("got the name %q and the hint %q, want %q", e.Name, e.Hint, want)
		}
	}
}

func TestAListsOneHandlerMakesItsRowsClickable(t *testing.T) {
	list := func(tag string, rows ...*node) *node {
		n := el(tag, 0, 0, 200, 200, rows...)
		n.listens = true
		return laidOut(n)
	}
	ticked := el("div", 0, 20, 200, 16, el("label", 0, 20, 200, 16, el("input type=checkbox", 0, 20, 9, 9), words("Keep", 10, 20)))
	for want, root := range map[string]*node{
		"clickable clickable": list("div", around("div class=odd+row", "a", 0, 0), around("div class=even+row", "b", 0, 20)),
		"clickable checkbox":  list("div", around("div", "a", 0, 0), ticked),
		"clickable":           list("div", around("div class=title", "a", 0, 0), around("div class=price", "b", 0, 20)),
	} {
		var roles []string
		for _, c := range findControls(root) {
			roles = append(roles, c.role)
		}
		if got := strings.Join(roles, " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnEditorsTextIsReadFromTheTopWithoutItsGutter(t *testing.T) {
	root := laidOut(
		el("div position:absolute", 0, 0, 30, 60, around("div", "1", 0, 0), around("div", "2", 0, 20), around("div", "3", 0, 40)),
		el("div", 40, 0, 400, 300, around("div", "42", 40, 40), around("div", "a = 1", 40, 0), around("div", "b = 2", 40, 20)),
	)
	if got := root.editorText(); got != "a = 1\nb = 2\n42" {
		t.Errorf("got %q", got)
	}
}
