package screen

import (
	"image"
	"time"

	"computer-mcp/internal/guest/screen/picture"
)

const (
	// maxZoom is as far as a region is enlarged; beyond it an image costs more and shows no more.
	maxZoom        = 4
	thumbnailWidth = 480
)

// Shot is an encoded picture of the screen.
type Shot struct {
	Image []byte // nil if the agent already has these pixels
	Type  string
	Size  image.Point
	Frame int // counts the images of the whole screen
}

// shown is the last whole-screen image that the session was sent.
type shown struct {
	frame   *picture.Frame // the tracker's own, until keep
	spare   *picture.Frame
	version uint64
	at      time.Time
	id      int
}

// keep copies the frame before the tracker overwrites it. Until then the reply need not wait for a copy.
func (s *shown) keep() {
	if s.frame == nil || s.frame == s.spare {
		return
	}
	if s.spare == nil {
		s.spare = picture.NewFrame(s.frame.Size)
	}
	copy(s.spare.Pix, s.frame.Pix)
	s.frame = s.spare
}

// Shoot takes a picture of the whole screen. Unless forced, it has no image if the last one still holds.
func (s *Screen) Shoot(force bool) (Shot, error) {
	shot := Shot{Size: s.view}
	err := s.sample(func() {
		frame, version := s.tracker.Frame()
		if force || !s.stillShown(version) {
			shot.Image, shot.Type = s.ahead.encode(frame, s.view)
			s.shown = shown{spare: s.shown.spare, frame: frame, version: version, at: time.Now(), id: s.shown.id + 1}
		}
		shot.Frame = s.shown.id
	})
	return shot, err
}

func (s *Screen) stillShown(version uint64) bool {
	return s.shown.frame != nil && (version == s.shown.version || s.tracker.Shows(s.shown.frame, s.shown.at))
}

// ForgetShot says that the agent will not see the last image.
func (s *Screen) ForgetShot() {
	s.pixels.Lock()
	defer s.pixels.Unlock()
	s.shown.frame = nil
}

// ShootRegion takes an enlarged picture of an area, which is in the agent's coordinates and within the view.
func (s *Screen) ShootRegion(area image.Rectangle) (Shot, error) {
	full := s.Display.Size()
	corner := func(p image.Point) image.Point { return image.Pt(p.X*full.X/s.view.X, p.Y*full.Y/s.view.Y) }
	part := image.Rectangle{Min: corner(area.Min), Max: corner(area.Max)}
	shot := Shot{Size: picture.Fit(area.Size().Mul(maxZoom), s.MaxShortSide)}
	err := s.sample(func() {
		frame, _ := s.tracker.Frame()
		shot.Image, shot.Type = picture.Encode(frame.Zoom(part, shot.Size))
		shot.Frame = s.shown.id
	})
	return shot, err
}

// Thumbnail returns a small image of the screen, and its type.
func (s *Screen) Thumbnail() ([]byte, string) { return picture.Encode(s.smallFrame()) }

func (s *Screen) smallFrame() *picture.Frame {
	s.pixels.Lock()
	defer s.pixels.Unlock()
	frame, _ := s.tracker.Frame()
	width := min(thumbnailWidth, frame.Size.X-1) // always a copy
	return frame.Shrink(image.Pt(width, max(1, frame.Size.Y*width/frame.Size.X)))
}
