package act

import (
	"testing"

	"computer-mcp/internal/guest/surface"
)

func TestWhatCountsAsEnteredInACell(t *testing.T) {
	type cell = surface.CellContent
	for _, c := range []struct {
		typed string
		now   cell
		want  bool
	}{
		{"Os", cell{Shown: "Os"}, true},
		{"Os", cell{Shown: "Oslo"}, false},
		{"oslo", cell{Shown: "Oslo"}, false},
		{"", cell{}, true},
		{"", cell{Shown: "3", Number: 3, Formula: true}, false},
		{"1.50", cell{Shown: "1.5", Number: 1.5}, true},
		{"1234.567", cell{Shown: "$1,234.57", Number: 1234.567}, true},
		{"5", cell{Shown: "5.00%", Number: 0.05}, true},
		{"1.5", cell{Shown: "15", Number: 15}, false},
		{"0", cell{}, false},
		{"007", cell{Shown: "7", Number: 7}, false},
		{"'007", cell{Shown: "007"}, true},
		{"3/12/2027", cell{Shown: "03/12/27", Number: 46458}, true},
		{"1/2", cell{Shown: "½"}, false},
		{"true", cell{Shown: "TRUE", Number: 1}, true},
		{"=A1*2", cell{Shown: "3", Number: 3, Formula: true}, true},
		{"=foo()", cell{Shown: surface.NoResult, Formula: true}, false},
		{"=A1*2", cell{Shown: "7", Number: 7}, false},
	} {
		if got := entered(c.typed, c.now); got != c.want {
			t.Errorf("%q in %+v: got %v", c.typed, c.now, got)
		}
	}
}
