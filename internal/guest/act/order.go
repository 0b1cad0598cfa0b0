package act

import (
	"context"
	"time"

	"computer-mcp/internal/guest/surface"
)

// effect returns that of the running action, or of the last one.
func (b *batch) effect() *Effect { return &b.outcome.Effects[len(b.outcome.Effects)-1] }

// causeIndex is that of the last action that sent input, or if none has of the last action.
func (b *batch) causeIndex() int {
	for i := len(b.outcome.Effects) - 1; i >= 0; i-- {
		if !b.outcome.Effects[i].began.IsZero() {
			return i
		}
	}
	return len(b.outcome.Effects) - 1
}

func (b *batch) cause() *Effect { return &b.outcome.Effects[b.causeIndex()] }

// causeAt returns the effect of the last action that had sent input by then, or nil.
func (b *batch) causeAt(at time.Time) *Effect {
	for i := len(b.outcome.Effects) - 1; i >= 0; i-- {
		if effect := &b.outcome.Effects[i]; !effect.began.IsZero() && effect.began.Before(at) {
			return effect
		}
	}
	if at.After(b.began) {
		return b.effect()
	}
	return nil
}

// beginInput says that the running action is about to send input.
func (b *batch) beginInput(s step) {
	if !s.fills {
		b.checks = nil
	}
	b.effect().began, b.effect().opens = time.Now(), s.opens
	b.settler.BeforeInput()
}

// makeWay lets the earlier input run its course, so that the step cannot overtake it, and checks its effects.
func (b *batch) makeWay(ctx context.Context, next step) error {
	if !b.unfollowed {
		return nil
	}
	if next.watches { // what it waits for may show only while the rest is under way
		b.settler.React(ctx)
		b.hearNow(ctx)
		return nil
	}
	landed := b.settler.Follow(ctx, next.points)
	b.verify(ctx, !next.fills)
	b.hearNow(ctx)
	b.unfollowed = b.navigating()
	if b.unfollowed && next.sends {
		return &StillLoading{Address: b.scene.front.Load.Next}
	}
	if !landed && !b.unfollowed && next.sends {
		b.cause().Notes = append(b.cause().Notes, Note{Kind: Unanswered})
	}
	return context.Cause(ctx)
}

// pause is makeWay within an action, after a key that may have set much off.
func (b *batch) pause(ctx context.Context) error {
	if err := b.deliver(ctx, 0); err != nil {
		return err
	}
	err := b.makeWay(ctx, step{sends: true})
	b.checks = nil
	b.settler.BeforeInput()
	return err
}

// deliver ends a stretch of input, whose result may take up to grace to begin.
func (b *batch) deliver(ctx context.Context, grace time.Duration) error {
	err := b.devices.Delivered(ctx)
	b.settler.Expect(grace)
	b.unfollowed = true
	return err
}

// navigating reports whether the page in front was, when last heard of, about to be replaced by the batch's doing.
func (b *batch) navigating() bool {
	load := b.scene.front.Load
	return load.Next != "" && load.Asked.After(b.began) && b.scene.front.Prompt.Kind == 0
}

// checkArrived fails if what a surface shows is about to be replaced by the batch's doing, and so is not to be read.
func (b *batch) checkArrived(front surface.About) error {
	if front.Load.Asked.After(b.began) && front.Prompt.Kind == 0 {
		return &StillLoading{Address: front.Load.Next}
	}
	return nil
}
