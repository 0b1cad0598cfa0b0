package elements

import (
	"context"
	"image"
	"strconv"
	"strings"
	"testing"
)

type keyed string

func (k keyed) Key() string                      { return string(k) }
func (keyed) Aim(context.Context, Pointer) error { return nil }

func same(p image.Point) image.Point { return p }

func TestChangesAndStableRefs(t *testing.T) {
	var refs Refs
	button := func(key, row string) Element {
		return Element{Node: keyed(key), Role: "button", Name: "Edit", Context: row, At: image.Pt(1, 2), InView: true}
	}
	field := Element{Node: keyed("f"), Role: "textbox", Name: "Name", InView: true}
	before := View{refs.Name([]Element{button("a", "Ann"), button("b", "Bo"), field}, 1), []string{"Hello", "OK"}}
	moved := button("b", "Bo")
	moved.At, field.Value, field.States = image.Pt(9, 9), "a\nb", []string{"focused"}
	after := View{refs.Name([]Element{field, moved, button("c", "Cy")}, 1), []string{"OK", "OK"}}
	want := `~ e3 textbox "Name" (0,0) value="a\nb" focused
+ e4 button "Edit" (1,2) in "Cy"
~ new order: e3 e2
+ text "OK"
- e1 button "Edit"`
	if got := strings.Join(Changes(before, after, same), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRefsAreBoundedAndNeverReused(t *testing.T) {
	var refs Refs
	for i := range 3 * generation {
		refs.Name([]Element{{Node: keyed("always")}, {Node: keyed(strconv.Itoa(i))}}, 1)
	}
	if k, err := refs.Find(" E1"); err != nil || k.Node.Key() != "always" {
		t.Errorf("the ref that is still listed: %v, %v", k, err)
	}
	if k, err := refs.Find("e2"); err == nil {
		t.Errorf("an old ref leads to %v", k)
	}
}

func TestShorten(t *testing.T) {
	for text, want := range map[string]string{"": "", "語語語": "語語語", "語語語語": "語語…", "abcd": "ab…"} {
		if got := Shorten(text, 3); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}
