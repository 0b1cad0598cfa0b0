package look

import (
	"errors"
	"image"
	"maps"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/screen/screentest"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/surface/surfacetest"
)

// newLooker looks at a screen that is twice the size of its images.
func newLooker(t *testing.T) (*Looker, *surfacetest.Fake, *screentest.Display) {
	display, front := screentest.New(t, image.Pt(640, 640)), &surfacetest.Fake{}
	return New(screen.New(screen.Config{Display: display, MaxShortSide: 320}), front, &surface.Refs{}), front, display
}

func buttons(names ...string) (all []surface.Element) {
	for _, name := range names {
		all = append(all, surfacetest.Element(surface.Button, name, 100, 200))
	}
	return all
}

func show(front *surfacetest.Fake, elements []surface.Element) {
	front.Set(func(s *surfacetest.State) { s.Listing.Elements = elements })
}

func TestCompare(t *testing.T) {
	var refs surface.Refs
	old := buttons("gone", "moved", "blurred", "covered", "focused", "filled", "more options")
	old[2].States = surface.Focused
	before := View{Elements: refs.Name(surface.Listing{Elements: old}, 1, true), Texts: []string{"Hello", "OK"}}

	now := buttons("blurred", "moved", "covered", "focused", "filled", "more options", "new")
	now[1].At, now[2].States, now[3].States = image.Pt(1, 1), surface.Covered, surface.Focused
	now[4].Value, now[5].Options = "x", []string{"x"}
	c := Compare(before, View{Elements: refs.Name(surface.Listing{Elements: now}, 1, true), Texts: []string{"OK", "OK"}})

	for what, pair := range map[string][2][]string{
		"appeared":  {slices.Sorted(maps.Keys(c.Appeared)), {"e8"}},
		"changed":   {slices.Sorted(maps.Keys(c.Changed)), {"e5", "e6", "e7"}},
		"new order": {c.NewOrder, {"e3", "e2"}},
	} {
		if !slices.Equal(pair[0], pair[1]) {
			t.Errorf("%s: got %q, want %q", what, pair[0], pair[1])
		}
	}
	if !slices.Equal(c.NewTexts, []int{1}) {
		t.Errorf("new texts: %v", c.NewTexts)
	}
	if len(c.Gone) != 1 || c.Gone[0].Ref != "e1" {
		t.Errorf("gone: %+v", c.Gone)
	}
}

func TestChangesCountFromWhatTheAgentWasLastTold(t *testing.T) {
	l, front, _ := newLooker(t)
	appeared := func() int { return len(l.ChangesSince(t.Context(), l.Baseline(t.Context())).Appeared) }
	show(front, buttons("a"))
	_, _ = l.Read(t.Context(), api.Read{})
	show(front, buttons("a", "b"))
	_, _ = l.Read(t.Context(), api.Read{Find: "b"}) // a search does not tell what is in view
	if first, second := appeared(), appeared(); first != 1 || second != 0 {
		t.Errorf("between calls %d appeared, and then %d", first, second)
	}
	show(front, buttons("a", "b", "c"))
	l.ForgetTold()
	if n := appeared(); n != 0 {
		t.Errorf("with nothing told, %d appeared before the batch", n)
	}
}

func TestWhatCannotBeReadIsNotGone(t *testing.T) {
	l, front, _ := newLooker(t)
	show(front, buttons("a"))
	before := l.Baseline(t.Context())
	front.Set(func(s *surfacetest.State) { s.Listing, s.Err = surface.Listing{}, surface.ErrPageHung })
	if c := l.ChangesSince(t.Context(), before); !errors.Is(c.Unread, surface.ErrPageHung) || len(c.Gone) > 0 {
		t.Errorf("got %+v", c)
	}
	if _, err := l.Read(t.Context(), api.Read{What: "text"}); !errors.Is(err, surface.ErrPageHung) {
		t.Errorf("reading gave %v", err)
	}
	front.Set(func(s *surfacetest.State) { s.Err = surface.ErrUnreadable })
	if reading, err := l.Read(t.Context(), api.Read{}); err != nil || !errors.Is(reading.(Nothing).Why, surface.ErrUnreadable) {
		t.Errorf("an application with no accessibility gave %+v, %v", reading, err)
	}
}

func TestAPageThatChangesWhileItIsReadIsReadAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, front, _ := newLooker(t)
		front.Set(func(s *surfacetest.State) { s.Err = surface.ErrNavigated })
		time.AfterFunc(100*time.Millisecond, func() { front.Set(func(s *surfacetest.State) { s.Err, s.Text.Body = nil, "next" }) })
		if reading, err := l.Read(t.Context(), api.Read{What: "text"}); err != nil || reading.(Text).Text.Body != "next" {
			t.Errorf("got %+v, %v", reading, err)
		}
	})
}

func TestPointsAreInTheAgentsCoordinates(t *testing.T) {
	l, front, display := newLooker(t)
	window := screen.Window{ID: 1, Title: "stale", Bounds: image.Rect(20, 20, 420, 220)}
	display.SetWindows(window)
	display.MovePointer(image.Pt(300, 40))
	front.Set(func(s *surfacetest.State) { s.About = surface.About{Window: window, Title: "fresh"} })
	show(front, buttons("a"))

	listed, _ := l.Read(t.Context(), api.Read{})
	if at := listed.(Elements).View.Elements[0].At; at != image.Pt(50, 100) {
		t.Errorf("the element is at %v", at)
	}
	windows, _ := l.Read(t.Context(), api.Read{What: "windows"})
	if w := windows.(Windows).Windows[0]; w.Bounds != image.Rect(10, 10, 210, 110) || w.Title != "fresh" {
		t.Errorf("the window is %+v", w)
	}
	o, err := l.Observe(t.Context(), api.Observe{Region: &api.Region{X: 300, Y: 300, Width: 999, Height: 10}})
	if err != nil || o.Cursor != image.Pt(150, 20) || o.Region != image.Rect(300, 300, 320, 310) {
		t.Errorf("the cursor is at %v, in the region %v, with %v", o.Cursor, o.Region, err)
	}
	if _, err := l.Observe(t.Context(), api.Observe{Region: &api.Region{X: 320, Width: 9, Height: 9}}); err == nil {
		t.Error("a region off the screen was taken")
	}
}

