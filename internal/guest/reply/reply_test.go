package reply

import (
	"errors"
	"fmt"
	"image"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/act"
	"computer-mcp/internal/guest/look"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/viewer/ask"
)

var shop = look.Situation{Front: surface.About{Window: screen.Window{ID: 1}, Title: "Shop - Chromium", Name: "Shop", Address: "https://shop.example/"}}

// known gives elements the refs from e1 on, and puts them in view at (1,2).
func known(elements ...surface.Element) (all []surface.Known) {
	for i, e := range elements {
		e.At, e.InView = image.Pt(1, 2), true
		all = append(all, surface.Known{Element: e, Ref: fmt.Sprint("e", i+1)})
	}
	return all
}

func listing(all []surface.Known) look.Elements {
	return look.Elements{Situation: shop, View: look.View{Elements: all}}
}

// told is what the agent reads, with a line of dashes between blocks.
func told(r Reply, err error) string {
	reply, err := ForAgent(r, err)
	if err != nil {
		return err.Error()
	}
	return strings.Join(reply.Text, "\n--\n")
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAListing(t *testing.T) {
	all := known(
		surface.Element{Role: surface.Textbox, Name: "Name", Value: "a\n\"b\"", States: surface.Required | surface.Focused, Row: "not needed"},
		surface.Element{Role: surface.Textbox, Name: "Day", Input: surface.DateInput, States: surface.Covered},
		surface.Element{Role: surface.Slider, Name: "Level", Value: "2", Range: surface.Range{Most: 2.5, Step: 0.5}},
		surface.Element{Role: surface.Combobox, Name: "Letter", Options: strings.Split("abcdefghijklmn", "")},
		surface.Element{Role: surface.Button, Name: "Edit", Row: "Ann"},
		surface.Element{Role: surface.Button, Name: "Edit", Row: "Bo"},
		surface.Element{Role: surface.Clickable, Hint: "icon-trash", Row: "Milk"},
		surface.Element{Role: surface.Textbox, Name: "Card", Value: "4242", Private: true},
	)
	all[5].InView = false
	found := listing(all)
	found.View.Beyond, found.View.Gaps.Frames = 3, 2
	found.Situation.Events = []surface.Event{{Kind: surface.Downloaded, Name: "/a.csv", Count: 8}}
	equal(t, told(Read(found, api.Read{}), nil), `Page "Shop" https://shop.example/
Downloaded /a.csv (8 bytes).
e1 textbox "Name" (1,2) value="a\n\"b\"" focused required
e2 textbox "Day" (1,2) type=date covered
e3 slider "Level" (1,2) value="2" range=0..2.5
e4 combobox "Letter" (1,2) options="a | b | c | d | e | f | g | h | i | j | k | l | 2 more"
e5 button "Edit" (1,2) in "Ann"
e6 button "Edit" (1,2) offscreen in "Bo"
e7 clickable "" (1,2) hint="icon-trash" in "Milk"
e8 textbox "Card" (1,2) value="4242"
(3 more are out of view; find or all: true lists them)
2 frames could not be read; a screenshot shows them.`)
}

func TestOtherReadings(t *testing.T) {
	editor := look.Situation{Front: surface.About{Window: screen.Window{ID: 1}, Title: "Notes"}}
	text := look.Text{Situation: editor, Text: surface.Text{Body: "one\n\nTwo"}}
	windows := look.Windows{
		WindowRefs: []string{"e1"}, TabRefs: []string{"e2"},
		Windows: []screen.Window{{ID: 1, Title: "A", Class: "Edit", Bounds: image.Rect(1, 2, 11, 22)}}, Active: 1,
		Tabs: []surface.Tab{{Title: "B", Address: "about:blank"}},
	}
	for _, c := range []struct {
		reading look.Reading
		request api.Read
		want    string
	}{
		{text, api.Read{}, "Window \"Notes\"\n\none\n\nTwo"},
		{text, api.Read{Find: "two"}, "Window \"Notes\"\n\nTwo"},
		{text, api.Read{Find: "six"}, "Window \"Notes\"\n\nNo line holds \"six\"."},
		{text, api.Read{Offset: 4}, "Window \"Notes\"\n\n(offset 4 is past the last of 3 lines)"},
		{look.Elements{Situation: editor}, api.Read{Find: "x"}, "Window \"Notes\"\nNothing matches \"x\"; try less of it, or leave find out."},
		{windows, api.Read{}, "e1 window \"A\" Edit (1,2) 10x20 active\ne2 tab \"B\" about:blank"},
		{look.Clipboard(" a\r\n"), api.Read{}, " a\r\n"},
		{look.Nothing{Why: surface.ErrNoWindow}, api.Read{}, "\nNothing to read: no window is open; open_path or launch_app opens one."},
	} {
		equal(t, told(Read(c.reading, c.request), nil), c.want)
	}
}

func TestAnOutcome(t *testing.T) {
	two := []act.Effect{{}, {}}
	equal(t, told(Acted(act.Outcome{Effects: two}), nil), "Ran 2 actions.")

	dialog := shop
	dialog.Front.Prompt = surface.Prompt{Kind: surface.ScriptDialog, Type: "confirm", Message: "Sure?"}
	const remark = `A JavaScript confirm dialog is open: "Sure?". The page waits for it: key enter accepts, key escape dismisses.`
	equal(t, told(Acted(act.Outcome{Effects: two, Situation: dialog}), nil), "Ran 2 actions.\n--\n"+remark)

	all := known(surface.Element{Role: surface.Link, Name: "New"}, surface.Element{Role: surface.Radio, Name: "On", States: surface.Checked},
		surface.Element{Role: surface.Link, Name: "Same"}, surface.Element{Role: surface.Button, Row: "Old"})
	r := Acted(act.Outcome{
		Effects: []act.Effect{{Windowless: "ls"}},
		Changes: &look.Changes{
			Situation: shop, Now: look.View{Elements: all[:3], Texts: []string{"Saved"}}, Appeared: map[string]bool{"e1": true}, Changed: map[string]bool{"e2": true},
			NewOrder: []string{"e3", "e2"}, NewTexts: []int{0}, Gone: all[3:],
		},
		Observation: &look.Observation{
			Situation: shop, Screen: 2, Shot: screen.Shot{Image: []byte{1}, Frame: 7}, View: image.Pt(1280, 800), Cursor: image.Pt(3, 4),
			Taken: time.Unix(0, 5e6),
		},
	})
	equal(t, told(r.Reopened(), nil), `Ran 1 actions.
actions[0]: No new window came from ls; a command-line program belongs in shell.
--
Page "Shop" https://shop.example/
+ e1 link "New" (1,2)
~ e2 radio "On" (1,2) checked
+ text "Saved"
~ new order: e3 e2
- e4 button "" in "Old"
--
Screen 2. The screen had died and was reopened empty; its windows are gone.
{"frameId":7,"capturedAt":"1970-01-01T00:00:00.005Z","width":1280,"height":800,"cursor":{"x":3,"y":4},"activeWindow":"Shop - Chromium"}`)
	if failed, err := ForAgent(r, errors.New("x")); failed.Image != nil || err == nil {
		t.Errorf("an error came with %+v", failed)
	}
}

func TestFailures(t *testing.T) {
	save := known(surface.Element{Role: surface.Button, Name: "Save"})[0]
	on := func(cause error) error { return &act.ElementError{Element: save, Cause: cause} }
	for want, err := range map[string]error{
		`actions[1] (type): e1 (button "Save") is no field. No action ran`: &act.Invalid{Index: 1, Kind: "type", Cause: on(errors.New("is no field"))},
		`too many. No action ran`: &act.Invalid{Index: -1, Cause: errors.New("too many")},
		`ran 2 of 3 actions, then actions[2] failed: e1 (button "Save") is gone; call computer_read`:       &act.Stopped{Index: 2, Total: 3, Cause: on(surface.ErrGone)},
		`all 2 actions ran, but the result could not be observed: the user has control of this screen, so`: &act.Unobserved{Total: 2, Cause: screen.ErrUserHasControl},
		`e1 (button "Save") cannot be reached: the page does not respond; wait`:                            on(surface.ErrPageHung),
		`e1 (button "Save") is covered by <div id=veil> "Cookies?"; dismiss`:                               on(&surface.Cover{Kind: surface.ByElement, Tag: "div", ID: "veil", Text: "Cookies?"}),
		`e1 (button "Save") is covered by the <a> inside it; dismiss`:                                      on(&surface.Cover{Kind: surface.ByChild, Tag: "a"}),
		`e1 (button "Save") is covered: its window is behind "Notes"; close`:                               on(&surface.Cover{Kind: surface.ByWindow, Text: "Notes"}),
		`several options hold "b": ab | bc`:                                                                &act.NoOption{Text: "b", Options: []string{"ab", "bc"}, Several: true},
		`timed out: "x" did not appear after 5 ms in "T"; computer_read shows`:                             &act.TimedOut{Text: "x", After: 5 * time.Millisecond, Title: "T"},
		`timed out: "x" may still be there after 0 ms in ""; the tab has crashed`:                          &act.TimedOut{Text: "x", Gone: true, Unread: surface.ErrCrashed},
		`nothing installed opens /a (x/y); install an application for it, or inspect it with shell: gio exited with code 2 and no window: no`: &act.Unopened{
			Path: "/a", MediaType: "x/y", Cause: &act.Exited{Name: "gio", Code: 2, Output: "no"},
		},
	} {
		if worded := Explain(err); !strings.HasPrefix(worded.Error(), want) || !errors.Is(worded, err) {
			t.Errorf("got  %v\nwant %s…", worded, want)
		}
	}
}

func TestAnswers(t *testing.T) {
	earlier := ask.Answered{Message: "Log in", Answer: ask.Answer{}}
	equal(t, told(Asked(Asking{Message: "Which?", PageOpen: true, Answers: []ask.Answered{earlier}}), nil),
		"still waiting for the user. The request stays in the viewer: call ask_user again with the same message to go on waiting.\n"+
			`To your earlier request "Log in" the user answered: Done`)

	answer := ask.Answered{Message: "Which?", Answer: ask.Answer{Choice: "Work", Text: "4711"}}
	r := Asked(Asking{Message: "Which?", Answered: true, Answers: []ask.Answered{answer}, ScreenErr: errors.New("no slot")})
	equal(t, told(r, nil), "The user answered: Work\n4711\n--\nNo screenshot: no slot")
	equal(t, NewRedactor(viewerKey, new(Vault)).Record("ask_user", api.Ask{}, r, nil).Result, "The user answered: Work\n[4 characters]\nNo screenshot: no slot")
}

func TestPagesAreBoundedAndTogetherHoldEveryElement(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		long := strings.Repeat(rapid.StringN(1, 5, -1).Draw(t, "text"), 210)
		elements := make([]surface.Element, rapid.IntRange(1, 30).Draw(t, "count"))
		for i := range elements {
			elements[i] = surface.Element{Role: surface.Combobox, Name: long, Value: long, Row: long + "x", Hint: long, Options: []string{long, long}}
		}
		found := listing(known(elements...))
		found.Situation.Front.Name = long
		next := 1
		for more := true; more; {
			text := told(Read(found, api.Read{Offset: next}), nil)
			if len(text) > 17_000 || !utf8.ValidString(text) {
				t.Fatalf("a page has %d bytes, or is no UTF-8", len(text))
			}
			first := next
			for strings.Contains(text, fmt.Sprintf("\ne%d combobox ", next)) {
				next++
			}
			more = strings.Contains(text, "call again")
			if next == first || more && !strings.Contains(text, fmt.Sprintf("offset: %d,", next)) {
				t.Fatalf("from %d to %d: %s", first, next, text)
			}
		}
		if next != len(elements)+1 {
			t.Fatalf("the pages end before e%d", next)
		}
	})
}

func TestChangesAreBoundedAndSayWhatIsLeftOut(t *testing.T) {
	all := known(make([]surface.Element, 1000)...)
	c := look.Changes{Now: look.View{Elements: all}, Appeared: map[string]bool{}, Gone: all}
	for _, k := range all {
		c.Appeared[k.Ref], c.NewTexts, c.NewOrder = true, append(c.NewTexts, len(c.NewTexts)), append(c.NewOrder, k.Ref)
		c.Now.Texts = append(c.Now.Texts, "text")
	}
	text := told(Acted(act.Outcome{Changes: &c}), nil)
	for _, part := range []string{" more; computer_read lists them)", "(more new text;", "- 1000 elements are gone"} {
		if len(text) > 8000 || !strings.Contains(text, part) {
			t.Errorf("%d bytes, with %q: %v", len(text), part, strings.Contains(text, part))
		}
	}
}

func TestShorten(t *testing.T) {
	for text, want := range map[string]string{"": "", "語語語": "語語語", "語語語語": "語語…", "abcd": "ab…"} {
		equal(t, shorten(text, 3), want)
	}
}
