package surface

import (
	"slices"
	"strings"
	"testing"
)

var page = []Element{
	{Role: Button, Name: "Delete account", Hint: "account"},
	{Role: Button, Name: "Save", Hint: "under", States: Covered},
	{Role: Button, Name: "Save", Hint: "save"},
	{Role: Heading, Name: "Save", Hint: "heading"},
	{Role: Button, Name: "Edit", Hint: "edit2", Row: "Customer 2 | Edit | Oslo"},
	{Role: Button, Name: "Edit", Hint: "edit20", Row: "Customer 20 | Edit | Oslo"},
	{Role: Checkbox, Hint: "tick", Row: "Milk"},
	{Role: Textbox, Name: "Name *", Hint: "name"},
	{Role: Textbox, Name: "Name of firm", Hint: "firm"},
	{Role: MenuItem, Name: "Save As...", Hint: "saveas"},
	{Role: Link, Name: "Issues", Hint: "far", Address: "http://a/issues"},
	{Role: Link, Name: "Issues", Hint: "near", Address: "http://a/issues", InView: true},
	{Role: Link, Name: "More", Hint: "more1", Address: "http://a/1"},
	{Role: Link, Name: "More", Hint: "more2", Address: "http://a/2"},
	{Role: Link, Name: "Next", Hint: "slide", Clipped: true},
	{Role: Link, Name: "Next", Hint: "next"},
	{Role: TabRole, Name: "Mail", Hint: "browser", Outer: true},
	{Role: Button, Name: `Drop "x" in "y"`, Hint: "quotes"},
	{Role: MenuItem, Name: "Rename F2", Hint: "rename"},
	{Role: Button, Name: "+ Run (Shift+Enter)", Hint: "run"},
	{Role: Button, Name: "- 10", Row: "12.5 | 7,", Hint: "minus"},
	{Role: Link, Name: "C++", Hint: "plus"},
	{Role: Link, Name: "Stars 7", Aliases: []string{"", "Stars"}, Hint: "stars"},
	{Role: Button, Name: "Sign in", Hint: "in"},
	{Role: Clickable, Name: "plan.ods | 2 KB", Aliases: []string{"plan.ods"}, Hint: "file"},
	{Role: Link, Name: strings.Repeat("long ", 40), Hint: "long"},
}

func hints(all []Element) string {
	var found []string
	for _, e := range all {
		found = append(found, e.Hint)
	}
	return strings.Join(found, " ")
}

func TestWhatATargetMeans(t *testing.T) {
	for text, want := range map[string]string{
		`Delete`: "", `delete  ACCOUNT`: "account", `Delete*`: "account", `Del.te account`: "",
		`Save`: "save", `"Save"`: "save", `Button "Save"`: "save", `link "Save"`: "", `heading "Save"`: "heading",
		`Edit`: "edit2 edit20", `Edit in "oslo"`: "edit2 edit20", `button "Edit" in "Customer 2"`: "edit2", `"Edit" in "0"`: "",
		`button "Edit" in "Customer 20 | Oslo"`: "edit20", `Edit in "Customer 2 Edit"`: "edit2", `Edit in "Customer 2…"`: "edit2 edit20",
		`Edit in "Bergen"`: "", `checkbox "" in "Milk"`: "tick", `* in "milk"`: "tick",
		`Name`: "name", `Name *`: "name", `Name*`: "name", `Nam*`: "name firm", `Save as`: "saveas", `Save As…`: "saveas",
		`Issues`: "near", `More`: "more1 more2", `Next`: "next", `Mail`: "", `tab "Mail"`: "browser",
		`"Drop \"x\" in \"y\""`: "quotes", `Sign in`: "in", `plan.ods`: "file", `plan`: "",
		`Rename`: "rename", `Run`: "run", `C`: "", `10`: "", `* in "5"`: "", `* in "12"`: "", `* in "12.5"`: "minus", `* in "7"`: "minus", `Stars`: "stars",
		strings.Repeat("long ", 10) + "…": "long", `long…`: "",
	} {
		target, err := ParseTarget(text)
		if got := hints(target.Among(page, func(r Role) bool { return r != Heading })); err != nil || got != want {
			t.Errorf("%s: got %q, want %q (%v)", text, got, want, err)
		}
	}
	for _, text := range []string{" ", strings.Repeat("x", 501)} {
		if _, err := ParseTarget(text); err == nil {
			t.Errorf("%.9q was taken", text)
		}
	}
}

func TestTheNearestToATarget(t *testing.T) {
	for text, want := range map[string]string{`Delete`: "account", `link "Save"`: "save heading", `Isues`: "far near", `Tick in "Milk"`: "tick", `zzz`: ""} {
		target, _ := ParseTarget(text)
		if got := hints(target.Nearest(page, 2)); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func FuzzParseTarget(f *testing.F) {
	for _, text := range []string{`button "Edit" in "a | b…"`, `"\xff" in "\xff("`, "\xff[", `in "|"`, `text "*"`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		target, err := ParseTarget(text)
		if err != nil {
			return
		}
		target.Query()
		if slices.ContainsFunc(target.Among(page, func(Role) bool { return true }), func(e Element) bool { return e.States.Has(Covered) }) {
			t.Errorf("%q means what is covered", text)
		}
	})
}
