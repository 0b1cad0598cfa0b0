package native

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"computer-mcp/internal/guest/surface/elements"
)

// target is an element of an application.
type target struct {
	object
	clip    image.Rectangle
	inPopup bool
	drift   *drift
}

func (t *target) Key() string { return t.key() }

func (t *target) Aim(ctx context.Context, pointer elements.Pointer) error {
	const pace, tries = 15 * time.Millisecond, 80
	ctx, cancel := context.WithTimeoutCause(ctx, walkLimit, fmt.Errorf("cannot be reached: %w", errHung))
	defer cancel()
	var last image.Rectangle
	for try := range tries {
		state, _ := t.states(ctx)
		if state&defunct != 0 {
			return cmp.Or(context.Cause(ctx), elements.ErrGone)
		}
		box := t.extents(ctx).Add(t.drift.offset(ctx)).Intersect(t.clip).Intersect(pointer.Area())
		switch hidden := state&showing == 0 || box.Empty(); {
		case hidden && try == 0 && !t.inPopup:
			t.reveal(ctx)
		case hidden && try > 20:
			return errors.New("is hidden now; open its menu or scroll to it, then call computer_read")
		case !hidden && state&sensitive == 0 && try == tries-1:
			return elements.ErrDisabled
		case !hidden && state&sensitive == 0:
		case !hidden && box == last && !t.inPopup && pointer.PopupAt(elements.Middle(box)):
			return errors.New("is covered by a menu; dismiss that with key escape")
		case !hidden && box == last:
			return pointer.Move(ctx, elements.Middle(box))
		}
		last = box
		time.Sleep(pace)
	}
	return errors.New("does not stop moving; wait, or click by coordinates")
}

// reveal scrolls to the element. GTK 3 cannot be asked to, but does so for what takes the focus.
func (t *target) reveal(ctx context.Context) {
	const anywhere = uint32(6)
	var done bool
	if _ = t.call(ctx, "Component.ScrollTo", anywhere).Store(&done); !done {
		t.call(ctx, "Component.GrabFocus")
	}
}
