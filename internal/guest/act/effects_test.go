package act

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/surface/surfacetest"
)

// box is a field of a fake form. It takes characters at its end, up to its limit.
type box struct {
	mu    sync.Mutex
	field surface.Field
	text  string
	err   error
}

func (x *box) set(text string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.text = text
}

func (x *box) Read(context.Context) (surface.Content, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	return surface.Content{Before: x.text, Password: x.field.Content.Password}, x.err
}

func (*box) Select(context.Context, int, int) error { return nil }

func (x *box) Put(_ context.Context, text string) error {
	x.set(text)
	return nil
}

// form gives the keyboard to the first of some fields. A tab passes it on, and so does a full Box, after a delay.
func form(r *rig, fields ...surface.Field) (boxes []*box) {
	for i, field := range fields {
		x := &box{field: field}
		x.field.Editor, x.field.Key = x, string(rune('a'+i))
		boxes = append(boxes, x)
	}
	var mu sync.Mutex
	at := 0
	move := func(by int) *box {
		mu.Lock()
		defer mu.Unlock()
		at = min(at+by, len(boxes)-1)
		field := boxes[at].field
		field.Content, _ = boxes[at].Read(r.Context())
		r.front.Set(func(s *state) { s.Field = field })
		return boxes[at]
	}
	move(0)
	r.display.OnInput = func(word string) {
		x := move(0)
		now, _ := x.Read(r.Context())
		switch {
		case word == "tab":
			move(1)
		case word == "enter":
			x.set("")
		case len(word) == 1 && (x.field.Limit == 0 || len(now.Before) < x.field.Limit):
			x.set(now.Before + word)
			move(0)
			if x.field.Box {
				time.AfterFunc(50*time.Millisecond, func() { move(1) })
			}
		}
	}
	return boxes
}

func (r *rig) wantNotes(o Outcome, action int, want ...Note) {
	r.Helper()
	got := slices.Clone(o.Effects[action].Notes)
	for i := range got {
		got[i].Element = nil
	}
	if !slices.Equal(got, want) {
		r.Errorf("notes\n got %+v\nwant %+v", got, want)
	}
}

