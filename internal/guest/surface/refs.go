package surface

import (
	"fmt"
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
}

// Refs gives elements their refs, and never gives one out twice. The zero value is ready for use.
type Refs struct {
	mu       sync.Mutex
	last     int
	now, old table
}

type table struct {
	refs  map[string]string // by node key
	known map[string]Known  // by ref
}

// Name returns the elements of a window with their refs.
func (r *Refs) Name(found []Element, window uint32) []Known {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.now.refs == nil || len(r.now.known) > generation {
		r.old = r.now
		r.now = table{refs: map[string]string{}, known: map[string]Known{}}
	}
	named := make([]Known, len(found))
	for i, e := range found {
		key := e.Node.Key()
		ref := r.refFor(key)
		named[i] = Known{Element: e, Ref: ref, Window: window}
		r.now.refs[key] = ref
		r.now.known[ref] = named[i]
	}
	return named
}

func (r *Refs) refFor(key string) string {
	for _, t := range []table{r.now, r.old} {
		if ref, ok := t.refs[key]; ok {
			return ref
		}
	}
	r.last++
	return "e" + strconv.Itoa(r.last)
}

// Find looks a ref up.
func (r *Refs) Find(ref string) (Known, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	name := "e" + strings.TrimLeft(strings.TrimSpace(ref), "@eE")
	for _, t := range []table{r.now, r.old} {
		if known, ok := t.known[name]; ok {
			return known, nil
		}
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
		for ref, known := range t.known {
			known.Window = 0
			t.known[ref] = known
		}
	}
}
