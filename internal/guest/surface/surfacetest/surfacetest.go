// Package surfacetest is a surface whose answers a test sets.
package surfacetest

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"sync"
	"time"

	"computer-mcp/internal/guest/surface"
)

// State is what a Fake answers with.
type State struct {
	About    surface.About
	Listing  surface.Listing
	Text     surface.Text
	Field    surface.Field
	Err      error // of List, Text and PlainText
	Activity surface.Activity
	Tabs     []surface.Tab
	Events   []surface.Event
	// BusyUntil is when it answers Focus and CatchUp, and LoadingUntil when its last request lands.
	BusyUntil, LoadingUntil time.Time
}

// Fake is a surface.Finder, and also the surface and the loading that it finds. It is safe for concurrent use.
type Fake struct {
	mu    sync.Mutex
	state State
}

// Set changes the answers.
func (f *Fake) Set(change func(*State)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change(&f.state)
}

func (f *Fake) now() State {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.state
}

func (f *Fake) awaitIdle(ctx context.Context) error {
	select {
	case <-time.After(time.Until(f.now().BusyUntil)):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// Front returns the fake itself.
func (f *Fake) Front(context.Context) surface.Surface { return f }

// WatchLoading returns the fake itself.
func (f *Fake) WatchLoading() surface.Loading { return f }

// Tabs returns those of the state.
func (f *Fake) Tabs(context.Context) ([]surface.Tab, error) { return f.now().Tabs, f.now().Err }

// Events takes those of the state.
func (f *Fake) Events() (events []surface.Event) {
	f.Set(func(s *State) { events, s.Events = s.Events, nil })
	return events
}

// Latest is now until LoadingUntil.
func (f *Fake) Latest(now time.Time) time.Time {
	return slices.MinFunc([]time.Time{now, f.now().LoadingUntil}, time.Time.Compare)
}

// NoteInput does nothing.
func (*Fake) NoteInput() {}

// Caused is Latest.
func (f *Fake) Caused(now time.Time) time.Time { return f.Latest(now) }

// Stop does nothing.
func (*Fake) Stop() {}

// About returns that of the state.
func (f *Fake) About() surface.About { return f.now().About }

// List returns the whole listing, whatever the query.
func (f *Fake) List(context.Context, surface.Query) (surface.Listing, error) {
	s := f.now()
	s.Listing.Elements = slices.Clone(s.Listing.Elements)
	return s.Listing, s.Err
}

// Text returns that of the state.
func (f *Fake) Text(context.Context) (surface.Text, error) {
	s := f.now()
	return s.Text, s.Err
}

// PlainText returns the text's body.
func (f *Fake) PlainText(context.Context) (string, error) {
	s := f.now()
	return s.Text.Body, s.Err
}

// Focus returns the field, once the fake is not busy.
func (f *Fake) Focus(ctx context.Context) (surface.Field, error) {
	if err := f.awaitIdle(ctx); err != nil {
		return surface.Field{}, err
	}
	return f.now().Field, nil
}

// CatchUp returns the activity, once the fake is not busy. Opening is given only once.
func (f *Fake) CatchUp(ctx context.Context, _ time.Time) (activity surface.Activity) {
	if f.awaitIdle(ctx) != nil {
		return surface.Shifting
	}
	f.Set(func(s *State) {
		activity = s.Activity
		if activity == surface.Opening {
			s.Activity = surface.Resting
		}
	})
	return activity
}

// Node is a surface.Node at a fixed point.
type Node struct {
	Name     string
	At       image.Point
	Err      error             // of Aim
	List     *surface.DropDown // its state, if it is a drop-down
	Now      surface.State
	Others   []surface.Element // its rivals
	Settable bool
}

// Key is the name.
func (n *Node) Key() string { return n.Name }

// Aim moves the pointer to the point, unless there is an error.
func (n *Node) Aim(ctx context.Context, pointer surface.Pointer) error {
	if n.Err != nil {
		return n.Err
	}
	return pointer.Move(ctx, n.At)
}

// Rivals returns the others.
func (n *Node) Rivals(context.Context) ([]surface.Element, error) { return n.Others, nil }

// State returns Now, unless the node is gone.
func (n *Node) State(context.Context) (surface.State, error) {
	if errors.Is(n.Err, surface.ErrGone) {
		return surface.State{}, n.Err
	}
	return n.Now, nil
}

// Set changes the value of Now, if the node is settable.
func (n *Node) Set(_ context.Context, value float64) (bool, error) {
	if n.Settable {
		n.Now.Value = fmt.Sprint(value)
	}
	return n.Settable, nil
}

// DropDown returns the list.
func (n *Node) DropDown(context.Context) (*surface.DropDown, error) { return n.List, nil }

// Element returns an element in view, whose node is a *Node of the same name.
func Element(role surface.Role, name string, x, y int) surface.Element {
	at := image.Pt(x, y)
	return surface.Element{Node: &Node{Name: name, At: at, Now: surface.State{States: surface.Focused}}, Role: role, Name: name, At: at, InView: true}
}
