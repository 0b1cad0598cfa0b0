package native

import (
	"cmp"
	"context"
	"image"
	"time"

	"computer-mcp/internal/guest/surface"
)

// target is an element of an application.
type target struct {
	object
	clip     image.Rectangle
	inPopup  bool
	drift    *drift
	surface  *Surface
	listedAs string // its own name
}

func (t *target) Key() string { return t.key() }

// DropDown is nil, since an open drop-down's options are elements.
func (*target) DropDown(context.Context) (*surface.DropDown, error) { return nil, nil }

func (t *target) Aim(ctx context.Context, pointer surface.Pointer) error {
	const pace, tries = 15 * time.Millisecond, 80
	ctx, cancel := context.WithTimeoutCause(ctx, walkLimit, surface.ErrApplicationHung)
	defer cancel()
	var last image.Rectangle
	for try := range tries {
		state, _ := t.states(ctx)
		if state&defunct != 0 {
			return cmp.Or(context.Cause(ctx), error(surface.ErrGone))
		}
		box := t.extents(ctx).Add(t.drift.offset(ctx)).Intersect(t.clip).Intersect(pointer.Area())
		switch hidden := state&showing == 0 || box.Empty(); {
		case hidden && try == 0 && !t.inPopup:
			t.reveal(ctx)
		case hidden && try > 20:
			return surface.ErrUnrevealed
		case !hidden && state&sensitive == 0 && try == tries-1:
			return surface.ErrDisabled
		case !hidden && state&sensitive == 0:
		case !hidden && box == last && !t.inPopup && pointer.PopupAt(surface.Middle(box)):
			return surface.ErrUnderMenu
		case !hidden && box == last:
			return t.arrive(ctx, pointer, surface.Middle(box))
		}
		last = box
		time.Sleep(pace)
	}
	return surface.ErrMoving
}

func (t *target) arrive(ctx context.Context, pointer surface.Pointer, at image.Point) error {
	if err := pointer.Move(ctx, at); err != nil {
		return err
	}
	// The browser's own controls are named for their state, and are not reused.
	if t.surface != nil && t.name(ctx) != t.listedAs {
		return cmp.Or(context.Cause(ctx), error(surface.ErrChanged))
	}
	return nil
}

// Rivals lists the whole window.
func (t *target) Rivals(ctx context.Context) ([]surface.Element, error) {
	if t.surface == nil {
		return nil, nil
	}
	found, err := t.surface.List(ctx, surface.Query{All: true})
	return found.Elements, err
}

// reveal scrolls to the element. GTK 3 cannot be asked to, but does so for what takes the focus.
func (t *target) reveal(ctx context.Context) {
	const anywhere = uint32(6)
	var done bool
	_ = t.call(ctx, "Component.ScrollTo", anywhere).Store(&done)
	if !done {
		t.call(ctx, "Component.GrabFocus")
	}
}
