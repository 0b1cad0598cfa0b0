package surface

import (
	"context"
	"fmt"
	"math"
)

// Place is the node of a whole window or tab. It can be brought forward, and nothing else.
type Place struct {
	// Window and PID are a window's. X gives the id of one that has closed to the next program's.
	Window uint32
	PID    int
	Tab    string // a tab's key
}

// WindowRole is the role of a window's Place. A tab's is TabRole.
const WindowRole Role = "window"

// NamePlace returns the ref of a window or a tab, which lasts whatever becomes of its title.
func (r *Refs) NamePlace(p Place, title string) string {
	const inNoWindow = math.MaxUint32
	e := Element{Node: p, Role: WindowRole, Name: title}
	if p.Tab != "" {
		e.Role = TabRole
	}
	r.mu.Lock()
	if k, ok := r.holder(p); ok {
		k.Element = e
		r.keep(k)
	}
	r.mu.Unlock()
	return r.Name(Listing{Elements: []Element{e}}, inNoWindow, true)[0].Ref
}

// Key is that of the window or the tab.
func (p Place) Key() string { return fmt.Sprintf("place/%d/%d/%s", p.Window, p.PID, p.Tab) }

// Aim fails.
func (Place) Aim(context.Context, Pointer) error { return ErrUnreached }

// Rivals are none.
func (Place) Rivals(context.Context) ([]Element, error) { return nil, nil }

// State is empty.
func (Place) State(context.Context) (State, error) { return State{}, nil }

// Set does nothing.
func (Place) Set(context.Context, float64) (bool, error) { return false, nil }

// DropDown is nil.
func (Place) DropDown(context.Context) (*DropDown, error) { return nil, nil }