func TestWhatADialogCoveredIsNoNewsOnceItCloses(t *testing.T) {
	l, front, _ := newLooker(t)
	next := func(found surface.Listing) Changes {
		before := l.Baseline(t.Context())
		front.Set(func(s *surfacetest.State) { s.Listing = found })
		return l.ChangesSince(t.Context(), before)
	}
	page := surface.Listing{Elements: buttons("a", "b"), Texts: []string{"Hello"}}
	next(page)
	dialog := surface.Listing{Elements: buttons("ok"), Covered: 3, Behind: func(n surface.Node) bool { return n.Key() != "ok" }}
	for range 2 {
		if c := next(dialog); len(c.Gone) > 0 {
			t.Errorf("covered elements are gone: %+v", c.Gone)
		}
	}
	page.Elements = buttons("a", "b", "never told")
	page.Elements[1].Value = "changed meanwhile"
	if c := next(page); len(c.Appeared) != 1 || !c.Changed["e2"] || len(c.Changed) != 1 || len(c.NewTexts) > 0 || len(c.Gone) != 1 {
		t.Errorf("got %+v", c)
	}
}

func TestALinkKeepsItsRefOnTheNextPageIfItLeadsToTheSamePlace(t *testing.T) {
	pageOf := func(document string, addresses ...string) surface.Listing {
		found := surface.Listing{Texts: []string{"Open"}, Left: func(n surface.Node) bool { return n.Key()[:1] != document }}
		for _, address := range addresses {
			e := surfacetest.Element(surface.Link, document+address, 1, 1)
			e.Name, e.Address, e.Item.Document = "Next", address, document
			found.Elements = append(found.Elements, e)
		}
		return found
	}
	for _, told := range []bool{true, false} {
		l, front, _ := newLooker(t)
		front.Set(func(s *surfacetest.State) { s.Listing = pageOf("a", "/home", "/2", "") })
		if told {
			_, _ = l.Read(t.Context(), api.Read{})
		}
		before := l.Baseline(t.Context())
		front.Set(func(s *surfacetest.State) { s.Listing = pageOf("b", "/home", "/3", "") })
		c := l.ChangesSince(t.Context(), before)
		if c.Now.Elements[0].Ref != "e1" || c.Appeared["e1"] == told || !c.Appeared["e4"] || !c.Appeared["e5"] || len(c.NewTexts) != 1 {
			t.Errorf("told %v: got %+v", told, c)
		}
	}
}

func TestWhatANewPageRepeatsInPlaceIsCountedButForItsFields(t *testing.T) {
	var refs surface.Refs
	pageOf := func(document string) View {
		all := buttons("Star", "Town", "Moves")
		all[1].Role = surface.Textbox
		for i := range all {
			all[i].Node = &surfacetest.Node{Name: document + all[i].Name}
			all[i].Item.Document = document
		}
		all[2].At.Y = len(document)
		return View{Elements: refs.Name(surface.Listing{Elements: all}, 1, true)}
	}
	before := pageOf("a")
	c := Compare(before, pageOf("bb"))
	c.OmitRenewed(before)
	if got := slices.Sorted(maps.Keys(c.Appeared)); c.Renewed != 1 || !slices.Equal(got, []string{"e5", "e6"}) {
		t.Errorf("%d are renewed, and %q appeared", c.Renewed, got)
	}
}

func TestAWindowIsNoNewsOnceItsDialogCloses(t *testing.T) {
	l, front, display := newLooker(t)
	main, dialog := screen.Window{ID: 1}, screen.Window{ID: 2}
	next := func(elements []surface.Element, windows ...screen.Window) Changes {
		before := l.Baseline(t.Context())
		display.SetWindows(windows...)
		front.Set(func(s *surfacetest.State) { s.About.Window, s.Listing.Elements = windows[0], elements })
		return l.ChangesSince(t.Context(), before)
	}
	next(buttons("a", "b"), main)
	if c := next([]surface.Element{surfacetest.Element(surface.Dialog, "Sure?", 1, 1)}, dialog, main); len(c.Gone) > 0 {
		t.Errorf("gone: %+v", c.Gone)
	}
	if c := next(buttons("a", "b", "c"), main); len(c.Appeared) != 1 || len(c.Gone) != 1 {
		t.Errorf("got %+v", c)
	}
}

func TestTheAgentIsNotTakenToKnowWhatAScriptWasShown(t *testing.T) {
	looker, front, _ := newLooker(t)
	show(front, buttons("OK"))
	for i, turn := range []struct{ script, knowsImage, knowsListing bool }{
		{false, false, false}, {false, true, true}, {true, false, false}, {true, false, true}, {false, false, false},
	} {
		looker.Serve(turn.script)
		o, err := looker.Observe(t.Context(), api.Observe{})
		if knowsListing := !looker.Baseline(t.Context()).untold; err != nil || (o.Shot.Image == nil) != turn.knowsImage || knowsListing != turn.knowsListing {
			t.Errorf("call %d got %d bytes of image, knows the listing: %v, %v", i, len(o.Shot.Image), knowsListing, err)
		}
		_, _ = looker.Read(t.Context(), api.Read{})
	}
}
