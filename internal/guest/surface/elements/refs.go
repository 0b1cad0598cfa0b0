package elements

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// generation is how many refs are surely remembered: those that were listed most lately.
const generation = 10_000

// Known is an element as it was last listed, and the X window that it was in.
type Known struct {
	Element
	Ref    string
	Window uint32
}

// Label names the element in a message.
func (k Known) Label() string { return fmt.Sprintf("%s (%s %q)", k.Ref, k.Role, Shorten(k.Name, 40)) }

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

// Name returns the elements with their refs.
func (r *Refs) Name(found []Element, window uint32) []Known {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.now.refs == nil || len(r.now.refs) > generation {
		r.old, r.now = r.now, table{map[string]string{}, map[string]Known{}}
	}
	named := make([]Known, len(found))
	for i, e := range found {
		key := e.Node.Key()
		ref := r.now.refs[key]
		if ref == "" {
			ref = r.old.refs[key]
		}
		if ref == "" {
			r.last++
			ref = "e" + strconv.Itoa(r.last)
		}
		named[i] = Known{e, ref, window}
		r.now.refs[key], r.now.known[ref] = ref, named[i]
	}
	return named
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
