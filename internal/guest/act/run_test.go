package act

import (
	"context"
	"errors"
	"image"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/surface/surfacetest"
	"computer-mcp/internal/guest/system/files"
)

func TestEachKindSendsItsInput(t *testing.T) {
	for action, want := range map[string]string{
		`{"kind":"click","x":3,"y":4}`:                                      "move(3,4) press1 release1",
		`{"kind":"click","ref":"e1","double":true}`:                         "move(10,20) press1 release1 press1 release1",
		`{"kind":"click","x":3,"y":4,"button":"right","modifiers":["alt"]}`: "move(3,4) alt+press3 release3",
		`{"kind":"move","ref":"e1"},{"kind":"move","ref":"e1"}`:             "move(10,20) move(11,20)",
		`{"kind":"down"},{"kind":"up"}`:                                     "press1 release1",
		`{"kind":"scroll","direction":"down","amount":2}`:                   "press5 release5 press5 release5",
		`{"kind":"key","key":"Ctrl+S"},{"kind":"key","key":"Return"}`:       "ctrl+s enter",
		`{"kind":"type","text":"a語\tb\r\n"}`:                                "a 語 tab b enter",
	} {
		run(t, want, func(r *rig) {
			r.list(surfacetest.Element(surface.Button, "Go", 10, 20))
			r.do(action)
			r.wantInput(want)
		})
	}
	run(t, "a drag travels", func(r *rig) {
		r.do(`{"kind":"drag","x":0,"y":0,"to_x":120,"to_y":0}`)
		if got := r.display.Input(); !strings.HasPrefix(got, "move(0,0) press1 move(10,0) move(20,0)") || !strings.HasSuffix(got, "move(120,0) release1") {
			r.Errorf("got %s", got)
		}
	})
	run(t, "a wheel is not turned on a browser's tabs", func(r *rig) {
		r.display.SetWindows(screen.Window{ID: 2, Role: "browser", Bounds: mainWindow.Bounds})
		r.do(`{"kind":"scroll","direction":"up","amount":1}`)
		r.wantInput("move(200,205) press4 release4")
	})
}

func TestNoActionOvertakesTheOneBefore(t *testing.T) {
	run(t, "busy page", func(r *rig) {
		var second time.Time
		handled := time.Now().Add(time.Second)
		r.display.OnInput = func(word string) {
			if word == "ctrl+l" {
				r.front.Set(func(s *state) { s.BusyUntil = handled })
			} else {
				second = time.Now()
			}
		}
		r.do(`{"kind":"key","key":"ctrl+l"},{"kind":"key","key":"a"}`)
		if second.Before(handled) {
			r.Errorf("the second key came %v early", handled.Sub(second))
		}
	})
}

func TestAFailureMidwayTellsWhatRanAndLetsGo(t *testing.T) {
	run(t, "an element that is covered", func(r *rig) {
		button, cover := surfacetest.Element(surface.Button, "Go", 10, 20), &surface.Cover{Kind: surface.ByElement, Tag: "div"}
		nodeOf(button).Err = cover
		r.list(button)
		outcome, err := r.try(`{"kind":"down"},{"kind":"click","ref":"e1"},{"kind":"key","key":"a"}`)
		stopped := as[*Stopped](r, err)
		if stopped.Index != 1 || stopped.Total != 3 || len(outcome.Effects) != 2 || as[*ElementError](r, err).Element.Ref != "e1" || !errors.Is(err, cover) {
			r.Errorf("got %v, with %+v", err, outcome)
		}
		r.wantInput("press1 release1")
	})
	run(t, "a cancelled call", func(r *rig) {
		ctx, cancel := context.WithTimeout(r.Context(), time.Second)
		defer cancel()
		_, err := r.actor.Act(ctx, r.request(`{"actions":[{"kind":"key","key":"ctrl+b","ms":5000},{"kind":"key","key":"a"}]}`), files.Place{}, nil)
		if as[*Stopped](r, err).Index != 0 || r.display.Held() != 0 {
			r.Errorf("got %v, with %d held", err, r.display.Held())
		}
		r.wantInput("ctrl+b")
	})
	run(t, "a person who takes over while it settles", func(r *rig) {
		r.front.Set(func(s *state) { s.LoadingUntil = time.Now().Add(time.Hour) })
		time.AfterFunc(time.Second, func() { r.actor.Screen.TakeControl() })
		_, err := r.actor.Act(r.Context(), r.request(`{"actions":[{"kind":"key","key":"a"}],"observe":true}`), files.Place{}, nil)
		if as[*Unobserved](r, err).Total != 1 || !errors.Is(err, screen.ErrUserHasControl) {
			r.Errorf("got %v", err)
		}
		synctest.Wait()
		if outcome, err := r.actor.ObserveSettled(r.Context()); err != nil || !outcome.Observation.Controlled {
			r.Errorf("observing gave %+v, %v", outcome, err)
		}
	})
}

