package act

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/surface/surfacetest"
)

func TestPickPrefersTheExactOptionAndNeverGuesses(t *testing.T) {
	options := []string{"Red wine", "RED", "red", "Dark  blue", "Light blue"}
	for text, want := range map[string]int{"red": 2, "Red": 1, "dark blue": 3, "wine": 0} {
		if got, err := pick(options, text); got != want || err != nil {
			t.Errorf("%q picked %d, with %v", text, got, err)
		}
	}
	if got, err := pick([]string{"1", "15", "0.5"}, "5"); err == nil {
		t.Errorf("5 picked option %d", got)
	}
	for text, want := range map[string][]string{"blue": options[3:], "green": options} {
		_, err := pick(options, text)
		if e, ok := errors.AsType[*NoOption](err); !ok || !slices.Equal(e.Options, want) || e.Several != (text == "blue") {
			t.Errorf("%q gave %+v", text, err)
		}
	}
}

const chooseC = `{"kind":"select","ref":"e1","text":"c"}`

func TestSelectByKeys(t *testing.T) {
	for name, c := range map[string]struct {
		reactsTo []string
		want     error
	}{"works": {[]string{"press1", "enter"}, nil}, "stays shut": {nil, ErrNotOpened}, "stays open": {[]string{"press1"}, ErrNotChosen}} {
		run(t, name, func(r *rig) {
			box, list := surfacetest.Element(surface.Combobox, "Box", 1, 1), &surface.DropDown{Options: []string{"a", "b", "c"}}
			nodeOf(box).List = list
			r.list(box)
			r.display.OnInput = func(word string) { list.Open = list.Open != slices.Contains(c.reactsTo, word) }
			if _, err := r.try(chooseC); !errors.Is(err, c.want) {
				r.Errorf("got %v", err)
			}
			if c.want == nil {
				r.wantInput("move(1,1) press1 release1 home down down enter")
			}
		})
	}
}

func TestSelectByClick(t *testing.T) {
	box := surfacetest.Element(surface.Combobox, "Box", 1, 1)
	option := func(name string, y int) surface.Element {
		e := surfacetest.Element(surface.Option, name, 100, y)
		e.List = "Box"
		return e
	}
	run(t, "leaves another list's option alone", func(r *rig) {
		other := surfacetest.Element(surface.Option, "other", 50, 50)
		other.Name = "c"
		r.list(box, other)
		r.display.OnInput = func(string) { r.list(box, other, option("c", 100)) }
		r.do(chooseC)
		r.wantInput("move(1,1) press1 release1 move(100,100) press1 release1")
	})
	run(t, "does not close a list that is open", func(r *rig) {
		r.list(box, option("c", 100))
		r.do(chooseC)
		r.wantInput("move(100,100) press1 release1")
	})
	for name, moves := range map[string]bool{"steps to an option off the screen": true, "presses no enter on another option": false} {
		run(t, name, func(r *rig) {
			selected := 1
			show := func() {
				all := []surface.Element{box, option("a", 100), option("b", 300), option("c", 500)}
				nodeOf(all[3]).Err = surface.ErrUnrevealed
				all[selected].States = surface.Selected
				r.list(all...)
			}
			show()
			r.display.OnInput = func(word string) {
				if word == "down" && moves {
					selected++
					show()
				}
			}
			_, err := r.try(chooseC)
			if moves {
				r.wantInput("down down enter")
			} else if as[*UnreachedOption](r, err).Name != "c" || strings.Contains(r.display.Input(), "enter") {
				r.Errorf("got %v", err)
			}
		})
	}
}
