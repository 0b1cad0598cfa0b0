package act

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"testing"
	"testing/synctest"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/look"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/screen/screentest"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/surface/surfacetest"
	"computer-mcp/internal/guest/system/apps"
	"computer-mcp/internal/guest/system/files"
)

type state = surfacetest.State

var mainWindow = screen.Window{ID: 1, Title: "Main", Bounds: image.Rect(0, 0, 400, 320)}

// rig is an actor on a 400x320 screen with one window. It is also the launcher, the program and the browser.
type rig struct {
	*testing.T
	display *screentest.Display
	front   *surfacetest.Fake
	actor   *Actor

	onStart  func()
	exitCode int
	opened   []string
}

// run runs a test on simulated time.
func run(t *testing.T, name string, test func(*rig)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			r := &rig{T: t, display: screentest.New(t, image.Pt(400, 320)), front: &surfacetest.Fake{}, exitCode: -1, onStart: func() {}}
			r.display.SetWindows(mainWindow)
			r.front.Set(func(s *state) { s.About = surface.About{Window: mainWindow, Title: mainWindow.Title} })
			s, refs := screen.New(screen.Config{Display: r.display}), &surface.Refs{}
			r.actor = &Actor{Screen: s, Surfaces: r.front, Refs: refs, Looker: look.New(s, r.front, refs), Launcher: r, Browser: r}
			test(r)
		})
	})
}

func (r *rig) Start(apps.App, apps.Target, files.Place) (apps.Program, error) {
	r.onStart()
	return program{r}, nil
}

type program struct{ rig *rig }

func (p program) ExitCode() int { return p.rig.exitCode }
func (program) Output() string  { return "its last words" }

func (r *rig) Open(_ context.Context, visit surface.Visit) error {
	r.opened = append(r.opened, visit.Address)
	r.onStart()
	return nil
}

func (*rig) ShowsPages(w screen.Window) bool { return w.Role == "browser" }
func (*rig) IsMain(w screen.Window) bool     { return w.Role == "browser" }

// list shows elements, whose refs then count from e1.
func (r *rig) list(elements ...surface.Element) {
	r.front.Set(func(s *state) { s.Listing.Elements = elements })
	r.actor.Refs.Name(surface.Listing{Elements: elements}, mainWindow.ID, true)
}

func (r *rig) request(text string) (request api.Act) {
	r.Helper()
	if err := json.Unmarshal([]byte(text), &request); err != nil {
		r.Fatal(err)
	}
	return request
}

// try runs actions, written as the items of a JSON array.
func (r *rig) try(actions string) (Outcome, error) {
	r.Helper()
	return r.actor.Act(r.Context(), r.request(`{"actions":[`+actions+`]}`), files.Place{Home: "/none"}, nil)
}

func (r *rig) do(actions string) Outcome {
	r.Helper()
	outcome, err := r.try(actions)
	if err != nil {
		r.Fatalf("%s: %v", actions, err)
	}
	return outcome
}

func (r *rig) wantInput(want string) {
	r.Helper()
	if got := r.display.Input(); got != want {
		r.Errorf("input\n got %s\nwant %s", got, want)
	}
}

// as returns the error of that type in the chain.
func as[E error](r *rig, err error) E {
	r.Helper()
	found, ok := errors.AsType[E](err)
	if !ok {
		r.Fatalf("want a %T, got %v", found, err)
	}
	return found
}

func nodeOf(e surface.Element) *surfacetest.Node { return e.Node.(*surfacetest.Node) }
