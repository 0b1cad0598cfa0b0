package native

import (
	"image"
	"slices"
	"strings"
	"testing"
)

func TestAddresses(t *testing.T) {
	for address, want := range map[string]image.Point{"A1": {0, 0}, "Z9": {25, 8}, "AA10": {26, 9}, "XFD1048576": {16383, 1048575}} {
		if got, ok := parseAddress(" " + strings.ToLower(address)); !ok || got != want || addressOf(got) != address {
			t.Errorf("%s is %v, %v, which reads %s", address, got, ok, addressOf(got))
		}
	}
	for _, text := range []string{"", "A0", "17", "Oslo", "Oslo1", "A1:B2", "A 1"} {
		if at, ok := parseAddress(text); ok {
			t.Errorf("%q was taken for %v", text, at)
		}
	}
}

func TestASheetAsMarkdown(t *testing.T) {
	g := grid{{0, 0}: "Name", {2, 0}: "a|b", {2, 4}: "two\nlines"}
	want := []string{"|  | A | C |", "| --- | --- | --- |", `| 1 | Name | a\|b |`, "| 5 |  | two lines |"}
	if got := g.markdown(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if got := g.rows()[0]; got != "Name | a|b" {
		t.Errorf("the first row is %q", got)
	}
}

func TestASurveyReadsEachCellOrSaysThatItDidNot(t *testing.T) {
	for _, c := range []struct {
		used        image.Rectangle
		from, bands int
		whole       bool
	}{
		{image.Rect(0, 0, 17, 62), 0, 99, true},
		{image.Rect(0, 0, 70, 40), 0, 99, true},
		{image.Rect(0, 0, 17, 62), 0, 1, false},
		{image.Rect(0, 0, 17, 5000), 0, 999, false},
		{image.Rect(0, 0, 200, 900), 400, 999, false},
	} {
		times, asked := map[image.Point]int{}, 0
		found, unread := survey(c.used, c.from, func(r image.Rectangle) (grid, bool) {
			if c.bands--; c.bands < 0 {
				return nil, false
			}
			cells := grid{}
			for _, at := range placesIn(r) {
				times[at]++
				asked++
				if at.X < 3 {
					cells[at] = "x"
				}
			}
			return cells, true
		})
		for _, r := range unread {
			for _, at := range placesIn(r) {
				times[at]++
			}
		}
		wrong := slices.IndexFunc(placesIn(c.used), func(at image.Point) bool { return times[at] != 1 })
		if wrong >= 0 || asked > surveyed || (len(unread) == 0) != c.whole || found[image.Pt(0, c.from)] == "" {
			t.Errorf("%v: asked for %d, left %v, and is wrong about cell %d", c.used, asked, unread, wrong)
		}
	}
}

func TestFormulas(t *testing.T) {
	for given, want := range map[string]string{"F2*2": "=F2*2", `SUM(C2\`: "=SUM(C2…", `IF(A1\=1\,2\,3)`: "=IF(A1=1,2,3)"} {
		if got := formulaIn(map[string]string{"Formula": given}); got != want {
			t.Errorf("%s reads %s", given, got)
		}
	}
}
