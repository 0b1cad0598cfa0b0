package screen

import (
	"image"

	"computer-mcp/internal/guest/screen/motion"
	"computer-mcp/internal/guest/screen/picture"
)

const thumbnailWidth = 480

// Version changes when the pixels do, within a fraction of a second. It asks nothing of the X server.
func (s *Screen) Version() uint64 { return s.version.Load() }

// Thumbnail returns a small image of the screen, and its type.
func (s *Screen) Thumbnail() ([]byte, string) {
	var small *picture.Frame
	s.withTracker(func(t *motion.Tracker) {
		frame, _ := t.Frame()
		width := min(thumbnailWidth, frame.Size.X-1) // always a copy
		small = frame.Shrink(image.Pt(width, max(1, frame.Size.Y*width/frame.Size.X)))
	})
	return picture.Encode(small)
}

// AgentPointer returns where the agent last left the pointer, as shares of the screen's sides, or nil.
func (s *Screen) AgentPointer() *[2]float64 { return s.pointer.Load() }

func (s *Screen) notePointer() {
	if at, _, err := s.Display.Pointer(); err == nil {
		size := s.Display.Size()
		s.pointer.Store(&[2]float64{float64(at.X) / float64(size.X), float64(at.Y) / float64(size.Y)})
	}
}
