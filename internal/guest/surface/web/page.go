package web

import (
	"context"
	"image"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/conc"

	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/surface"
)

const (
	answerLimit    = 3 * time.Second       // for a page to show that it is not hung
	frameAllowance = 50 * time.Millisecond // more for each frame that answers at the same time
	snapshotLimit  = 12 * time.Second
	maxFrames      = 100
)

// page is where a tab's page is on the screen.
type page struct {
	top    *browser.Frame
	window image.Rectangle
	view   image.Rectangle // where its viewport is on the screen
	zoom   float64
}

// openPage measures the page of a tab, in a window with those bounds.
func openPage(ctx context.Context, tab *browser.Tab, window image.Rectangle) (*page, error) {
	top, err := tab.Frames()
	if err != nil {
		return nil, err
	}
	p := &page{top: top, window: window}
	return p, p.measure(ctx)
}

// measure places the viewport. It fills the window below the toolbars, inside any border, unless a panel is
// docked at the right or the bottom.
func (p *page) measure(ctx context.Context) error {
	const widestBorder, tallestBars, usualBars = 12, 200, 87
	ctx, cancel := context.WithTimeoutCause(ctx, answerLimit, surface.ErrPageHung)
	defer cancel()
	var m [3]float64
	if err := p.top.Evaluate(ctx, "[innerWidth, innerHeight, devicePixelRatio]", &m); err != nil {
		return err
	}
	size := p.scale(m[0], m[1], m[2])
	border := max(0, p.window.Dx()-size.X) / 2
	if border > widestBorder {
		border = 0
	}
	bars := max(0, p.window.Dy()-size.Y-border)
	if bars > tallestBars {
		bars = usualBars
	}
	p.zoom, p.view = m[2], image.Rectangle{Max: size}.Add(p.window.Min).Add(image.Pt(border, bars))
	return nil
}

func (*page) scale(x, y, by float64) image.Point {
	return image.Pt(int(math.Round(x*by)), int(math.Round(y*by)))
}

// document is a whole page at one time, as one tree.
type document struct {
	page          *page
	root          *node
	missingFrames int
}

func (p *page) capture(ctx context.Context) (*document, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, snapshotLimit, surface.ErrTooLarge)
	defer cancel()
	frames := framesBelow(p.top)
	doc := &document{page: p, missingFrames: max(0, len(frames)-maxFrames)}
	b := &builder{page: p, embedded: map[owner]*snapshot{}}
	var capturing conc.WaitGroup
	var mu sync.Mutex
	for _, f := range frames[:min(len(frames), maxFrames)] {
		capturing.Go(func() {
			ctx, cancel := context.WithTimeout(ctx, answerLimit+time.Duration(len(frames))*frameAllowance)
			defer cancel()
			id, err := ownerOf(ctx, f)
			var s *snapshot
			if err == nil {
				s, err = capture(ctx, f)
			}
			mu.Lock()
			defer mu.Unlock()
			if err == nil {
				b.embedded[owner{f.Parent, id}] = s
			} else if f.Attached() {
				doc.missingFrames++
			}
		})
	}
	top, err := capture(ctx, p.top)
	capturing.Wait()
	if err != nil {
		return nil, err
	}
	doc.root = b.document(ctx, top, 0, p.view.Min, p.view, nil)
	markLegible(doc.root)
	return doc, nil
}

// framesBelow returns the frames of other processes, the outer ones first.
func framesBelow(top *browser.Frame) []*browser.Frame {
	frames := slices.Clone(top.Children)
	for i := 0; i < len(frames); i++ {
		frames = append(frames, frames[i].Children...)
	}
	return frames
}
