package act

import (
	"strings"
	"testing"

	"computer-mcp/internal/guest/surface"
)

// content reads "before[selected]after".
func content(text string, fidelity surface.Fidelity) surface.Content {
	before, rest, _ := strings.Cut(text, "[")
	selected, after, _ := strings.Cut(rest, "]")
	return surface.Content{Before: before, Selected: selected, After: after, Fidelity: fidelity}
}

func TestWhetherAFieldHoldsWhatWasMeant(t *testing.T) {
	for _, c := range []struct {
		fidelity           surface.Fidelity
		before, typed, now string
		want               bool
	}{
		{surface.Exact, "a[b]c", "X", "aXc", true},
		{surface.Exact, "a[b]c", "X", "abcX", false},
		{surface.Exact, "", "abc", "ab", false},
		{surface.Exact, "", "1234", "12.34", false},
		{surface.Exact, "", "a ", "a", false},
		{surface.Exact, "__-__", "12-34", "12-34", true},
		{surface.Unplaced, "14", "0", "104", true},
		{surface.Unplaced, "14", "0", "14", false},
		{surface.Rendered, "Dear", " Sir\nHi", "Dear\u00a0Sir\n\nHi", true},
		{surface.Rendered, "", "f(x", "f(x)", false},
		{surface.Partial, "1", "a {\n  b }", "1 2 b } a {", true},
		{surface.Partial, "1", "a {\n  b }", "1", false},
		{surface.Chosen, "Austria", "nor", "Norway", true},
		{surface.Chosen, "", "2027-W09", "2709-W20", false},
	} {
		e := entry{before: content(c.before, c.fidelity), typed: c.typed}
		if got := e.isIn(content(c.now, c.fidelity)); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
	if (entry{before: content("old", surface.Exact), typed: "new", cleared: true}).isIn(content("oldnew", surface.Exact)) {
		t.Error("text that was not cleared went unnoticed")
	}
}

func TestAMaskIsToldFromOtherUnderscores(t *testing.T) {
	for text, want := range map[string]int{
		"(___) ___-____": 1, "+1 (555) 12_": 11, "AB-___": 3, "••/••": 0, "dd.mm.yyyy": 0, "12/DD/YYYY": 3, "(   )    -    ": 1,
		"": -1, "my_name": -1, "__init__": -1, "#12": -1, "* * *": -1, "10 mm bolts": -1, "a  b": -1, "12 mm": -1,
		"2024_01": -1, "## Title": -1, "a __ b": -1,
	} {
		if got := firstBlank(surface.Content{Before: text}); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}

func TestWhatADropDownShowsIsJudged(t *testing.T) {
	options := []string{"Female", "Male", "Other"}
	for change, want := range map[[2]string]bool{
		{"Female", "Male"}: true, {"Male", "Male"}: true, {"Female", "M"}: true, {"Female", "Female, Male"}: true,
		{"Female", "Female"}: false, {"", "Female"}: false, {"Female", "Other"}: false, {"Male", ""}: false,
	} {
		if got := showsChoice(options, "Male", change[0], change[1]); got != want {
			t.Errorf("%q: got %v", change, got)
		}
	}
}

func TestOnlyAnEditorsAdditionsAreMended(t *testing.T) {
	e := entry{before: content("é[]z", surface.Exact), typed: "f(\n b)"}
	if from, to, meddled := e.meddled(content("éf(\n   b))z", surface.Exact)); !meddled || from != 1 || to != 10 {
		t.Errorf("got %d to %d, %v", from, to, meddled)
	}
	for _, now := range []string{"éf(\n b)z", "é b)z", "éF(\n B)z", ""} {
		if _, _, meddled := e.meddled(content(now, surface.Exact)); meddled {
			t.Errorf("%q would be replaced", now)
		}
	}
}

func TestATerminalsEchoIsNoOutput(t *testing.T) {
	var e echoes
	tab := surface.About{Tab: "terminal"}
	e.add(tab, "sleep 5; echo ")
	e.add(tab, "DONE")
	done := surface.Query{Find: "done"}
	if !e.shows(tab, "$ sleep 5; echo DONE", done) {
		t.Error("a line that is not yet entered does not count")
	}
	e.enter(tab)
	for text, want := range map[string]bool{"$ sleep 5; ec\nho DONE": false, "$ sleep 5; echo DONE\nDONE": true, "DONE": true} {
		if e.shows(tab, text, done) != want || !e.shows(surface.About{Tab: "other"}, text, done) {
			t.Errorf("%q: want %v", text, want)
		}
	}
	e.add(tab, "done\n")
	if !e.shows(tab, "done", done) {
		t.Error("output that equals an entered line does not count")
	}
}
