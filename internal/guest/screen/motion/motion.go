// Package motion follows a screen's pixels, and tells the result of an action from what was moving anyway.
package motion

import (
	"bytes"
	"image"
	"time"

	"computer-mcp/internal/guest/screen/picture"
)

const (
	tileSide = 32
	// A tile's run of changes ends with a pause this long.
	runGap = 1100 * time.Millisecond
	// A run is steady once it has gone on for this long, and this many changes, with no input to explain it.
	steadyTime    = 500 * time.Millisecond
	steadyChanges = 3
	spinnerTiles  = 36
)

type tile struct {
	first, last time.Time // of the current run
	changes     int       // since the last input
	steady      bool
	marked      bool // changed in the frame at hand
}

// Tracker keeps the latest frame and the history of each tile. It is not safe for concurrent use.
type Tracker struct {
	frame   *picture.Frame
	columns int
	tiles   []tile
	version uint64

	began, input    time.Time
	changed         time.Time // the last change that was not background motion
	backgroundAt    time.Time // the last one that was
	backgroundTiles int       // in steady motion when the batch began
	lastThin, caret image.Rectangle
}

// NewTracker returns a tracker for frames of that size.
func NewTracker(size image.Point) *Tracker {
	columns, rows := (size.X+tileSide-1)/tileSide, (size.Y+tileSide-1)/tileSide
	return &Tracker{frame: picture.NewFrame(size), columns: columns, tiles: make([]tile, columns*rows)}
}

// Frame returns the latest frame, which the next Update overwrites, and a number that changes with it.
func (t *Tracker) Frame() (*picture.Frame, uint64) { return t.frame, t.version }

// Changed returns when the screen last changed, other than by a caret or what was moving before Begin.
func (t *Tracker) Changed() time.Time { return t.changed }

// Affected returns the last time at which input may have had an effect: as Changed, but an area larger than
// a spinner that moves anyway, such as a game or a video, can hide one.
func (t *Tracker) Affected() time.Time {
	if t.backgroundTiles > spinnerTiles && t.backgroundAt.After(t.changed) {
		return t.backgroundAt
	}
	return t.changed
}

// Begin marks the start of a batch of input.
func (t *Tracker) Begin(now time.Time) {
	t.began, t.backgroundTiles = now, 0
	for _, tile := range t.tiles {
		if tile.steady && now.Sub(tile.last) < runGap {
			t.backgroundTiles++
		}
	}
}

// Input notes that input was sent, which explains the changes that follow it.
func (t *Tracker) Input(now time.Time) {
	t.input = now
	for i := range t.tiles {
		t.tiles[i].changes = 0
	}
}

// Settled notes that the batch's result has come to rest, so none of it is the start of lasting motion.
func (t *Tracker) Settled() {
	for i, old := range t.tiles {
		if !old.steady || !old.first.Before(t.began) {
			t.tiles[i] = tile{}
		}
	}
}

// Update takes a new frame, and returns the areas that differ.
func (t *Tracker) Update(frame *picture.Frame, now time.Time) (areas []image.Rectangle) {
	changed := t.compare(frame)
	if len(changed) == 0 {
		return nil
	}
	t.version++
	var fresh image.Rectangle
	for _, i := range changed {
		if !t.background(i, now) {
			fresh = fresh.Union(t.bounds(i))
		}
	}
	blink := t.blinked(frame, fresh)
	// Motion that stops in one place and goes on, no larger, in another is a spinner that was scrolled.
	moved := t.backgroundTiles > 0 && now.Sub(t.backgroundAt) > steadyTime/2 && len(changed) <= 2*t.backgroundTiles+2
	for _, i := range changed {
		r, background := t.bounds(i), t.background(i, now)
		for y := r.Min.Y; y < r.Max.Y; y++ {
			copy(t.frame.Span(y, r.Min.X, r.Max.X), frame.Span(y, r.Min.X, r.Max.X))
		}
		t.tiles[i].marked, areas = false, append(areas, r)
		if blink && !background {
			continue
		}
		t.extend(&t.tiles[i], now)
		if background {
			t.backgroundAt = now
		} else if !moved || !t.tiles[i].steady {
			t.changed = now
		}
	}
	return areas
}

func (t *Tracker) background(i int, now time.Time) bool {
	tile := &t.tiles[i]
	return tile.steady && tile.first.Before(t.began) && now.Sub(tile.last) < runGap
}

func (t *Tracker) extend(run *tile, now time.Time) {
	if now.Sub(run.last) >= runGap {
		*run = tile{first: now}
	}
	run.last = now
	run.changes++
	if run.changes >= steadyChanges && min(now.Sub(run.first), now.Sub(t.input)) >= steadyTime {
		run.steady = true
	}
}

func (t *Tracker) compare(frame *picture.Frame) (changed []int) {
	width := frame.Size.X
	for y := range frame.Size.Y {
		if bytes.Equal(frame.Span(y, 0, width), t.frame.Span(y, 0, width)) {
			continue
		}
		for column := range t.columns {
			i, x0, x1 := y/tileSide*t.columns+column, column*tileSide, min((column+1)*tileSide, width)
			if !t.tiles[i].marked && !bytes.Equal(frame.Span(y, x0, x1), t.frame.Span(y, x0, x1)) {
				t.tiles[i].marked = true
				changed = append(changed, i)
			}
		}
	}
	return changed
}

func (t *Tracker) bounds(i int) image.Rectangle {
	corner := image.Pt(i%t.columns, i/t.columns).Mul(tileSide)
	return image.Rect(0, 0, tileSide, tileSide).Add(corner).Intersect(t.frame.Bounds())
}
