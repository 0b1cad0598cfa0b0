package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/wait"
)

const (
	// gripPause lets an application see a press before the drag that follows it.
	gripPause = 40 * time.Millisecond
	// A drag begins once the pointer has gone a few pixels, in moves of more than a frame apart.
	gripMoves, gripStride, gripPace = 3, 4, 20 * time.Millisecond
)

var (
	buttons = map[string]input.Button{"": input.Left, "left": input.Left, "middle": input.Middle, "right": input.Right}
	wheels  = map[string]input.Button{"up": input.WheelUp, "down": input.WheelDown, "left": input.WheelLeft, "right": input.WheelRight}
)

// aim takes the pointer to where an action happens.
type aim func(context.Context, *batch) error

func stay(context.Context, *batch) error { return nil }

// point plans the way to a ref or a point. Fields names them for an error.
func (p planner) point(ref string, x, y *int, fields string) (aim, error) {
	if ref != "" {
		k, err := p.find(ref)
		return func(ctx context.Context, b *batch) error {
			_, err := b.aimAt(ctx, k)
			return err
		}, err
	}
	if x == nil || y == nil {
		return nil, fmt.Errorf("needs %s", fields)
	}
	at, view := image.Pt(*x, *y), p.screen.View()
	if !at.In(image.Rectangle{Max: view}) {
		return nil, fmt.Errorf("(%d,%d) is outside the %dx%d screen; use the pixels of the latest screenshot", at.X, at.Y, view.X, view.Y)
	}
	return func(ctx context.Context, b *batch) error { return b.devices.Move(ctx, p.screen.ToScreen(at)) }, nil
}

func hasPlace(a api.Action) bool { return a.Ref != "" || a.X != nil || a.Y != nil }

// pointerStep aims if it must, holds the action's modifiers, and runs then with its button.
func (p planner) pointerStep(a api.Action, mustAim bool, then func(context.Context, *batch, input.Button) error) (step, error) {
	button, ok := buttons[a.Button]
	if !ok {
		return step{}, fmt.Errorf("button is %.40q and must be left, right or middle", a.Button)
	}
	if a.Key != "" {
		return step{}, errors.New("is for the mouse and takes no key; hold a key with kind key and ms, or give modifiers")
	}
	modifiers, err := input.ParseModifiers(a.Modifiers)
	if err != nil {
		return step{}, err
	}
	goThere := aim(stay)
	if mustAim {
		goThere, err = p.point(a.Ref, a.X, a.Y, "both x and y, or ref or target")
	}
	return step{sends: true, blind: true, points: true, run: func(ctx context.Context, b *batch) error {
		if err := goThere(ctx, b); err != nil {
			return err
		}
		return b.devices.Holding(ctx, modifiers, func() error { return then(ctx, b, button) })
	}}, err
}

func (p planner) click(a api.Action) (step, error) {
	count, err := number("count", a.Count, 1, 1, 3)
	if err != nil {
		return step{}, err
	}
	if a.Double {
		count = max(count, 2)
	}
	k, unnamed := p.find(a.Ref)
	s, err := p.pointerStep(a, true, func(ctx context.Context, b *batch, button input.Button) error {
		if unnamed == nil && button == input.Left && count == 1 {
			if err := b.expectState(ctx, k); err != nil {
				return err
			}
		}
		b.devices.Click(button, count)
		b.actor.Refs.NoteUse(k.Ref)
		return nil
	})
	s.extra = count - 1
	return s, err
}

func (p planner) move(a api.Action) (step, error) {
	return p.pointerStep(a, true, func(context.Context, *batch, input.Button) error { return nil })
}

func (p planner) button(a api.Action) (step, error) {
	return p.pointerStep(a, hasPlace(a), func(_ context.Context, b *batch, button input.Button) error {
		b.devices.SetButton(button, a.Kind == "down")
		return nil
	})
}

func (p planner) drag(a api.Action) (step, error) {
	var goOn aim
	goal, unnamed := p.find(a.ToRef)
	s, err := p.pointerStep(a, true, func(ctx context.Context, b *batch, button input.Button) error {
		// With the button down, a page cannot say what the pointer is over.
		if unnamed == nil {
			if _, err := b.follow(ctx, b.actor.Refs.Latest(goal)); err != nil {
				return elementError(ctx, goal, err)
			}
		}
		b.devices.SetButton(button, true)
		defer b.devices.SetButton(button, false)
		if err := wait.For(ctx, gripPause); err != nil {
			return err
		}
		if unnamed == nil {
			b.grip(ctx)
		}
		return goOn(ctx, b)
	})
	if err == nil {
		goOn, err = p.point(a.ToRef, a.ToX, a.ToY, "both to_x and to_y, or to_ref or to_target")
	}
	return s, err
}

// grip begins a drag, before scrolling to its target can take what is dragged from under the pointer.
func (b *batch) grip(ctx context.Context) {
	at, _, err := b.display.Pointer()
	for move := 1; move <= gripMoves && err == nil; move++ {
		b.display.MovePointer(at.Add(image.Pt(move*gripStride, 0)))
		err = wait.For(ctx, gripPace)
	}
}

func (p planner) scroll(a api.Action) (step, error) {
	wheel, ok := wheels[a.Direction]
	if !ok {
		return step{}, fmt.Errorf("direction is %.40q and must be up, down, left or right", a.Direction)
	}
	amount, err := number("amount", a.Amount, 3, 1, 20)
	if err != nil {
		return step{}, err
	}
	return p.pointerStep(a, hasPlace(a), func(ctx context.Context, b *batch, _ input.Button) error {
		if !hasPlace(a) {
			b.pointAtContent(ctx)
		}
		b.devices.Click(wheel, amount)
		return nil
	})
}

// pointAtContent moves the pointer to the middle of the active window if it is outside it or on a browser's
// toolbars, where a wheel would do nothing or switch tabs.
func (b *batch) pointAtContent(ctx context.Context) {
	const toolbars = 90
	window := b.display.Active()
	content := window.Bounds.Intersect(b.actor.Screen.Area())
	if window.Role == "browser" {
		content.Min.Y += toolbars
	}
	if inset, ok := b.surfaces.Front(ctx).(surface.Inset); ok {
		content = cmp.Or(inset.Content(ctx).Intersect(content), content)
	}
	if at, _, _ := b.display.Pointer(); !content.Empty() && !at.In(content) {
		b.display.MovePointer(surface.Middle(content))
	}
}
