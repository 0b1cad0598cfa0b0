package native

import (
	"image"
	"slices"
	"testing"

	"computer-mcp/internal/guest/surface"
)

func placed(role, name string, x, y, width int) *node {
	return &node{role: role, name: name, box: image.Rect(x, y, x+width, y+20)}
}

func holding(role string, children ...*node) *node {
	n := &node{role: role, children: children}
	for i, child := range children {
		child.parent, child.index = n, i
	}
	return n
}

func TestTheLabelThatAPersonWouldGive(t *testing.T) {
	left, second, under := placed("text", "", 100, 0, 80), placed("text", "", 200, 0, 80), placed("text", "", 0, 24, 180)
	below, far := placed("text", "", 0, 124, 80), placed("text", "", 600, 200, 80)
	l := layoutOf(holding("frame",
		placed("label", "Name:", 0, 0, 60), holding("panel", left), second, under,
		placed("label", "Street", 0, 100, 60), holding("panel", below),
		placed("label", "Sidebar", 0, 200, 60), holding("panel", far),
	))
	for n, want := range map[*node]string{left: "Name", second: "", under: "", below: "Street", far: ""} {
		if got := l.beside(n); got != want {
			t.Errorf("the field at %v is %q, not %q", n.box, got, want)
		}
	}
}

func TestRowsKeepTheirColumns(t *testing.T) {
	cell := func(name string) *node { return &node{role: "table cell", name: name} }
	table := holding("table",
		&node{role: "table column header", name: "On"}, &node{role: "table column header", name: "File"},
		&node{role: "check box", states: checked}, holding("table cell", cell("a"), cell("b")),
		cell("hidden"), cell("c"),
	)
	table.width, table.children = 2, slices.Delete(table.children, 4, 5)
	if got, want := table.markdown(), []string{"| On | File |", "| --- | --- |", "| [x] | a b |", "|  | c |"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if rows := table.rows(); rowText(rows[0]) != "" || rowText(rows[1]) != "a | b" {
		t.Errorf("the rows read %q and %q", rowText(rows[0]), rowText(rows[1]))
	}
}

func TestWhatIsOutOfViewIsListedOrCounted(t *testing.T) {
	for _, c := range []struct {
		query  surface.Query
		whole  bool
		listed int
	}{{listed: 0}, {whole: true, listed: clippedItems}, {query: surface.Query{Find: "oslo"}, listed: 50}} {
		l := &lister{query: c.query}
		for range 50 {
			l.offer(surface.Element{Role: surface.Button, Name: "Edit", Row: "Ann | Oslo"}, &node{role: "button", whole: c.whole})
		}
		if len(l.Elements) != c.listed || l.Beyond != 50-c.listed {
			t.Errorf("%+v: listed %d and counted %d", c, len(l.Elements), l.Beyond)
		}
	}
}

func TestScrollbackIsJoinedIntoLines(t *testing.T) {
	second := "two\nthree\nwrap"
	got := linesOf([]terminalPage{{0, withoutOverlap("one\ntwo\nthree\n", second)}, {1, second}, {4, "ped\n$ "}})
	if want := []terminalPage{{0, "one"}, {1, "two"}, {1, "three"}, {4, "wrapped"}, {4, "$"}}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