func TestTypingIsReadBack(t *testing.T) {
	line := surface.Field{Kind: surface.OneLineField}
	run(t, "fields that take it, and one that Enter empties", func(r *rig) {
		form(r, line, line)
		r.wantNotes(r.do(`{"kind":"type","text":"ab\tcd\n"}`), 0)
	})
	run(t, "a limit, before Enter takes the text away", func(r *rig) {
		form(r, surface.Field{Kind: surface.OneLineField, Limit: 2})
		r.wantNotes(r.do(`{"kind":"type","text":"abc\n"}`), 0, Note{Kind: Holds, Value: "ab", Exposure: Shown})
	})
	run(t, "a password", func(r *rig) {
		form(r, surface.Field{Limit: 2, Content: surface.Content{Password: true}})
		r.wantNotes(r.do(`{"kind":"type","text":"abc"}`), 0, Note{Kind: HoldsPassword, Length: 2, Wanted: 3})
	})
	run(t, "a reset while the next field is filled", func(r *rig) {
		boxes := form(r, line, line)
		r.front.Set(func(s *state) { s.LoadingUntil = time.Now().Add(time.Second) })
		time.AfterFunc(500*time.Millisecond, func() { boxes[0].set("") })
		r.wantNotes(r.do(`{"kind":"type","text":"a\tb"}`), 0, Note{Kind: Holds, Exposure: Shown})
	})
	run(t, "boxes that pass the keyboard on late", func(r *rig) {
		digit := surface.Field{Kind: surface.OneLineField, Limit: 1, Box: true}
		boxes := form(r, digit, digit, digit)
		r.wantNotes(r.do(`{"kind":"type","text":"471"}`), 0)
		if got := boxes[0].text + boxes[1].text + boxes[2].text; got != "471" {
			r.Errorf("they hold %q", got)
		}
		time.Sleep(time.Second)
	})
	run(t, "boxes of which only the first is marked private", func(r *rig) {
		digit := surface.Field{Kind: surface.OneLineField, Limit: 1, Box: true}
		first := digit
		first.Private = true
		form(r, first, digit, digit)
		want := []Entry{{"4", Private}, {"7", Private}, {"1", Private}}
		if got := r.do(`{"kind":"type","text":"471"}`).Effects[0].Entered; !slices.Equal(got, want) {
			r.Errorf("got %+v", got)
		}
		time.Sleep(time.Second)
	})
	run(t, "code", func(r *rig) {
		form(r, surface.Field{Kind: surface.CodeField})
		r.wantNotes(r.do(`{"kind":"type","text":"f(\n\tx)\n"}`), 0)
		r.wantInput("")
	})
	run(t, "no field", func(r *rig) {
		r.front.Set(func(s *state) { s.Field.Kind = surface.NoField })
		r.wantNotes(r.do(`{"kind":"type","text":"ab\tc","clear":true}`), 0, Note{Kind: Fieldless})
		r.wantInput("a b tab c")
	})
	run(t, "a field that cannot be read again", func(r *rig) {
		form(r, line)[0].err = surface.ErrPageHung
		r.wantNotes(r.do(`{"kind":"type","text":"a"}`), 0, Note{Kind: Unchecked, Cause: surface.ErrPageHung})
	})
	run(t, "a click that leaves the keyboard elsewhere", func(r *rig) {
		form(r, line)
		shy := surfacetest.Element(surface.Textbox, "Shy", 1, 1)
		nodeOf(shy).Now.States = 0
		r.list(shy)
		if _, err := r.try(`{"kind":"type","ref":"e1","text":"a"}`); !errors.Is(err, ErrNotFocused) {
			r.Errorf("got %v", err)
		}
		r.wantInput("move(1,1) press1 release1")
	})
}

func TestAControlThatKeepsItsValueSaysSo(t *testing.T) {
	for _, works := range []bool{true, false} {
		run(t, "a checkbox", func(r *rig) {
			tick := surfacetest.Element(surface.Checkbox, "Tick", 1, 1)
			nodeOf(tick).Now.States = surface.Unchecked
			r.list(tick)
			want := []Note{{Kind: Stayed, State: surface.Unchecked, Exposure: Shown}}
			if works {
				want = nil
				r.display.OnInput = func(word string) {
					if word == "release1" {
						nodeOf(tick).Now.States = surface.Checked
					}
				}
			}
			r.wantNotes(r.do(`{"kind":"click","ref":"e1"}`), 0, want...)
		})
	}
	run(t, "a slider with steps of unknown size", func(r *rig) {
		slider, at := surfacetest.Element(surface.Slider, "Level", 1, 1), 2
		slider.Range, nodeOf(slider).Now.Value = surface.Range{Most: 40}, "10"
		r.list(slider)
		r.display.OnInput = func(word string) {
			at += strings.Count(word, "right") - strings.Count(word, "left")
			nodeOf(slider).Now.Value = strings.Fields("0 5 10 15 20 25 30 35 40")[at]
		}
		r.wantNotes(r.do(`{"kind":"type","ref":"e1","text":"30"}`), 0)
		r.wantNotes(r.do(`{"kind":"type","ref":"e1","text":"6"}`), 0, Note{Kind: Holds, Value: "5", Exposure: Shown})
	})
}

