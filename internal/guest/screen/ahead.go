package screen

import (
	"image"
	"time"

	"computer-mcp/internal/guest/screen/picture"
)

const (
	// aheadAfter is longer than a frame, so that an animation keeps the processors to itself.
	aheadAfter = 20 * time.Millisecond
	// aheadLimit is how many rests after a picture or input are encoded, so that a screen that nobody uses costs nothing.
	aheadLimit = 4
)

// ahead encodes a screen that has come to rest before its picture is asked for. A picture is always of a new sample,
// and takes from this work only the bands that are still the same.
type ahead struct {
	encoder *picture.Encoder // nil until the first picture
	left    int
	wake    chan struct{}
}

func (a *ahead) encode(frame *picture.Frame, size image.Point) (data []byte, mime string) {
	if a.encoder == nil {
		a.encoder = picture.NewEncoder(frame, size)
	}
	a.left = aheadLimit
	return a.encoder.Encode()
}

func (a *ahead) changed(areas []image.Rectangle) {
	if a.encoder == nil || len(areas) == 0 {
		return
	}
	for _, area := range areas {
		a.encoder.Changed(area)
	}
	select {
	case a.wake <- struct{}{}:
	default:
	}
}

func (s *Screen) encodeAhead() {
	for {
		select {
		case <-s.ahead.wake:
		case <-s.Display.Gone():
			return
		}
		s.pixels.Lock()
		_, version := s.tracker.Frame()
		s.pixels.Unlock()
		select {
		case <-time.After(aheadAfter):
		case <-s.Display.Gone():
			return
		}
		worked := false
		for s.encodeBand(version, !worked) {
			worked = true
		}
	}
}

// encodeBand holds the pixels for one band only, so that no call waits long. It reports false once the picture is ready or out of date.
func (s *Screen) encodeBand(version uint64, first bool) bool {
	s.pixels.Lock()
	defer s.pixels.Unlock()
	if s.Version() != version || first && (s.ahead.left == 0 || s.Display.Dirty()) || !s.ahead.encoder.Prepare() {
		return false
	}
	if first {
		s.ahead.left--
	}
	return true
}
