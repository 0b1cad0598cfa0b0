package viewer

import (
	"context"
	"errors"
	"testing"

	"computer-mcp/internal/guest/screen"
)

// busyClipboard holds one copy, whose application leaves the first reads unanswered.
type busyClipboard struct {
	screen.Display
	silent, reads int
}

func (*busyClipboard) ClipboardChanges() uint64 { return 1 }

func (b *busyClipboard) Clipboard(context.Context) (string, error) {
	b.reads++
	if b.reads <= b.silent {
		return "", errors.New("no answer")
	}
	return "copied", nil
}

func TestACopyInABusyApplicationIsAskedForAgain(t *testing.T) {
	for silent, want := range map[int]string{0: "copied", copyTries - 1: "copied", copyTries: ""} {
		clipboard, c, got := &busyClipboard{silent: silent}, copies{}, ""
		for range 10 {
			got += c.next(t.Context(), clipboard, true)
		}
		if got != want {
			t.Errorf("after %d silent reads, the page got %q", silent, got)
		}
	}
}
