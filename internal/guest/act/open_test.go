package act

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/surface/surfacetest"
	"computer-mcp/internal/guest/system/files"
)

func TestLaunching(t *testing.T) {
	terminal := screen.Window{ID: 2, Class: "Lxterminal"}
	launch := func(r *rig) (Outcome, error) {
		return r.actor.LaunchApp(r.Context(), api.LaunchApp{Application: "terminal"}, files.Place{Home: "/none"})
	}
	wantInFront := func(r *rig) {
		r.Helper()
		if o, err := launch(r); err != nil || o.Effects[0].Windowless != "" || o.Observation == nil || r.display.Active().ID != terminal.ID {
			r.Errorf("got %+v, %v, with %+v in front", o, err, r.display.Active())
		}
	}
	run(t, "waits past a splash", func(r *rig) {
		r.onStart = func() {
			r.display.SetWindows(screen.Window{ID: 3, Role: "splash"}, mainWindow)
			time.AfterFunc(5*time.Second, func() { r.display.SetWindows(mainWindow, terminal) })
		}
		wantInFront(r)
	})
	run(t, "raises what is open", func(r *rig) {
		r.display.SetWindows(mainWindow, terminal)
		r.onStart = func() { r.Error("another was started") }
		wantInFront(r)
	})
	run(t, "follows a launcher that hands over", func(r *rig) {
		r.exitCode = 0
		time.AfterFunc(2*time.Second, func() { r.display.SetWindows(mainWindow, terminal) })
		wantInFront(r)
	})
	run(t, "tells of a program with no window", func(r *rig) {
		if o, err := launch(r); err != nil || o.Effects[0].Windowless != "Terminal" {
			r.Errorf("got %+v, %v", o, err)
		}
	})
	run(t, "fails with the program", func(r *rig) {
		r.exitCode = 7
		_, err := launch(r)
		if e := as[*Exited](r, err); e.Code != 7 || e.Output != "its last words" {
			r.Errorf("got %+v", e)
		}
	})
}

func TestOpeningAnAddress(t *testing.T) {
	const address = "http://localhost/"
	run(t, "brings the browser forward", func(r *rig) {
		r.onStart = func() { r.display.SetWindows(mainWindow, screen.Window{ID: 2, Role: "browser"}) }
		o, err := r.actor.OpenPath(r.Context(), api.OpenPath{Path: address}, files.Place{})
		if err != nil || o.Observation == nil || r.display.Active().ID != 2 || !slices.Equal(r.opened, []string{address}) {
			r.Errorf("got %v, having opened %q", err, r.opened)
		}
	})
	run(t, "fails with no window", func(r *rig) {
		if _, err := r.actor.OpenPath(r.Context(), api.OpenPath{Path: address}, files.Place{}); !errors.Is(err, ErrNoBrowserWindow) {
			r.Errorf("got %v", err)
		}
	})
}

func TestFocusByTitle(t *testing.T) {
	run(t, "of a window that an earlier action opens", func(r *rig) {
		r.display.OnInput = func(string) { r.display.SetWindows(mainWindow, screen.Window{ID: 2, Title: "Quarterly report"}) }
		r.do(`{"kind":"key","key":"a"},{"kind":"focus","application":"QUARTERLY"}`)
		if r.display.Active().ID != 2 {
			r.Errorf("%+v is in front", r.display.Active())
		}
		if _, err := r.try(`{"kind":"focus","application":"yearly"}`); !strings.Contains(as[*Stopped](r, err).Error(), "no window or tab") {
			r.Errorf("got %v", err)
		}
	})
}

func (r *rig) Load(_ context.Context, w screen.Window, visit surface.Visit) error {
	r.opened = append(r.opened, visit.Address+" in "+w.Title)
	return nil
}

func TestOpeningInTheCurrentTab(t *testing.T) {
	const address = "http://localhost/"
	open := func(r *rig, want string) {
		r.Helper()
		_, err := r.actor.OpenPath(r.Context(), api.OpenPath{Path: address, CurrentTab: true}, files.Place{})
		if err != nil || !slices.Equal(r.opened, []string{want}) {
			r.Errorf("got %v, having opened %q", err, r.opened)
		}
	}
	run(t, "of the topmost browser window", func(r *rig) {
		r.display.SetWindows(mainWindow, screen.Window{ID: 2, Role: "browser", Title: "upper"}, screen.Window{ID: 3, Role: "browser"})
		open(r, address+" in upper")
	})
	run(t, "opens one if there is none", func(r *rig) {
		r.onStart = func() { r.display.SetWindows(screen.Window{ID: 2, Role: "browser"}) }
		open(r, address)
	})
}

func TestOpeningShowsWhatIsAskedFor(t *testing.T) {
	for _, show := range []api.Show{{}, {Elements: true}, {NoScreenshot: true}, {NoScreenshot: true, Elements: true}} {
		run(t, "launch", func(r *rig) {
			r.onStart = func() {
				r.display.SetWindows(screen.Window{ID: 2, Class: "Lxterminal"})
				r.front.Set(func(s *state) {
					s.Listing.Elements = []surface.Element{{Role: "button", Name: "New", Node: &surfacetest.Node{}}}
				})
			}
			o, err := r.actor.LaunchApp(r.Context(), api.LaunchApp{Application: "terminal", Show: show}, files.Place{Home: "/none"})
			if err != nil || (o.Observation == nil) != show.NoScreenshot || (o.Changes != nil) != show.Elements {
				r.Fatalf("%+v: got %+v, %v", show, o, err)
			}
			if show.Elements && len(o.Changes.Appeared) != 1 {
				r.Errorf("%+v: got %+v", show, o.Changes)
			}
		})
	}
}

func TestAListingWaitsForAnApplicationThatIsStillFetchingItsParts(t *testing.T) {
	for elements, want := range map[bool]bool{true: false, false: true} {
		run(t, "open", func(r *rig) {
			r.onStart = func() { r.display.SetWindows(screen.Window{ID: 2, Role: "browser"}) }
			r.front.Set(func(s *state) { s.LoadingUntil = time.Now().Add(8 * time.Second) })
			o, err := r.actor.OpenPath(r.Context(), api.OpenPath{Path: "http://localhost/", Show: api.Show{Elements: elements}}, files.Place{})
			if err != nil || o.Restless != want {
				r.Errorf("with elements %v: restless %v, %v", elements, o.Restless, err)
			}
		})
	}
}
