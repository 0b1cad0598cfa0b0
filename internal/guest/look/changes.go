package look

import (
	"context"
	"slices"

	"computer-mcp/internal/guest/surface"
)

// View is the elements and text that were found at one time.
type View struct {
	Elements []surface.Known
	Texts    []string
	Places   []int // as in a surface.Listing
	// Beyond and Covered count the elements that are left out for being out of view, or under a dialog or a menu.
	Beyond, Covered int
	Gaps            surface.Gaps
	Secrets         []string

	// Of what is covered, that which the agent was told before. It will be no news when it shows again.
	behind      []surface.Known
	behindTexts []string
	untold      bool // the agent has not been given it
}

func (l *Looker) name(front surface.Surface, found surface.Listing, told bool) View {
	named := l.refs.Name(found, front.About().Window.ID, told)
	for i := range named {
		named[i].At = l.screen.ToView(named[i].At)
	}
	return View{
		Elements: named, Texts: found.Texts, Places: found.Places, Beyond: found.Beyond, Covered: found.Covered,
		Gaps: found.Gaps, Secrets: found.Secrets, untold: !told,
	}
}

// Name gives refs to elements that the agent will be told of.
func (l *Looker) Name(front surface.Surface, elements []surface.Element) []surface.Known {
	return l.name(front, surface.Listing{Elements: elements}, true).Elements
}

// keepBehind takes over from an earlier view what a listing leaves out for being covered.
func (v *View) keepBehind(before View, found surface.Listing) {
	if found.Behind == nil || found.Covered == 0 {
		return
	}
	for _, k := range slices.Concat(before.Elements, before.behind) {
		if found.Behind(k.Node) {
			v.behind = append(v.behind, k)
		}
	}
	v.behindTexts = before.behindTexts
	if len(before.behind) == 0 && len(v.behind) > 0 {
		v.behindTexts = before.Texts
	}
}

// Changes is how what is in view differs from an earlier view. An element that only moved has not changed.
type Changes struct {
	Situation Situation
	Now       View
	// Unread is why there is no present view. Nothing below is then set.
	Unread error

	Appeared, Changed map[string]bool // by ref
	NewOrder          []string        // the refs of the stretch that is in a new order, as after sorting or dragging
	NewTexts          []int           // by their index
	Gone              []surface.Known
	Carried           int // links that were on the page before this one too, and have kept their refs
	// Recounted is whether other numbers of elements are left out than before.
	Recounted bool
}

// Baseline returns the view to compare a batch's result with. That is the one which the agent was last told,
// if there is one, and so takes in what has changed between calls.
func (l *Looker) Baseline(ctx context.Context) View {
	if told := l.told.Load(); told != nil {
		return *told
	}
	front := l.surfaces.Front(ctx)
	found, _ := front.List(ctx, surface.Query{}) // what could not be read will count as new
	return l.name(front, found, false)
}

// ForgetTold says that the agent is acting with no listing, so that the last one no longer is what it knows.
func (l *Looker) ForgetTold() { l.told.Store(nil) }

// ChangesSince lists what is in view, and compares it.
func (l *Looker) ChangesSince(ctx context.Context, before View) Changes {
	front := l.surfaces.Front(ctx)
	found, err := front.List(ctx, surface.Query{})
	now := l.name(front, found, true)
	now.keepBehind(before, found)
	l.told.Store(&now)
	changes := Changes{Now: now, Unread: err}
	if err == nil {
		changes = Compare(before, now)
	}
	changes.Situation = l.situation(front)
	return changes
}

// Compare returns how two views differ.
func Compare(before, now View) Changes {
	c := Changes{Now: now, Appeared: map[string]bool{}, Changed: map[string]bool{}}
	c.Recounted = now.Beyond != before.Beyond || now.Covered != before.Covered
	earlier := slices.Concat(before.Elements, before.behind)
	was := make(map[string]surface.Known, len(earlier))
	for _, k := range earlier {
		was[k.Ref] = k
	}
	var orderBefore, orderNow []string // of the elements that are in both
	ordered, samePage := map[string]bool{}, false
	for _, k := range now.Elements {
		old, stayed := was[k.Ref]
		delete(was, k.Ref)
		carried := stayed && old.Item.Document != k.Item.Document
		switch {
		case !stayed || carried && before.untold:
			c.Appeared[k.Ref] = true
		case differs(old.Element, k.Element):
			c.Changed[k.Ref] = true
		case carried:
			c.Carried++
		}
		if stayed && !carried && len(before.behind) == 0 {
			orderNow, ordered[k.Ref] = append(orderNow, k.Ref), true
		}
		samePage = samePage || stayed && !carried && !k.Outer
	}
	for _, k := range now.behind {
		delete(was, k.Ref)
		samePage = true
	}
	for _, k := range earlier {
		if _, gone := was[k.Ref]; gone {
			c.Gone = append(c.Gone, k)
		} else if ordered[k.Ref] {
			orderBefore = append(orderBefore, k.Ref)
		}
	}
	// A text that the last page had too says as much of the new one, as a row's "Closed" does.
	known := slices.Concat(before.Texts, before.behindTexts)
	if !samePage && len(c.Gone)+c.Carried > 0 && len(c.Appeared) > 0 {
		known = nil
	}
	c.NewTexts = newTexts(known, now.Texts)
	c.NewOrder = reordered(orderBefore, orderNow)
	return c
}

// differs passes over what follows from a change that is reported anyway: the focus leaving, and a cover.
func differs(old, now surface.Element) bool {
	implied := surface.Covered
	if !now.States.Has(surface.Focused) {
		implied |= surface.Focused
	}
	return old.Role != now.Role || old.Name != now.Name || old.Value != now.Value ||
		old.States&^implied != now.States&^implied ||
		old.Input != now.Input || old.Range != now.Range || old.Hint != now.Hint || !slices.Equal(old.Options, now.Options)
}

// reordered returns now, without the start and the end that it shares with before.
func reordered(before, now []string) []string {
	first, last := 0, min(len(before), len(now))
	for first < last && before[first] == now[first] {
		first++
	}
	for last > first && before[last-1] == now[last-1] {
		last--
	}
	return now[first:last]
}

func newTexts(before, now []string) (fresh []int) {
	had := map[string]int{}
	for _, text := range before {
		had[text]++
	}
	for i, text := range now {
		if had[text] == 0 {
			fresh = append(fresh, i)
		} else {
			had[text]--
		}
	}
	return fresh
}
