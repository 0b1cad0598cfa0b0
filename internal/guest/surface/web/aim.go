package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"time"

	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/wait"
)

const (
	aimLimit = 8 * time.Second
	aimTries = 3
	// coverPause gives a cover that is on its way out, such as a fading dialog, time to go.
	coverPause = 150 * time.Millisecond
)

// lasting are the obstacles that another try would not overcome.
var lasting = []surface.Obstacle{surface.ErrGone, surface.ErrChanged, surface.ErrMoving, surface.ErrDisabled}

// target is an element of a page.
type target struct {
	page              *page
	frame             *browser.Frame
	frameID           string
	id                int
	isSelect, isRange bool
	// What it was when it was listed:
	role  string
	key   surface.Key
	print imprint
}

func (t *target) Key() string { return fmt.Sprint(t.frame.Key(), "/", t.id) }

// outcome is what the script says: a point, as shares of the element's box, or why there is none.
type outcome struct {
	Obstacle surface.Obstacle
	Cover    *surface.Cover
	X, Y     float64
	Far      bool
	Box      [4]float64 // in its frame: left, top, width and height
}

func (o outcome) err() error {
	switch {
	case o.Cover != nil:
		return o.Cover
	case o.Obstacle != "":
		return o.Obstacle
	}
	return nil
}

// with runs use on the element as an object in our world.
func (t *target) with(ctx context.Context, use func(ctx context.Context, object string) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, aimLimit, surface.ErrPageHung)
	defer cancel()
	var resolved struct{ Object struct{ ObjectID string } }
	world, err := t.frame.World(ctx, t.frameID)
	if err == nil {
		err = t.frame.Call(ctx, "DOM.resolveNode", cdp.Params{"backendNodeId": t.id, "executionContextId": world}, &resolved)
	}
	if err == nil {
		defer t.frame.Send("Runtime.releaseObject", cdp.Params{"objectId": resolved.Object.ObjectID})
		err = use(ctx, resolved.Object.ObjectID)
	}
	return asObstacle(err)
}

// Aim ends only when the page itself has seen the pointer arrive on the element, so nothing else can be hit,
// whatever lies over the page or however its frames are placed.
func (t *target) Aim(ctx context.Context, pointer surface.Pointer) error {
	return t.with(ctx, func(ctx context.Context, object string) (err error) {
		if err := t.frame.Tab.Show(ctx); err != nil {
			return err
		}
		var correction image.Point
		step := "prepare"
		if pointer.Dragging() {
			step = "drop"
		}
		for try := range aimTries {
			var wanted outcome
			p, failure := t.remeasure(ctx)
			if failure == nil {
				failure = t.frame.Apply(ctx, object, string(aimScript), &wanted, step, t.print, float64(p.view.Dy())/p.zoom)
			}
			if failure != nil {
				return failure
			}
			if err = wanted.err(); err == nil {
				// The pointer must move for the page to hear of it, so each try aims a pixel apart.
				correction, err = t.approach(ctx, p, object, pointer, wanted, correction.Add(image.Pt(try%2, 0)))
			}
			if err == nil && wanted.Far {
				err = surface.ErrMoving
				continue
			}
			if err == nil {
				return nil
			}
			if obstacle, _ := errors.AsType[surface.Obstacle](err); slices.Contains(lasting, obstacle) || wait.For(ctx, coverPause) != nil {
				break
			}
		}
		return cmp.Or(context.Cause(ctx), err)
	})
}

// approach moves the pointer to the point and asks the page where it arrived. It returns a better correction.
func (t *target) approach(ctx context.Context, p *page, object string, pointer surface.Pointer, wanted outcome, correction image.Point) (image.Point, error) {
	corner, size, err := t.locate(ctx, p, wanted.Box)
	if err != nil {
		return correction, err
	}
	at := corner.Add(t.page.scale(wanted.X*size[0], wanted.Y*size[1], 1)).Add(correction)
	if pointer.Dragging() {
		return correction, pointer.Move(ctx, at) // the browser's own drag and drop sends no pointer events
	}
	if err := pointer.Move(ctx, at); err != nil {
		return correction, err
	}
	var arrived outcome
	if err := t.frame.Apply(ctx, object, string(aimScript), &arrived, "confirm", t.print); err != nil {
		return correction, err
	}
	if arrived.Cover != nil {
		correction = correction.Add(t.page.scale((wanted.X-arrived.X)*size[0], (wanted.Y-arrived.Y)*size[1], 1))
	}
	return correction, arrived.err()
}

// remeasure returns the page as it is placed now.
func (t *target) remeasure(ctx context.Context) (*page, error) {
	window, err := t.frame.Tab.Window(ctx)
	if err != nil {
		return nil, err
	}
	p := &page{top: t.page.top, window: window}
	return p, p.measure(ctx)
}

// locate returns the element's box on the screen, given that in its frame.
func (t *target) locate(ctx context.Context, p *page, box [4]float64) (corner image.Point, size [2]float64, err error) {
	if t.frameID == p.top.ID {
		return p.view.Min.Add(p.scale(box[0], box[1], p.zoom)), [2]float64{box[2] * p.zoom, box[3] * p.zoom}, nil
	}
	var reply struct{ Quads [][8]float64 }
	err = t.frame.Call(ctx, "DOM.getContentQuads", cdp.Params{"backendNodeId": t.id}, &reply)
	if err != nil || len(reply.Quads) == 0 {
		return corner, size, cmp.Or(err, error(surface.ErrHidden))
	}
	left, top, right, bottom := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
	for _, quad := range reply.Quads {
		for xy := range slices.Chunk(quad[:], 2) {
			left, top, right, bottom = min(left, xy[0]), min(top, xy[1]), max(right, xy[0]), max(bottom, xy[1])
		}
	}
	size = [2]float64{(right - left) * p.zoom, (bottom - top) * p.zoom}
	for f := t.frame; f.Parent != nil; f = f.Parent {
		id, err := ownerOf(ctx, f)
		if err != nil {
			return corner, size, err
		}
		model, err := boxModel(ctx, f.Parent, id)
		if err != nil {
			return corner, size, err
		}
		left, top = left+model.Content[0], top+model.Content[1]
	}
	return p.view.Min.Add(p.scale(left, top, p.zoom)), size, nil
}
