package act

import (
	"context"
	"errors"
	"slices"
	"time"

	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/wait"
)

// Note is a way in which an action did not do what it says, or may not have.
type Note struct {
	Kind    NoteKind
	Element *surface.Known // that it is about, if the action named one

	Value    string // what a field or drop-down holds
	Exposure Exposure
	// Length and Wanted count a password's characters.
	Length, Wanted int
	State          surface.States
	Cause          error // of Unchecked
}

// NoteKind says what went otherwise.
type NoteKind int

// The kinds of note.
const (
	Holds         NoteKind = iota // another value than was meant
	HoldsPassword                 // of another length
	Stayed                        // in its State, after a click that should have changed that
	Fieldless                     // keys went to no field
	Unchecked                     // its effect could not be read
	Unanswered                    // a request was still out when the next action ran
	Loading                       // the page at Value has yet to arrive
	DroppedSecret                 // the page changed the field after a secret went in
)

// check is an effect that is expected to last until other input may change it.
type check struct {
	action int
	key    string // of its field, if it is about one
	// patience is how long the effect may yet take once the surface has caught up.
	patience time.Duration
	// look returns nil if the effect is there.
	look   func(context.Context) (*Note, error)
	passed bool
}

func (b *batch) note(n Note) { b.effect().Notes = append(b.effect().Notes, n) }

// expect adds a check of the running action, in place of any earlier one of the same field.
func (b *batch) expect(c check) {
	b.forget(c.key)
	c.action = len(b.outcome.Effects) - 1
	b.checks = append(b.checks, &c)
}

func (b *batch) forget(key string) {
	b.checks = slices.DeleteFunc(b.checks, func(c *check) bool { return key != "" && c.key == key })
}

// verify notes the checks that fail, and drops them. With again, those that have passed are repeated, since a
// page may undo an effect later.
func (b *batch) verify(ctx context.Context, again bool) {
	b.checks = slices.DeleteFunc(b.checks, func(c *check) bool {
		if c.passed && !again {
			return false
		}
		note := c.run(ctx)
		if note != nil && ctx.Err() == nil {
			effect := &b.outcome.Effects[c.action]
			effect.Notes = append(effect.Notes, *note)
		}
		return note != nil
	})
}

func (c *check) run(ctx context.Context) (note *Note) {
	var err error
	wait.Until(ctx, c.patience, func() bool {
		note, err = c.look(ctx)
		return note == nil
	})
	if err != nil && !c.passed {
		return &Note{Kind: Unchecked, Cause: err}
	}
	c.passed = true
	return note
}

// overtaken reports whether an element cannot be read since input led on from it, to a dialog or another page.
func overtaken(err error) bool {
	return errors.Is(err, surface.ErrGone) || errors.Is(err, surface.ErrBlocked)
}