func TestARefFollowsItsItemOrIsRefused(t *testing.T) {
	control := func(node, row string, x int) surface.Element {
		e := surfacetest.Element(surface.Button, node, x, 1)
		e.Name, e.Item = "Drop", surface.Item{Document: "page", Row: []string{row}, Key: surface.Key{{Text: row}}}
		return e
	}
	run(t, "drawn anew", func(r *rig) {
		old := control("a", "figs", 1)
		nodeOf(old).Err, nodeOf(old).Others = surface.ErrGone, []surface.Element{control("b", "oats", 2), control("c", "figs", 3)}
		r.list(old)
		r.do(`{"kind":"click","ref":"e1"}`)
		r.wantInput("move(3,1) press1 release1")
	})
	run(t, "reused", func(r *rig) {
		old := control("a", "figs", 1)
		nodeOf(old).Err, nodeOf(old).Others = surface.ErrChanged, []surface.Element{control("a", "oats", 1)}
		r.list(old)
		_, err := r.try(`{"kind":"click","ref":"e1"}`)
		if now := as[*Reused](r, err).Now; now.Ref != "e2" || now.Item.Row[0] != "oats" {
			r.Errorf("it is now %+v", now)
		}
		r.wantInput("")
	})
}

func TestASlowNavigationStopsOnlyInput(t *testing.T) {
	navigate := func(r *rig) {
		r.display.OnInput = func(string) {
			r.front.Set(func(s *state) {
				s.Text.Body, s.LoadingUntil = "ready", time.Now().Add(time.Hour)
				s.About.Load = surface.Load{Next: "slow", Asked: time.Now().Add(time.Nanosecond)}
			})
			timer := time.AfterFunc(8*time.Second, func() { r.front.Set(func(s *state) { s.About.Load, s.LoadingUntil = surface.Load{}, time.Time{} }) })
			r.Cleanup(func() { timer.Stop() })
		}
	}
	run(t, "a key", func(r *rig) {
		navigate(r)
		_, err := r.try(`{"kind":"key","key":"a"},{"kind":"key","key":"b"}`)
		_ = as[*StillLoading](r, err)
		r.wantInput("a")
	})
	run(t, "text that the old page has too", func(r *rig) {
		navigate(r)
		began := time.Now()
		r.do(`{"kind":"key","key":"a"},{"kind":"wait_for","text":"ready"}`)
		if took := time.Since(began); took < 8*time.Second {
			r.Errorf("it took %v", took)
		}
	})
}

func TestEventsGoToTheActionThatCausedThem(t *testing.T) {
	run(t, "each once", func(r *rig) {
		first, second := surface.Tab{Key: "1", Title: "One"}, surface.Tab{Key: "2", Address: "two"}
		r.front.Set(func(s *state) { s.About.Tab, s.About.Address, s.About.Tabs = "1", "one", []surface.Tab{first} })
		r.display.OnInput = func(word string) {
			r.front.Set(func(s *state) {
				switch word {
				case "a":
					s.About.Address = "one?a"
				case "b":
					s.About.Load = surface.Load{Serial: 1, Status: 500}
				case "c":
					s.About.Tabs, s.Events = []surface.Tab{second}, []surface.Event{{Kind: surface.TabOpened, At: time.Now().Add(time.Nanosecond)}}
				case "d":
					s.About.Prompt.Kind = surface.ScriptDialog
				case "e":
					s.About.Prompt.Kind = 0
					r.display.SetWindows(screen.Window{ID: 2, Title: "Other"})
				}
			})
		}
		o := r.do(`{"kind":"key","key":"a"},{"kind":"key","key":"b"},{"kind":"key","key":"c"},{"kind":"key","key":"d"},{"kind":"key","key":"e"},{"kind":"wait"}`)
		for i, want := range [][]surface.Event{
			{{Kind: surface.Navigated, Name: "one?a"}},
			{{Kind: surface.StatusFailed, Name: "one?a", Count: 500}},
			{{Kind: surface.TabOpened, Name: "two"}, {Kind: surface.TabClosed, Name: "One"}},
			nil,
			{{Kind: surface.WindowOpened, Name: "Other"}, {Kind: surface.WindowClosed, Name: "Main"}},
			nil,
		} {
			if !slices.Equal(o.Effects[i].Events, want) {
				r.Errorf("action %d has %+v", i, o.Effects[i].Events)
			}
		}
		if dialog := o.Effects[3]; dialog.Prompt.Kind != surface.ScriptDialog || !dialog.Answered {
			r.Errorf("the dialog's action has %+v", dialog)
		}
	})
}
