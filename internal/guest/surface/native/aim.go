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
	clip    image.Rectangle
	inPopup bool
	drift   *drift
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
			return pointer.Move(ctx, surface.Middle(box))
		}
		last = box
		time.Sleep(pace)
	}
	return surface.ErrMoving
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
