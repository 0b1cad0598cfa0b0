package act

import (
	"context"
	"errors"
	"strings"
	"testing"

	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
)

// ShowTab takes a window's class for the key of its tab.
func (r *rig) ShowTab(_ context.Context, key string) (screen.Window, error) {
	for _, w := range r.display.Windows() {
		if w.Class == key {
			return w, nil
		}
	}
	return screen.Window{}, surface.ErrGone
}

func TestClickingAWindowOrTab(t *testing.T) {
	first, second := screen.Window{ID: 2, PID: 7, Title: "Same", Class: "a"}, screen.Window{ID: 3, PID: 7, Title: "Same", Class: "b"}
	click := func(ref string) string { return `{"kind":"click","ref":"` + ref + `"}` }
	run(t, "brings that one forward, with no input", func(r *rig) {
		r.display.SetWindows(mainWindow, first, second)
		tab, window := r.actor.Refs.NamePlace(surface.Place{Tab: "b"}, "Same"), r.actor.Refs.NamePlace(surface.Place{Window: 2, PID: 7}, "Same")
		if again := r.actor.Refs.NamePlace(surface.Place{Tab: "b"}, "Renamed"); again != tab {
			r.Errorf("the tab was %s and is %s", tab, again)
		}
		for ref, want := range map[string]uint32{tab: 3, window: 2} {
			if r.do(click(ref)); r.display.Active().ID != want {
				r.Errorf("%s brought %+v", ref, r.display.Active())
			}
		}
		if input := r.display.Input(); strings.Contains(input, "down") {
			r.Errorf("sent %s", input)
		}
	})
	run(t, "fails once it has closed, even if its id is another's", func(r *rig) {
		r.display.SetWindows(mainWindow, first)
		for _, place := range []surface.Place{{Tab: "b"}, {Window: 2, PID: 6}} {
			if _, err := r.try(click(r.actor.Refs.NamePlace(place, "Same"))); !errors.Is(err, surface.ErrGone) {
				r.Errorf("%+v: got %v", place, err)
			}
		}
	})
	run(t, "is all that it takes", func(r *rig) {
		r.actor.Refs.NamePlace(surface.Place{Tab: "b"}, "Same")
		for _, action := range []string{`"kind":"type","text":"x","ref":"e1"`, `"kind":"click","button":"middle","ref":"e1"`, `"kind":"drag","x":1,"y":1,"to_ref":"e1"`} {
			if _, err := r.try("{" + action + "}"); !strings.Contains(as[*Invalid](r, err).Error(), "plain click") {
				r.Errorf("%s: got %v", action, err)
			}
		}
	})
}
