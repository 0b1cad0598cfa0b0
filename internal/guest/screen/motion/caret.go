package motion

import (
	"bytes"
	"image"
	"time"

	"computer-mcp/internal/guest/screen/picture"
)

const (
	caretWidth                  = 3
	caretShortest, caretTallest = 6, 100
)

// sliver returns the rectangle in which two frames differ within an area. If that is not shaped like a
// caret or empty, it returns false, as soon as it can tell.
func sliver(a, b *picture.Frame, area image.Rectangle) (diff image.Rectangle, ok bool) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		if bytes.Equal(a.Span(y, area.Min.X, area.Max.X), b.Span(y, area.Min.X, area.Max.X)) {
			continue
		}
		for x := area.Min.X; x < area.Max.X; x++ {
			// A pixel's fourth byte is not shown, and not always the same.
			if !bytes.Equal(a.Span(y, x, x+1)[:3], b.Span(y, x, x+1)[:3]) {
				diff = diff.Union(image.Rect(x, y, x+1, y+1))
				if diff.Dx() > caretWidth || diff.Dy() > caretTallest {
					return image.Rectangle{}, false
				}
			}
		}
	}
	return diff, diff.Empty() || diff.Dy() >= caretShortest
}

// blinked reports whether the change in the area is a caret's: the same sliver, twice in a row.
func (t *Tracker) blinked(frame *picture.Frame, area image.Rectangle) bool {
	if area.Empty() {
		return false
	}
	diff, ok := sliver(t.frame, frame, area)
	if !ok {
		diff = image.Rectangle{}
	}
	again := diff == t.lastThin && !diff.Empty()
	t.lastThin = diff
	if again && t.changed.After(t.input) {
		t.caret = diff
	}
	return again
}

// Shows reports whether the latest frame equals one taken at an earlier time, a blinking caret aside.
// After input, a sliver may be a typed letter, so it passes only where a caret has been seen to blink.
func (t *Tracker) Shows(earlier *picture.Frame, taken time.Time) bool {
	diff, ok := sliver(earlier, t.frame, t.frame.Bounds())
	return ok && (diff.Empty() || diff == t.caret || t.input.Before(taken))
}
