package web

import (
	"cmp"
	"context"
	"image"
	"math"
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
	// pinch is the part of that zoom which the layout knows nothing of, as where a device is emulated.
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

// measure places the viewport. One that is emulated has a size of its own, and starts in the corner.
func (p *page) measure(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, answerLimit, surface.ErrPageHung)
	defer cancel()
	var m metrics
	if err := p.top.Evaluate(ctx, askMetrics, &m); err != nil {
		return err
	}
	var layout struct{ CSSVisualViewport struct{ Zoom float64 } }
	if m.Ratio != 1 { // by the browser's zoom, or by emulation alone
		if err := p.top.Call(ctx, "Page.getLayoutMetrics", nil, &layout); err != nil {
			return err
		}
	}
	p.place(m, cmp.Or(layout.CSSVisualViewport.Zoom, 1), p.top.Tab.Emulation())
	return nil
}

// metrics are what a page says of its own size.
type metrics struct {
	Width, Height, Ratio, Pinch float64
	Outer, Screen               image.Point
}

const askMetrics = `({width: innerWidth, height: innerHeight, ratio: devicePixelRatio, pinch: visualViewport.scale,
	outer: {x: outerWidth, y: outerHeight}, screen: {x: screen.width, y: screen.height}})`

func (p *page) place(m metrics, zoom float64, own browser.Emulation) {
	// Another DevTools client's phone has a window of its own size, and as a rule more pixels.
	foreign := math.Abs(zoom-m.Ratio) > 0.01 || m.Outer == m.Screen && m.Outer != p.window.Size()
	isOwn := own.Sized() && !foreign && m.Screen == own.Viewport
	p.pinch = m.Pinch
	if isOwn {
		p.pinch *= own.Scale()
	}
	p.zoom = zoom * p.pinch
	size := p.scale(m.Width, m.Height, p.zoom)
	area, _ := browser.PageArea(p.window.Size(), size)
	if isOwn {
		area = image.Rectangle{Max: size}.Add(own.Room.Min)
	} else if foreign {
		area = image.Rectangle{Max: size}.Add(image.Pt(0, browser.UsualBars))
	}
	p.view = area.Add(p.window.Min).Intersect(p.window)
}

// Content is the viewport.
func (s *tabSurface) Content(ctx context.Context) image.Rectangle {
	const patience = 300 * time.Millisecond // a page that is busy can still be scrolled
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	p, err := openPage(ctx, s.tab, s.window.Bounds)
	if err != nil {
		return image.Rectangle{}
	}
	return p.view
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
func framesBelow(top *browser.Frame) []*browser.Frame { return top.WithAllBelow()[1:] }
