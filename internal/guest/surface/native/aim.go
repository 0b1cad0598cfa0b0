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
	listed  *node
	part    part // nil for all of it
	isTick  bool // it stands for the tick box of its object
	typable bool // it is a drop-down with a field
	inPopup bool
	surface *Surface
}

func (t *target) Key() string {
	if t.isTick {
		return t.key() + "/tick"
	}
	return t.key()
}

// DropDown is nil, since an open drop-down's options are elements.
func (*target) DropDown(context.Context) (*surface.DropDown, error) { return nil, nil }

// showingBox returns as much of its box as the pointer can reach.
func (t *target) showingBox(ctx context.Context, pointer surface.Pointer) image.Rectangle {
	if state, _ := t.states(ctx); state&showing == 0 {
		return image.Rectangle{}
	}
	var box image.Rectangle
	if t.part != nil {
		box = t.part.box(ctx, t.object)
	} else {
		box = t.extents(ctx)
	}
	return box.Add(t.listed.drift.offset(ctx)).Intersect(t.clip(ctx)).Intersect(pointer.Area())
}

// clip returns the area that its scroll areas leave it now.
func (t *target) clip(ctx context.Context) image.Rectangle {
	clip := everywhere
	for n := t.listed.parent; n != nil && !n.floats(); n = n.parent {
		if !n.clips() {
			continue
		}
		box := n.extents(ctx)
		if header := n.header(); header != nil && t.listed.role != header.role {
			box.Min.Y = max(box.Min.Y, header.extents(ctx).Max.Y)
		}
		clip = clip.Intersect(box.Add(n.drift.offset(ctx)))
	}
	return clip
}

func (t *target) Aim(ctx context.Context, pointer surface.Pointer) error {
	const pace, tries = 15 * time.Millisecond, 80
	ctx, cancel := context.WithTimeoutCause(ctx, 2*walkLimit, surface.ErrApplicationHung)
	defer cancel()
	var last image.Rectangle
	for try := range tries {
		state, err := t.statesWithin(ctx)
		if err != nil {
			return err
		}
		box := t.showingBox(ctx, pointer)
		switch hidden := box.Empty(); {
		case try == 0 && (hidden || t.mayBeUnderArrow(box, pointer)):
			t.reveal(ctx, pointer)
			continue
		case hidden && try > 20:
			return surface.ErrUnrevealed
		case hidden:
		case state&sensitive == 0 && try == tries-1:
			return surface.ErrDisabled
		case state&sensitive == 0 || box != last:
		case !t.inPopup && pointer.PopupAt(surface.Middle(box)):
			return surface.ErrUnderMenu
		default:
			return t.arrive(ctx, pointer, surface.Middle(box))
		}
		last = box
		time.Sleep(pace)
	}
	return surface.ErrMoving
}

// statesWithin fails if the object is gone or its application hangs.
func (o object) statesWithin(ctx context.Context) (state states, err error) {
	err = within(ctx, func(ctx context.Context) error {
		if state, _ = o.states(ctx); state&defunct != 0 {
			return surface.ErrGone
		}
		return nil
	})
	return state, err
}

func (t *target) mayBeUnderArrow(box image.Rectangle, pointer surface.Pointer) bool {
	return t.listed.parent.holdsMenu() && !surface.Middle(box).In(pointer.Area().Inset(menuArrow))
}

func (t *target) arrive(ctx context.Context, pointer surface.Pointer, at image.Point) error {
	if err := pointer.Move(ctx, at); err != nil {
		return err
	}
	// The browser's own controls are named for their state, and are not reused.
	if t.surface != nil && t.name(ctx) != t.listed.ownName {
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
