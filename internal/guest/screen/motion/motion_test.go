package motion

import (
	"image"
	"slices"
	"testing"
	"time"

	"computer-mcp/internal/guest/screen/picture"
)

type scene struct {
	*Tracker
	screen *picture.Frame
	now    time.Time
}

func newScene() *scene {
	size := image.Pt(330, 250)
	return &scene{NewTracker(size), picture.NewFrame(size), time.Unix(1000, 0)}
}

// flip inverts a rectangle count times, a pause before each.
func (s *scene) flip(r image.Rectangle, count int, pause time.Duration) {
	for range count {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			span := s.screen.Span(y, r.Min.X, r.Max.X)
			for i := range span {
				span[i] ^= 0xff
			}
		}
		s.now = s.now.Add(pause)
		s.Update(s.screen, s.now)
	}
}

func (s *scene) act() {
	s.now = s.now.Add(time.Millisecond)
	s.Begin(s.now)
	s.Input(s.now)
}

func (s *scene) wantHeld(t *testing.T, want bool) {
	t.Helper()
	if held := s.Changed().Equal(s.now); held != want {
		t.Fatalf("the last change holds settling up: %v, want %v", held, want)
	}
}

func (s *scene) snapshot() (*picture.Frame, time.Time) {
	return &picture.Frame{Size: s.screen.Size, Pix: slices.Clone(s.screen.Pix)}, s.now
}

const frame = 50 * time.Millisecond

var (
	spinner = image.Rect(10, 10, 50, 50)
	corner  = image.Rect(300, 230, 330, 250)
	caret   = image.Rect(100, 100, 101, 118)
)

func TestMotionFromBeforeTheBatchIsBackground(t *testing.T) {
	s := newScene()
	s.flip(spinner, 20, frame)
	s.act()
	s.flip(spinner, 1, frame)
	s.wantHeld(t, false)
	s.flip(corner, 1, frame)
	s.wantHeld(t, true)
	if got, _ := s.Frame(); !slices.Equal(got.Pix, s.screen.Pix) {
		t.Fatal("the tracker's frame is not the screen's")
	}
}

func TestMotionThatTheBatchStartedHoldsItButNotTheNext(t *testing.T) {
	s := newScene()
	s.act()
	s.flip(spinner, 60, frame)
	s.wantHeld(t, true)
	s.act()
	s.flip(spinner, 1, frame)
	s.wantHeld(t, false)
}

func TestRepeatedResultsNeverBecomeBackground(t *testing.T) {
	s := newScene()
	for i := range 20 {
		s.act()
		s.flip(spinner, 4+12*(i/10), frame)
		s.wantHeld(t, true)
		if i >= 9 {
			s.Settled()
		}
	}
}

func TestOnlyLargeMotionCanHideAnEffect(t *testing.T) {
	for area, want := range map[image.Rectangle]bool{spinner: false, image.Rect(0, 0, 330, 250): true} {
		s := newScene()
		s.flip(area, 20, frame)
		s.act()
		s.flip(area, 3, frame)
		s.wantHeld(t, false)
		if got := s.Affected().Equal(s.now); got != want {
			t.Errorf("motion in %v counts as a possible effect: %v", area, got)
		}
	}
}

func TestAScrolledSpinnerBecomesBackgroundAgain(t *testing.T) {
	s := newScene()
	s.flip(spinner, 20, frame)
	s.act()
	s.flip(spinner.Add(image.Pt(0, 128)), 15, frame)
	s.wantHeld(t, false)
}

func TestABlinkingCaretIsNoChange(t *testing.T) {
	s := newScene()
	earlier, taken := s.snapshot()
	s.flip(caret, 3, 500*time.Millisecond)
	s.wantHeld(t, false)
	s.act()
	if !s.Shows(earlier, taken) {
		t.Fatal("a blink counts as a change")
	}
}

func TestAThinLetterIsAChange(t *testing.T) {
	s := newScene()
	earlier, taken := s.snapshot()
	s.act()
	s.flip(caret, 1, frame)
	if s.Shows(earlier, taken) {
		t.Fatal("a typed sliver passes for a caret")
	}
	earlier, taken = s.snapshot()
	s.flip(image.Rect(5, 5, 6, 6), 1, frame)
	if s.Shows(earlier, taken) {
		t.Fatal("one pixel passes for a caret")
	}
}
