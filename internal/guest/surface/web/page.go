package web

import (
	"cmp"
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
	zoom   float64         // pixels of the screen to one of CSS
	// pinch is the part of that zoom which the layout knows nothing of, as where DevTools emulates a phone.
	pinch float64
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
// docked at the right or the bottom. One that DevTools emulates has a size of its own, and starts in the corner.
func (p *page) measure(ctx context.Context) error {
	const widestBorder, tallestBars, usualBars = 12, 200, 87
	ctx, cancel := context.WithTimeoutCause(ctx, answerLimit, surface.ErrPageHung)
	defer cancel()
	var m struct{ Width, Height, Ratio, Pinch, Outer float64 }
	const ask = "({width: innerWidth, height: innerHeight, ratio: devicePixelRatio, pinch: visualViewport.scale, outer: outerHeight})"
	if err := p.top.Evaluate(ctx, ask, &m); err != nil {
		return err
	}
	var metrics struct{ CSSVisualViewport struct{ Zoom float64 } }
	if m.Ratio != 1 { // by the browser's zoom, or by emulation alone
		if err := p.top.Call(ctx, "Page.getLayoutMetrics", nil, &metrics); err != nil {
			return err
		}
	}
	zoom := cmp.Or(metrics.CSSVisualViewport.Zoom, 1)
	p.zoom, p.pinch = zoom*m.Pinch, m.Pinch
	size := p.scale(m.Width, m.Height, p.zoom)
	border := max(0, p.window.Dx()-size.X) / 2
	if border > widestBorder {
		border = 0
	}
	bars := p.window.Dy() - size.Y - border
	emulated := math.Abs(zoom-m.Ratio) > 0.01 || size.X < p.window.Dx()-2*widestBorder && int(m.Outer) == size.Y
	if emulated || bars < 0 || bars > tallestBars {
		bars = usualBars
	}
	p.view = image.Rectangle{Max: size}.Add(p.window.Min).Add(image.Pt(border, bars)).Intersect(p.window)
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
	markCells(doc.root)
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
