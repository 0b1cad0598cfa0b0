package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/settle"
	"computer-mcp/internal/wait"
)

// tapMS is how long a plain key is held, since a game looks at the keys once a frame.
const tapMS = 25

func (planner) key(a api.Action) (step, error) {
	name := cmp.Or(a.Key, a.Text)
	if name == "" {
		return step{}, errors.New("needs key, such as enter or ctrl+s")
	}
	chord, err := input.ParseChord(name, a.Modifiers)
	if err != nil {
		return step{}, err
	}
	usual := 0
	if len(chord.Modifiers) == 0 {
		usual = tapMS
	}
	hold, err := milliseconds(a, usual, maxWaitMS)
	s := step{sends: true, blind: true, run: func(ctx context.Context, b *batch) error {
		press := func() error { return b.devices.Press(ctx, chord, hold) }
		if chord.Key == input.Enter {
			return b.submit(ctx, false, press)
		}
		return press()
	}}
	if chord.Edits() {
		s.grace = settle.TypingGrace
	}
	return s, err
}

func (planner) setClipboard(a api.Action) (step, error) {
	if len(a.Text) > screen.MaxClipboard {
		return step{}, fmt.Errorf("text is %d bytes and the clipboard takes %d; use write_file", len(a.Text), screen.MaxClipboard)
	}
	return step{sends: true, fills: true, run: func(_ context.Context, b *batch) error { return b.display.SetClipboard(a.Text) }}, nil
}

// submit presses Enter, though not while the surface would ignore it after typing, and then waits for a window
// that this closes unseen.
func (b *batch) submit(ctx context.Context, afterTyping bool, press func() error) error {
	front := b.surfaces.Front(ctx).About()
	if afterTyping && front.Enter.Ignored > 0 {
		if err := wait.For(ctx, front.Enter.Ignored); err != nil {
			return err
		}
	}
	if err := press(); err != nil {
		return err
	}
	b.actor.echoes.enter(front)
	if front.Enter.Closes > 0 {
		wait.Until(ctx, front.Enter.Closes, func() bool { return b.display.Active().ID != front.Window.ID })
	}
	return nil
}

// press presses keys that are known to be valid.
func (b *batch) press(ctx context.Context, names ...string) error {
	for _, name := range names {
		chord, _ := input.ParseChord(name, nil)
		if err := b.devices.Press(ctx, chord, 0); err != nil {
			return err
		}
	}
	return nil
}
