// Package look gathers what the agent is shown of a screen: screenshots, elements, text and what has changed.
// It sends no input, so it works while a person has control. Its points are in the agent's coordinates.
package look

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/conc"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
)

// Looker looks at one screen for one agent. It is safe for concurrent use.
type Looker struct {
	screen   *screen.Screen
	surfaces surface.Finder
	refs     *surface.Refs
	// told is the view that the agent was last given as text, unless it has acted without elements since.
	told      atomic.Pointer[View]
	forScript atomic.Bool
}

// New returns a looker that names elements from refs.
func New(s *screen.Screen, surfaces surface.Finder, refs *surface.Refs) *Looker {
	return &Looker{screen: s, surfaces: surfaces, refs: refs}
}

// Serve says whether replies now go to a script or to the agent. Neither knows what the other was shown,
// and a script keeps no picture.
func (l *Looker) Serve(script bool) {
	changed := l.forScript.Swap(script) != script
	if changed {
		l.ForgetTold()
	}
	if changed || script {
		l.screen.ForgetShot()
	}
}

// Situation is what the agent needs to know and may not see. Each event is in one situation only.
type Situation struct {
	Front  surface.About
	Events []surface.Event
}

// Situation returns the present one.
func (l *Looker) Situation(ctx context.Context) Situation { return l.situation(l.surfaces.Front(ctx)) }

func (l *Looker) situation(front surface.Surface) Situation {
	return Situation{Front: front.About(), Events: l.surfaces.Events()}
}

// Observation is a screenshot and the facts that go with it.
type Observation struct {
	Situation  Situation
	Screen     int
	Shot       screen.Shot
	Region     image.Rectangle // empty for the whole screen
	View       image.Point
	Cursor     image.Point
	Taken      time.Time
	Controlled bool // by a person
}

// Observe returns the screen as it is now.
func (l *Looker) Observe(ctx context.Context, request api.Observe) (Observation, error) {
	if request.Region != nil {
		return l.observeRegion(ctx, *request.Region)
	}
	o, err := l.observe(ctx, func() (screen.Shot, error) { return l.screen.Shoot(request.Force) })
	if err != nil {
		l.screen.ForgetShot()
	}
	return o, err
}

func (l *Looker) observeRegion(ctx context.Context, r api.Region) (Observation, error) {
	view := l.screen.View()
	area := image.Rect(r.X, r.Y, r.X+min(r.Width, view.X), r.Y+min(r.Height, view.Y))
	area = area.Intersect(image.Rectangle{Max: view})
	if r.Width <= 0 || r.Height <= 0 || area.Empty() {
		return Observation{}, fmt.Errorf("the region %dx%d at (%d,%d) holds nothing of the %dx%d screen; give x, y, width and height inside it",
			r.Width, r.Height, r.X, r.Y, view.X, view.Y)
	}
	o, err := l.observe(ctx, func() (screen.Shot, error) { return l.screen.ShootRegion(area) })
	o.Region = area
	return o, err
}

func (l *Looker) observe(ctx context.Context, shoot func() (screen.Shot, error)) (Observation, error) {
	// The browser is asked for its title while the picture is encoded.
	var front surface.Surface
	var asking conc.WaitGroup
	asking.Go(func() { front = l.surfaces.Front(ctx) })
	shot, shotErr := shoot()
	asking.Wait()

	cursor, _, pointerErr := l.screen.Display.Pointer()
	if err := cmp.Or(shotErr, context.Cause(ctx), pointerErr); err != nil {
		return Observation{}, err
	}
	controlled, _ := l.screen.Controlled()
	return Observation{
		Situation: l.situation(front), Screen: l.screen.Number, Shot: shot,
		View: l.screen.View(), Cursor: l.screen.ToView(cursor), Taken: time.Now(), Controlled: controlled,
	}, nil
}
