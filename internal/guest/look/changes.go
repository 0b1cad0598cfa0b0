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
	Gaps     surface.Gaps
	Secrets  []string
}

func (l *Looker) name(front surface.Surface, found surface.Listing, told bool) View {
	named := l.refs.Name(found, front.About().Window.ID, told)
	for i := range named {
		named[i].At = l.screen.ToView(named[i].At)
	}
	return View{Elements: named, Texts: found.Texts, Gaps: found.Gaps, Secrets: found.Secrets}
}

// Changes is how what is in view differs from an earlier view. An element that only moved has not changed.
type Changes struct {
	Situation Situation
	Now       View
	// Unread is why there is no present view. Nothing below is then set.
	Unread error

	Appeared, Changed map[string]bool // by ref
	NewOrder          []string        // the refs of the stretch that is in a new order, as after sorting or dragging
	NewTexts          []string
	Gone              []surface.Known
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
	c := Changes{Now: now, Appeared: map[string]bool{}, Changed: map[string]bool{}, NewTexts: newTexts(before.Texts, now.Texts)}
	was := make(map[string]surface.Known, len(before.Elements))
	for _, k := range before.Elements {
		was[k.Ref] = k
	}
	var orderBefore, orderNow []string // of the elements that are in both
	for _, k := range now.Elements {
		old, stayed := was[k.Ref]
		if !stayed {
			c.Appeared[k.Ref] = true
			continue
		}
		if differs(old.Element, k.Element) {
			c.Changed[k.Ref] = true
		}
		orderNow = append(orderNow, k.Ref)
		delete(was, k.Ref)
	}
	for _, k := range before.Elements {
		if _, gone := was[k.Ref]; gone {
			c.Gone = append(c.Gone, k)
		} else {
			orderBefore = append(orderBefore, k.Ref)
		}
	}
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

func newTexts(before, now []string) (fresh []string) {
	had := map[string]int{}
	for _, text := range before {
		had[text]++
	}
	for _, text := range now {
		if had[text] == 0 {
			fresh = append(fresh, text)
		} else {
			had[text]--
		}
	}
	return fresh
}
