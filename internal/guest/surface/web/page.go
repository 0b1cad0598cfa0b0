// Package web reads a page's elements and text over DevTools, and aims at its elements.
//
// A snapshot of the layout says what exists and where, closed shadow roots and click handlers included. The
// accessibility tree is then asked about only the elements that will be shown, since fetching all of it takes
// seconds on a large page.
package web

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"sync"
	"time"

	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/surface/elements"
)

const (
	answerLimit   = 3 * time.Second // for a page to show that it is not hung
	snapshotLimit = 12 * time.Second
	maxFrames     = 30
)

// ErrHung is the error of a page that does not answer.
var ErrHung = errors.New("the page does not respond; wait and try again, or close its tab with key ctrl+w")

// Page is the page that a browser window shows.
type Page struct {
	top    *browser.Frame
	window image.Rectangle
	view   image.Rectangle // where its viewport is on the screen
	zoom   float64
}

// Open measures the page of a tab, in a window with those bounds.
func Open(ctx context.Context, tab *browser.Tab, window image.Rectangle) (*Page, error) {
	top, err := tab.Frames()
	if err != nil {
		return nil, err
	}
	p := &Page{top: top, window: window}
	return p, p.measure(ctx)
}

// measure places the viewport. It fills the window below the toolbars, inside any border, unless a panel is
// docked at the right or the bottom.
func (p *Page) measure(ctx context.Context) error {
	const widestBorder, tallestBars, usualBars = 12, 200, 87
	ctx, cancel := context.WithTimeoutCause(ctx, answerLimit, ErrHung)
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

func (*Page) scale(x, y, by float64) image.Point {
	return image.Pt(int(math.Round(x*by)), int(math.Round(y*by)))
}

// tree returns the whole page as one tree, and notes on any frames that are missing from it.
func (p *Page) tree(ctx context.Context) (*node, []string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, snapshotLimit, errors.New("the page is too large or busy to read; use a screenshot"))
	defer cancel()
	b := &builder{page: p, embedded: map[owner]*snapshot{}}
	var wg sync.WaitGroup
	var mu sync.Mutex
	frames, silent := p.top.Children, 0
	for i := 0; i < len(frames) && i < maxFrames; i++ {
		f := frames[i]
		frames = append(frames[:len(frames):len(frames)], f.Children...)
		wg.Go(func() {
			ctx, cancel := context.WithTimeout(ctx, answerLimit)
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
			} else if ctx.Err() != nil {
				silent++
			}
		})
	}
	top, err := capture(ctx, p.top)
	wg.Wait()
	if err != nil {
		return nil, nil, err
	}
	var notes []string
	if missing := silent + max(0, len(frames)-maxFrames); missing > 0 {
		notes = append(notes, fmt.Sprintf("%d frames could not be read; a screenshot shows them.", missing))
	}
	return b.document(ctx, top, 0, p.view.Min, p.view, nil), notes, nil
}

// focusedField gives the elements.Field that has the keyboard, or -1 if that is in another document.
const focusedField = `(() => {
  if (!document.hasFocus()) return -1;
  let e = document.activeElement;
  for (let inner; (inner = (e?.shadowRoot ?? e?.contentDocument)?.activeElement);) e = inner;
  if (!e || e.localName === 'iframe') return -1;
  if (e.type === 'password' || /password|cc-|one-time/.test(e.autocomplete) || getComputedStyle(e).webkitTextSecurity !== 'none') return 0;
  // A web terminal takes its keys, passwords too, through a text area that stays out of sight.
  if (e.offsetWidth < 12 || !e.checkVisibility({opacityProperty: true})) return 0;
  return e.localName === 'input' ? 1 : e.localName === 'textarea' || e.isContentEditable ? 2 : 0;
})()`

// Focused returns the kind of field that has the keyboard.
func Focused(ctx context.Context, tab *browser.Tab) elements.Field {
	top, err := tab.Frames()
	for frames := []*browser.Frame{top}; err == nil && len(frames) > 0; frames = append(frames[1:], frames[0].Children...) {
		var field elements.Field
		if err = frames[0].Evaluate(ctx, focusedField, &field); err == nil && field >= 0 {
			return field
		}
	}
	return elements.Unknown
}
