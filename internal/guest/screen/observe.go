package screen

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen/picture"
	"computer-mcp/internal/guest/surface/elements"
	"computer-mcp/internal/guest/system/files"
)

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

type point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

type observation struct {
	FrameID      int    `json:"frameId"`
	CapturedAt   string `json:"capturedAt"`
	Width        int    `json:"width"`
	Height       int    `json:"height"`
	Cursor       point  `json:"cursor"`
	ActiveWindow string `json:"activeWindow"`
}

// maxZoom is as far as a region is enlarged; beyond it an image costs more and shows no more.
const maxZoom = 4

// Observe returns the screen as it is now.
func (s *Screen) Observe(ctx context.Context, request api.Observe, _ files.Place) (api.Reply, error) {
	if r := request.Region; r != nil {
		return s.observeRegion(ctx, *r)
	}
	return s.observe(ctx, request.Force, nil)
}

// ObserveSettled returns the screen once it has come to rest. It works while a person has control.
func (s *Screen) ObserveSettled(ctx context.Context, _ api.None, _ files.Place) (api.Reply, error) {
	return (&batch{Screen: s, began: time.Now()}).settled(ctx)
}

// observe takes a screenshot. The notes go into its status line.
func (s *Screen) observe(ctx context.Context, force bool, notes []string) (api.Reply, error) {
	var reply api.Reply
	front := s.frontMeanwhile(ctx)
	err := s.sample(func() {
		frame, version := s.tracker.Frame()
		if !force && s.shown.frame != nil && (version == s.shown.version || s.tracker.Shows(s.shown.frame, s.shown.at)) {
			return
		}
		reply.Image, reply.ImageType = picture.Encode(frame.Shrink(s.view))
		s.shown = shown{spare: s.shown.spare, frame: frame, version: version, at: time.Now(), id: s.shown.id + 1}
	})
	if err != nil {
		return reply, err
	}
	status := fmt.Sprintf("Screen %d.", s.Number)
	if reply.Image == nil {
		status = fmt.Sprintf("Screen %d is unchanged since your last image, so none is sent; computer_observe with force: true brings one.", s.Number)
	}
	reply, err = s.describe(ctx, <-front, reply, append([]string{status}, notes...))
	if err != nil {
		// The agent will not see this image.
		s.pixels.Lock()
		defer s.pixels.Unlock()
		s.shown.frame = nil
	}
	return reply, err
}

func (s *Screen) observeRegion(ctx context.Context, r api.Region) (api.Reply, error) {
	area := image.Rect(r.X, r.Y, r.X+min(r.Width, s.view.X), r.Y+min(r.Height, s.view.Y)).Intersect(image.Rectangle{Max: s.view})
	if r.Width <= 0 || r.Height <= 0 || area.Empty() {
		return api.Reply{}, fmt.Errorf("the region %dx%d at (%d,%d) holds nothing of the %dx%d screen; give x, y, width and height inside it",
			r.Width, r.Height, r.X, r.Y, s.view.X, s.view.Y)
	}
	full := s.Display.Size()
	part := image.Rect(area.Min.X*full.X/s.view.X, area.Min.Y*full.Y/s.view.Y, area.Max.X*full.X/s.view.X, area.Max.Y*full.Y/s.view.Y)
	size := picture.Fit(area.Size().Mul(maxZoom), s.config.MaxShortSide)
	var reply api.Reply
	err := s.sample(func() {
		frame, _ := s.tracker.Frame()
		reply.Image, reply.ImageType = picture.Encode(frame.Zoom(part, size))
	})
	if err != nil {
		return reply, err
	}
	return s.describe(ctx, s.front(ctx), reply, []string{fmt.Sprintf(
		"Screen %d, the region %dx%d at (%d,%d), enlarged to %dx%d for reading. Actions still use the whole screen's coordinates.",
		s.Number, area.Dx(), area.Dy(), area.Min.X, area.Min.Y, size.X, size.Y)})
}

// describe adds an observation's text: the status line, then the facts as JSON.
func (s *Screen) describe(ctx context.Context, front front, reply api.Reply, status []string) (api.Reply, error) {
	cursor, _, err := s.Display.Pointer()
	if err := cmp.Or(context.Cause(ctx), err); err != nil {
		return api.Reply{}, err
	}
	s.pixels.Lock()
	id := s.shown.id
	s.pixels.Unlock()

	if controlled, _ := s.Controlled(); controlled {
		status = append(status, "The user has control.")
	}
	var text strings.Builder
	text.WriteString(strings.Join(append(status, s.remarks(front)...), " ") + "\n")
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(observation{
		FrameID: id, CapturedAt: time.Now().UTC().Format("2006-01-02T15:04:05.000Z"), Width: s.view.X, Height: s.view.Y,
		Cursor: point(s.toView(cursor)), ActiveWindow: elements.Shorten(front.title(), 300),
	})
	reply.Text = []string{strings.TrimSpace(text.String())}
	return reply, err
}
