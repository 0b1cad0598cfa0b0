package surface

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// generation is how many refs are surely remembered: those that were listed most lately.
const generation = 10_000

// Known is an element as it was last listed.
type Known struct {
	Element
	Ref    string
	Window uint32 // zero once its screen has ended
	Used   bool   // input has gone to it since
}

// Refs gives elements their refs, and never gives one out twice. The zero value is ready for use.
type Refs struct {
	mu       sync.Mutex
	last     int
	now, old table
}

// link is what a link stands for on any page.
type link struct{ name, address string }

type table struct {
	refs  map[string]string // by node key
	known map[string]Known  // by ref
	links map[link]string
}

// Name returns the listed elements of a window with their refs. A ref goes with its item, to another element if
// need be. Told is whether the agent will be shown the elements, and so learn of a new label.
func (r *Refs) Name(found Listing, window uint32, told bool) []Known {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.now.refs == nil || len(r.now.known) > generation {
		r.old = r.now
		r.now = table{refs: map[string]string{}, known: map[string]Known{}, links: map[link]string{}}
	}
	named := make([]Known, len(found.Elements))
	var unsure []Known // those whose element has changed or gone
	for i, e := range found.Elements {
		named[i] = Known{Element: e, Window: window}
		if k, ok := r.holder(e.Node); ok && identical(k.Element, e) {
			named[i].Ref, named[i].Used = k.Ref, k.Used && !told
		} else if ok {
			unsure = append(unsure, k)
		}
	}
	if slices.ContainsFunc(named, func(k Known) bool { return k.Ref == "" }) {
		inherit(named, append(unsure, r.orphans(found, window)...), told)
	}
	for i := range named {
		if named[i].Ref == "" {
			named[i].Ref = r.carriedOver(named[i].Element, found)
		}
		if named[i].Ref == "" {
			r.last++
			named[i].Ref = "e" + strconv.Itoa(r.last)
		}
		r.keep(named[i])
	}
	return named
}

// carriedOver returns the ref that a link of the same name and address had on an earlier page of its tab, if any.
func (r *Refs) carriedOver(e Element, found Listing) string {
	key := link{e.Name, e.Address}
	k, ok := r.lookUp(cmp.Or(r.now.links[key], r.old.links[key]))
	if !ok || key != (link{k.Name, k.Address}) || found.Left == nil || !found.Left(k.Node) {
		return ""
	}
	return k.Ref
}

// inherit passes the refs of earlier elements on to those without one that stand for their items.
func inherit(named, earlier []Known, told bool) {
	var heirs []Element
	var places []int
	for i, k := range named {
		if k.Ref == "" {
			heirs, places = append(heirs, k.Element), append(places, i)
		}
	}
	for _, k := range earlier {
		k.Used = k.Used || told
		if i := Successor(k, heirs); i >= 0 && named[places[i]].Ref == "" {
			named[places[i]].Ref = k.Ref
		}
	}
}

// orphans returns the latest of the items that have lost their element, the latest first.
func (r *Refs) orphans(found Listing, window uint32) (lost []Known) {
	const most = 2 * MaxListed
	for n := r.last; n > 0 && n > r.last-generation && len(lost) < most && found.Lost != nil; n-- {
		k, ok := r.lookUp("e" + strconv.Itoa(n))
		if !ok || k.Window != window {
			continue
		}
		if holder, _ := r.holder(k.Node); holder.Ref != k.Ref || found.Lost(k.Node) {
			lost = append(lost, k)
		}
	}
	return lost
}

func (r *Refs) keep(k Known) {
	r.now.refs[k.Node.Key()] = k.Ref
	r.now.known[k.Ref] = k
	if k.Address != "" {
		r.now.links[link{k.Name, k.Address}] = k.Ref
	}
}

func (r *Refs) lookUp(ref string) (Known, bool) {
	k, ok := r.now.known[ref]
	if !ok {
		k, ok = r.old.known[ref]
	}
	return k, ok
}

// holder returns what a node was last known as, unless that has since moved to another.
func (r *Refs) holder(node Node) (Known, bool) {
	key := node.Key()
	k, ok := r.lookUp(cmp.Or(r.now.refs[key], r.old.refs[key]))
	return k, ok && k.Node.Key() == key
}

// Follow finds what a ref stands for among the rivals of its element. If nothing does, it reports false, and
// returns what that element stands for now, if it lives.
func (r *Refs) Follow(k Known, rivals []Element) (Known, bool) {
	r.mu.Lock()
	// An element that still is what another ref means has not taken this one's place.
	rivals = slices.DeleteFunc(slices.Clone(rivals), func(e Element) bool {
		other, ok := r.holder(e.Node)
		return ok && other.Ref != k.Ref && e.Node.Key() != k.Node.Key() && identical(other.Element, e)
	})
	i := Successor(k, rivals)
	if i >= 0 {
		// It keeps the name and row that the agent was told, so that small changes cannot add up to another item.
		k.Node = rivals[i].Node
		r.keep(k)
	}
	r.mu.Unlock()
	if i >= 0 {
		return k, true
	}
	own := slices.DeleteFunc(rivals, func(e Element) bool { return e.Node.Key() != k.Node.Key() })
	return append(r.Name(Listing{Elements: own}, k.Window, false), Known{})[0], false
}

// Latest returns what is known of a ref by now.
func (r *Refs) Latest(k Known) Known {
	r.mu.Lock()
	defer r.mu.Unlock()
	if now, ok := r.lookUp(k.Ref); ok {
		return now
	}
	return k
}

// NoteUse says that input has gone to a ref's element.
func (r *Refs) NoteUse(ref string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if k, ok := r.lookUp(ref); ok {
		k.Used = true
		r.now.known[ref] = k
	}
}

// Find looks a ref up.
func (r *Refs) Find(ref string) (Known, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if known, ok := r.lookUp("e" + strings.TrimLeft(strings.TrimSpace(ref), "@eE")); ok {
		return known, nil
	}
	return Known{}, fmt.Errorf("unknown ref %.20q; call computer_read and use a ref that it lists, such as e12", ref)
}

// Retire says that the screen has ended. A new one numbers its windows and objects from the start, so no
// key or window of the old one may be taken for the same.
func (r *Refs) Retire() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, t := range []table{r.now, r.old} {
		clear(t.refs)
		clear(t.links)
		for ref, known := range t.known {
			known.Window = 0
			t.known[ref] = known
		}
	}
}