func TestARefIsUsedOnlyInItsOwnWindow(t *testing.T) {
	const click = `{"kind":"click","ref":"e1"}`
	for name, c := range map[string]struct {
		change func(*rig)
		gone   bool
	}{
		"behind another": {func(r *rig) { r.display.SetWindows(screen.Window{ID: 2, Title: "Other"}, mainWindow) }, false},
		"closed":         {func(r *rig) { r.display.SetWindows() }, true},
		"of a dead screen whose successor numbers its windows alike": {func(r *rig) { r.actor.Refs.Retire() }, true},
	} {
		run(t, name, func(r *rig) {
			r.list(surfacetest.Element(surface.Button, "Go", 10, 20))
			c.change(r)
			_, err := r.try(click)
			if errors.Is(err, surface.ErrGone) != c.gone || !c.gone && as[*surface.Cover](r, err).Text != "Other" {
				r.Errorf("got %v", err)
			}
			r.wantInput("")
		})
	}
}

func TestTheOutcomeHoldsWhatWasAskedFor(t *testing.T) {
	act := func(r *rig, options string) Outcome {
		r.front.Set(func(s *state) { s.Events = []surface.Event{{Kind: surface.TabOpened}} })
		outcome, err := r.actor.Act(r.Context(), r.request(`{"actions":[{"kind":"key","key":"f5"}]`+options+`}`), files.Place{}, nil)
		if err != nil {
			r.Fatal(err)
		}
		return outcome
	}
	run(t, "nothing", func(r *rig) {
		if o := act(r, ""); o.Observation != nil || o.Changes != nil || len(o.Earlier) != 1 {
			r.Errorf("got %+v", o)
		}
	})
	run(t, "both, with each event once", func(r *rig) {
		r.display.OnInput = func(string) { r.list(surfacetest.Element(surface.Button, "New", 1, 1)) }
		o := act(r, `,"observe":true,"elements":true`)
		if o.Restless || o.Observation.Shot.Image == nil || !o.Changes.Appeared["e1"] || len(o.Earlier)+len(o.Changes.Situation.Events)+len(o.Observation.Situation.Events) != 1 {
			r.Errorf("got %+v", o)
		}
	})
	run(t, "a screen that does not rest", func(r *rig) {
		r.front.Set(func(s *state) { s.LoadingUntil = time.Now().Add(time.Hour) })
		if !act(r, `,"observe":true`).Restless {
			r.Error("it is not told")
		}
		began := time.Now()
		if o := act(r, `,"observe":true,"settle_ms":500`); o.Restless || time.Since(began) != 525*time.Millisecond {
			r.Errorf("a tap and a fixed wait took %v", time.Since(began))
		}
	})
}

func TestTheFourthBatchThatChangesNothingIsRefused(t *testing.T) {
	const click = `{"kind":"click","x":1,"y":1}`
	for name, c := range map[string]struct {
		between func(*rig)
		refused bool
	}{
		"nothing happens": {func(*rig) {}, true},
		"a late result": {func(r *rig) {
			r.display.Paint(image.Rect(0, 0, 99, 99), 9)
			time.Sleep(time.Second)
		}, false},
		"another batch":         {func(r *rig) { r.do(`{"kind":"click","x":2,"y":2}`) }, false},
		"a person took control": {func(r *rig) { r.actor.Screen.TakeControl()() }, false},
	} {
		run(t, name, func(r *rig) {
			for range 3 {
				r.do(click)
				time.Sleep(time.Second)
			}
			c.between(r)
			if _, err := r.try(click); errors.Is(err, ErrFutile) != c.refused {
				r.Errorf("got %v", err)
			}
		})
	}
	run(t, "typing may be repeated", func(r *rig) {
		for range 5 {
			r.do(click + `,{"kind":"type","text":"a"}`)
		}
	})
}

func TestWaitFor(t *testing.T) {
	const appear, vanish = `{"kind":"wait_for","text":"saved  OK"}`, `{"kind":"wait_for","text":"saved ok","gone":true,"ms":900}`
	run(t, "text that comes and stays", func(r *rig) {
		began := time.Now()
		time.AfterFunc(2*time.Second, func() { r.front.Set(func(s *state) { s.Text.Body = "Saved\nok" }) })
		r.do(appear)
		if took := time.Since(began); took < 2*time.Second || took > 2100*time.Millisecond {
			r.Errorf("it took %v", took)
		}
		_, err := r.try(vanish)
		if e := as[*TimedOut](r, err); !e.Seen || !e.Gone || e.After != 900*time.Millisecond || e.Title != "Main" {
			r.Errorf("got %+v", e)
		}
	})
	run(t, "another window's title", func(r *rig) {
		r.display.SetWindows(mainWindow, screen.Window{ID: 2, Title: "Saved OK"})
		r.do(appear)
	})
	run(t, "a page that cannot be read", func(r *rig) {
		r.do(vanish)
		r.front.Set(func(s *state) { s.Err = surface.ErrDialog })
		_, err := r.try(vanish)
		if e := as[*TimedOut](r, err); e.Seen || !errors.Is(e.Unread, surface.ErrDialog) {
			r.Errorf("got %+v", e)
		}
	})
}

func TestWaitingEndsSoonBehindADialogThatNothingAnswers(t *testing.T) {
	run(t, "wait_for", func(r *rig) {
		r.front.Set(func(s *state) { s.Err = surface.ErrDialog })
		_, err := r.try(`{"kind":"wait_for","text":"Saved","ms":30000}`)
		if late := as[*TimedOut](r, err); late.After > 2*time.Second || !errors.Is(late.Unread, surface.ErrDialog) {
			r.Errorf("got %+v", late)
		}
	})
}
