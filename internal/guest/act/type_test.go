package act

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/surface/surfacetest"
	"computer-mcp/internal/guest/system/files"
)

func TestTypingIntoARef(t *testing.T) {
	const click = "move(1,1) press1 release1 "
	slider := surface.Range{Least: 10, Most: 20, Step: 2}
	for name, c := range map[string]struct {
		field        surface.Element
		action, want string
	}{
		"adds to the end":         {surface.Element{Role: surface.Textbox}, `"text":"a"`, "ctrl+end a"},
		"clears":                  {surface.Element{Role: surface.Textbox}, `"text":"a","clear":true`, "ctrl+a backspace a"},
		"a terminal":              {surface.Element{Role: surface.Terminal}, `"text":"a"`, "a"},
		"clears a terminal":       {surface.Element{Role: surface.Terminal}, `"clear":true`, "end ctrl+u"},
		"a date":                  {surface.Element{Input: surface.DateInput}, `"text":"2027-03-12","clear":true`, "0 3 1 2 2 0 2 7"},
		"a time":                  {surface.Element{Input: surface.TimeInput}, `"text":"17:05"`, "0 5 0 5 P M"},
		"clears a month":          {surface.Element{Input: surface.MonthInput}, `"clear":true`, "backspace tab backspace"},
		"a slider from its start": {surface.Element{Role: surface.Slider, Range: slider}, `"text":"14"`, "home up up"},
		"a slider from its end":   {surface.Element{Role: surface.Slider, Range: slider}, `"text":"18"`, "end down"},
	} {
		run(t, name, func(r *rig) {
			c.field.Node = surfacetest.Element("", "field", 1, 1).Node
			r.list(c.field)
			r.do(`{"kind":"type","ref":"e1",` + c.action + `}`)
			r.wantInput(click + c.want)
		})
	}
}

func TestClearGoesByWhatHasTheKeyboard(t *testing.T) {
	const action = `{"kind":"type","text":"x\n","clear":true}`
	for kind, want := range map[surface.FieldKind]string{
		surface.TerminalField: "end ctrl+u x enter", surface.OneLineField: "ctrl+a backspace x enter", surface.UnknownField: "ctrl+a backspace x enter",
	} {
		run(t, want, func(r *rig) {
			// The answer comes later than the timeline would wait for it.
			r.front.Set(func(s *state) { s.Field.Kind, s.BusyUntil = kind, time.Now().Add(time.Second) })
			r.do(action)
			r.wantInput(want)
		})
	}
	run(t, "no answer", func(r *rig) {
		r.front.Set(func(s *state) { s.BusyUntil = time.Now().Add(time.Hour) })
		if _, err := r.try(action); !errors.Is(err, ErrFocusUnknown) {
			r.Errorf("got %v", err)
		}
		r.wantInput("")
	})
}

func TestTypedTextIsToldApartByWhereItWent(t *testing.T) {
	want := func(r *rig, actions string, entries ...Entry) {
		r.Helper()
		if got := r.do(actions).Effects[0].Entered; !slices.Equal(got, entries) {
			r.Errorf("got %+v, want %+v", got, entries)
		}
	}
	run(t, "a form", func(r *rig) {
		fields := []surface.Field{{Kind: surface.OneLineField}, {}, {Kind: surface.OneLineField, Private: true}, {Kind: surface.ManyLinesField}}
		next := func() { r.front.Set(func(s *state) { s.Field, fields = fields[0], fields[1:] }) }
		next()
		r.display.OnInput = func(word string) {
			if word == "tab" {
				next()
			}
		}
		want(r, `{"kind":"type","text":"ann\thunter2\t4242\ta\nb"}`, Entry{"ann\t", Shown}, Entry{"hunter2\t", Unshown}, Entry{"4242\t", Private}, Entry{"a\nb", Shown})
	})
	run(t, "a terminal that stops echoing", func(r *rig) {
		shown, echoing := "secret ", true
		r.display.OnInput = func(word string) {
			echoing = echoing && word != "enter"
			if echoing {
				shown += word
			}
		}
		r.front.Set(func(s *state) {
			s.Field = surface.Field{Kind: surface.TerminalField, Echo: func(context.Context) string { return shown }}
		})
		want(r, `{"kind":"type","text":"su\nsecret\n"}`, Entry{"su\n", Shown}, Entry{"secret\n", Unshown})
	})
	run(t, "a field that is slow to say", func(r *rig) {
		r.front.Set(func(s *state) { s.Field.Kind, s.BusyUntil = surface.OneLineField, time.Now().Add(time.Minute) })
		want(r, `{"kind":"type","text":"a"}`, Entry{"a", Unshown})
	})
	run(t, "a card field that is slow to say, in a batch that is cut short", func(r *rig) {
		card := surfacetest.Element(surface.Textbox, "Card", 1, 1)
		card.Private = true
		r.list(card)
		r.front.Set(func(s *state) { s.Listing.Secrets, s.BusyUntil = []string{"earlier"}, time.Now().Add(time.Hour) })
		ctx, cancel := context.WithCancel(r.Context())
		r.display.OnInput = func(word string) {
			if word == "4" {
				cancel()
			}
		}
		o, err := r.actor.Act(ctx, r.request(`{"actions":[{"kind":"type","ref":"e1","text":"4929"}],"elements":true}`), files.Place{}, nil)
		if err == nil || !slices.Equal(o.Effects[0].Entered, []Entry{{"4929", Private}}) || !slices.Equal(o.Secrets, []string{"earlier"}) {
			r.Errorf("got %+v, %v", o, err)
		}
	})
	run(t, "more fields than are looked at", func(r *rig) {
		r.front.Set(func(s *state) { s.Field.Kind = surface.OneLineField })
		want(r, `{"kind":"type","text":"`+strings.Repeat(`a\t`, 7)+`"}`, append(slices.Repeat([]Entry{{"a\t", Shown}}, 5), Entry{"a\ta\t", Unshown})...)
	})
}

func TestEnterFollowsTheSurfacesHabits(t *testing.T) {
	run(t, "a file chooser", func(r *rig) {
		r.front.Set(func(s *state) {
			s.About.Enter = surface.EnterHabits{Ignored: 300 * time.Millisecond, Closes: 2 * time.Second}
		})
		began, at := time.Now(), map[string]time.Duration{}
		r.display.OnInput = func(word string) { at[word] = time.Since(began) }
		time.AfterFunc(time.Second, func() { r.display.SetWindows() })
		r.do(`{"kind":"type","text":"a\n"},{"kind":"key","key":"b"}`)
		if at["enter"]-at["a"] != 300*time.Millisecond || at["b"] < time.Second || at["b"] > 1100*time.Millisecond {
			r.Errorf("the keys came at %v", at)
		}
	})
}
