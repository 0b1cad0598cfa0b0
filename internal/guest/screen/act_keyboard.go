package screen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/screen/x11"
)

// send runs keyboard input. GTK's file chooser shows nothing for half a second after Enter, so it waits
// for that to close, which it does unless a folder was entered.
func (b *batch) send(ctx context.Context, last input.Keysym, keys func() error) error {
	before := b.Display.Active()
	err := keys()
	if err == nil && last == input.Enter && isChooser(before) {
		poll(ctx, 1500*time.Millisecond, func() bool { return b.Display.Active().ID != before.ID })
	}
	return err
}

// typeKeys holds back a last Enter in a file chooser, which ignores it until it has checked the name.
func (b *batch) typeKeys(ctx context.Context, keys []input.Keysym) error {
	if last := len(keys) - 1; last > 0 && keys[last] == input.Enter && isChooser(b.Display.Active()) {
		if err := cmp.Or(b.devices.Type(ctx, keys[:last]), input.Pause(ctx, 300*time.Millisecond)); err != nil {
			return err
		}
		keys = keys[last:]
	}
	return b.devices.Type(ctx, keys)
}

func (planner) key(a api.Action) (step, error) {
	name := cmp.Or(a.Key, a.Text)
	if name == "" {
		return step{}, errors.New("needs key, such as enter or ctrl+s")
	}
	chord, badKey := input.ParseChord(name, a.Modifiers)
	tap := 0
	if len(chord.Modifiers) == 0 {
		tap = 25 // a game looks at the keys once a frame
	}
	hold, badHold := number("ms", a.MS, tap, 0, maxWaitMS)
	s := step{sends: true, blind: true, run: func(ctx context.Context, b *batch) error {
		return b.send(ctx, chord.Key, func() error { return b.devices.Press(ctx, chord, time.Duration(hold)*time.Millisecond) })
	}}
	if chord.Edits() {
		s.grace = typingGrace
	}
	return s, cmp.Or(badKey, badHold)
}

func (planner) setClipboard(a api.Action) (step, error) {
	if len(a.Text) > x11.MaxClipboard {
		return step{}, fmt.Errorf("text is %d bytes and the clipboard takes %d; use write_file", len(a.Text), x11.MaxClipboard)
	}
	return step{sends: true, run: func(_ context.Context, b *batch) error { return b.Display.SetClipboard(a.Text) }}, nil
}

func (planner) wait(a api.Action) (step, error) {
	ms, err := number("ms", a.MS, 350, 0, maxWaitMS)
	return step{run: func(ctx context.Context, _ *batch) error {
		return input.Pause(ctx, time.Duration(ms)*time.Millisecond)
	}}, err
}
