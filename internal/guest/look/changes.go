package look

import (
	"context"
	"slices"

	"computer-mcp/internal/guest/surface"
)

// Changes is how what is in view differs from an earlier view. An element that only moved has not changed.
type Changes struct {
	Situation Situation
	Now       View
	// Unread is why there is no present view. Nothing below is then set.
	Unread error

	Appeared, Changed map[string]bool // by ref
	NewOrder          []string        // the refs of the stretch that is in a new order, as after sorting or dragging
	NewTexts          []int           // by their index
	GoneTexts         []string        // only if nothing else tells that they went
	Gone              []surface.Known
	// Replaced is whether nothing of the earlier view is left. Carried then counts the links that earlier pages had too,
	// which have kept their refs, and Renewed the other elements that are left out for being as they were.
	Replaced         bool
	Carried, Renewed int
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
	now.inherit(before, l.hidden(front.About(), found))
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
	c.Recounted = now.leftOut() != before.leftOut()
	earlier := slices.Concat(before.Elements, before.behind)
	was, is := byRef(earlier), byRef(slices.Concat(now.Elements, now.behind))
	stayed := func(k surface.Known) bool {
		old, wasThere := was[k.Ref]
		present, isThere := is[k.Ref]
		return wasThere && isThere && old.Item.Document == present.Item.Document
	}
	c.Replaced = len(earlier) > 0 && len(now.Elements) > 0 && !slices.ContainsFunc(earlier, func(k surface.Known) bool { return stayed(k) && !k.Outer })
	for _, k := range now.Elements {
		old, wasThere := was[k.Ref]
		at, wasTold := before.links[k.Ref]
		switch {
		case !wasThere && wasTold && c.Replaced && at == k.At:
			c.Carried++
		case !wasThere, before.untold && !stayed(k):
			c.Appeared[k.Ref] = true
		case differs(old.Element, k.Element):
			c.Changed[k.Ref] = true
		case !stayed(k):
			c.Carried++
		}
	}
	for _, k := range earlier {
		if _, isThere := is[k.Ref]; !isThere {
			c.Gone = append(c.Gone, k)
		}
	}
	if len(before.behind)+len(now.behind) == 0 {
		c.NewOrder = reordered(refsOf(earlier, stayed), refsOf(now.Elements, stayed))
	}
	// A text that the last page had too says as much of the new one, as a row's "Closed" does.
	var known []string
	if !c.Replaced {
		known = slices.Concat(before.Texts, before.behindTexts)
	}
	c.compareTexts(known, before.Texts)
	return c
}

// compareTexts takes all the texts that the agent knows, and those of them that were last in sight.
func (c *Changes) compareTexts(known, shown []string) {
	c.NewTexts = newTexts(known, c.Now.Texts)
	if len(c.NewTexts)+len(c.Gone)+len(c.Now.behind)+c.Now.Covered == 0 {
		for _, i := range newTexts(c.Now.Texts, shown) {
			c.GoneTexts = append(c.GoneTexts, shown[i])
		}
	}
}

func byRef(all []surface.Known) map[string]surface.Known {
	refs := make(map[string]surface.Known, len(all))
	for _, k := range all {
		refs[k.Ref] = k
	}
	return refs
}

func refsOf(all []surface.Known, counts func(surface.Known) bool) (refs []string) {
	for _, k := range all {
		if counts(k) {
			refs = append(refs, k.Ref)
		}
	}
	return refs
}

// OmitRenewed leaves out what a new page has just as the last one did, and in the same place. It is for an agent that
// names elements by target, and so needs no new refs. Fields and headings stay, since they say which page this is.
func (c *Changes) OmitRenewed(before View) {
	if !c.Replaced || before.untold {
		return
	}
	for _, k := range c.Now.Elements {
		same := func(old surface.Known) bool {
			return old.At == k.At && old.Row == k.Row && !differs(old.Element, k.Element)
		}
		if c.Appeared[k.Ref] && k.Name != "" && !k.Role.IsField() && k.Role != surface.Heading && slices.ContainsFunc(c.Gone, same) {
			delete(c.Appeared, k.Ref)
			c.Renewed++
		}
	}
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
