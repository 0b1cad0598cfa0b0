// Package act checks a batch of actions, runs it on a screen, and returns what came of it as an Outcome.
// It reaches the desktop only through interfaces, and leaves all wording of outcomes to package reply.
package act

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/look"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/settle"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/system/apps"
	"computer-mcp/internal/guest/system/files"
	"computer-mcp/internal/wait"
)

// Actor acts on one screen. It is safe for concurrent use: batches take turns.
type Actor struct {
	Screen   *screen.Screen
	Surfaces surface.Finder
	Refs     *surface.Refs
	Looker   *look.Looker
	Launcher Launcher
	Browser  Browser

	// Guarded by the screen's turn:
	repeats repeats
	echoes  echoes
}

// Launcher starts applications other than the browser.
type Launcher interface {
	Start(apps.App, apps.Target, files.Place) (apps.Program, error)
}

// Browser is the screen's browser, running or not.
type Browser interface {
	// Open shows an address in a new tab, and starts the browser if need be.
	Open(context.Context, surface.Visit) error
	// Load shows an address in the tab that a window shows. The page that is there may ask first.
	Load(context.Context, screen.Window, surface.Visit) error
	// ShowTab makes the tab with that key the one that its window shows, and returns that window.
	ShowTab(ctx context.Context, key string) (screen.Window, error)
	// ShowsPages reports whether a window is a main window or a pop-up of its, and IsMain which.
	ShowsPages(screen.Window) bool
	IsMain(screen.Window) bool
}

// batch is one call's work on the screen, from its first input to its result.
type batch struct {
	actor    *Actor
	display  screen.Display
	devices  *input.Devices
	surfaces surface.Finder
	settler  *settle.Settler
	place    files.Place
	began    time.Time

	aimed    bool // the pointer has reached an element during the running action
	byName   bool // it has looked a target up
	pictured bool // the reply will have a screenshot
	// startsUntil is how long something that was opened may take to start, since a listing of half of it is of no use.
	startsUntil time.Time

	scene      scene
	checks     []*check
	unfollowed bool // what the last input set off may still be under way
	prompted   int  // the action that opened the prompt which is open, or -1
	outcome    Outcome
}

// perform runs work with the screen's input to itself.
func (a *Actor) perform(ctx context.Context, place files.Place, work func(context.Context, *batch) error) (Outcome, error) {
	b := &batch{actor: a, display: a.Screen.Display, surfaces: a.Surfaces, place: place, prompted: -1}
	err := a.Screen.TakeTurn(ctx, func(ctx context.Context, turn screen.Turn) error {
		b.devices, b.began = turn.Devices, turn.Began
		b.settler = settle.Begin(a.Screen, a.Surfaces)
		defer b.settler.Stop()
		b.beginScene(ctx)
		err := work(ctx, b)
		if err != nil && ctx.Err() == nil && len(b.outcome.Effects) > 0 {
			b.verify(ctx, false)
			b.outcome.Situation = b.hearNow(ctx)
		}
		return err
	})
	return b.outcome, err
}

// Act checks a whole batch, runs it, and looks at the result. With an error, the outcome holds what ran.
// Lend is nil if no secret can be had.
func (a *Actor) Act(ctx context.Context, request api.Act, place files.Place, lend Lender) (Outcome, error) {
	steps, err := planner{screen: a.Screen, refs: a.Refs, place: place, lend: lend}.plan(request)
	if err != nil {
		return Outcome{}, err
	}
	return a.perform(ctx, place, func(ctx context.Context, b *batch) error {
		if a.repeats.futile(a.Screen, signature(request, steps), b.began) {
			return ErrFutile
		}
		b.pictured = request.Observe
		before := b.baseline(ctx, request.Elements)
		if err := b.runAll(ctx, steps); err != nil {
			if request.Elements && ctx.Err() == nil {
				b.showChanges(ctx, before)
			}
			return err
		}
		if err := b.showResult(ctx, request, before); err != nil {
			return &Unobserved{Total: len(steps), Cause: err}
		}
		return nil
	})
}

// baseline returns the view that the call's changes count from, if it asks for any.
func (b *batch) baseline(ctx context.Context, elements bool) look.View {
	if !elements {
		b.actor.Looker.ForgetTold()
		return look.View{}
	}
	before := b.actor.Looker.Baseline(ctx)
	b.outcome.Secrets = before.Secrets
	return before
}

func (b *batch) runAll(ctx context.Context, steps []step) error {
	for i, s := range steps {
		if err := b.run(ctx, s); err != nil {
			return &Stopped{Index: i, Total: len(steps), Cause: err}
		}
	}
	return nil
}

func (b *batch) run(ctx context.Context, s step) error {
	if err := cmp.Or(context.Cause(ctx), b.makeWay(ctx, s)); err != nil {
		return err
	}
	b.outcome.Effects = append(b.outcome.Effects, Effect{})
	if s.resolve != nil {
		return b.runOnTarget(ctx, s)
	}
	return b.carryOut(ctx, s)
}

func (b *batch) carryOut(ctx context.Context, s step) error {
	if !s.sends {
		return s.run(ctx, b)
	}
	b.beginInput(s)
	if err := s.run(ctx, b); err != nil {
		return err
	}
	defer b.actor.Screen.NotePointer()
	return b.deliver(ctx, s.grace)
}

// showResult waits for the result as far as the request asks to see it, and adds it to the outcome.
func (b *batch) showResult(ctx context.Context, request api.Act, before look.View) (err error) {
	exact := request.SettleMS != nil
	switch {
	case exact:
		err = wait.For(ctx, time.Duration(*request.SettleMS)*time.Millisecond)
	case request.Observe || request.Elements || request.Settle:
		err = b.settle(ctx)
	case b.unfollowed:
		b.settler.Follow(ctx, false)
	default:
		b.settler.React(ctx)
	}
	if err != nil {
		return err
	}
	if !exact {
		b.verify(ctx, true)
	}
	if request.Elements {
		b.showChanges(ctx, before)
	}
	if request.Observe {
		err = b.observe(ctx)
	}
	if exact { // whose picture must not wait for this
		b.settler.React(ctx)
		b.verify(ctx, true)
	}
	if !request.Observe && !request.Elements {
		b.outcome.Situation = b.hearNow(ctx)
	} else if exact {
		b.hearNow(ctx)
	}
	b.noteLoading()
	return err
}

func (b *batch) showChanges(ctx context.Context, before look.View) {
	b.outcome.Changes = new(b.actor.Looker.ChangesSince(ctx, before))
	if b.byName {
		b.outcome.Changes.OmitRenewed(before)
	}
	b.hear(&b.outcome.Changes.Situation)
}

func (b *batch) noteLoading() {
	if b.navigating() {
		b.cause().Notes = append(b.cause().Notes, Note{Kind: Loading, Value: b.scene.front.Load.Next})
	}
}

func (b *batch) settle(ctx context.Context) error {
	rested, err := b.settler.Settle(ctx)
	for !rested && err == nil && time.Now().Before(b.startsUntil) && b.isStarting(ctx) {
		rested, err = b.settler.Settle(ctx)
	}
	b.outcome.Restless = !rested
	return err
}

// isStarting reports whether what is in front is still fetching its parts, or shows none yet.
func (b *batch) isStarting(ctx context.Context) bool {
	if b.settler.Fetching() {
		return true
	}
	found, err := b.surfaces.Front(ctx).List(ctx, surface.Query{})
	return !errors.Is(err, surface.ErrUnreadable) && !slices.ContainsFunc(found.Elements, func(e surface.Element) bool { return !e.Outer })
}

func (b *batch) observe(ctx context.Context) error {
	observation, err := b.actor.Looker.Observe(ctx, api.Observe{})
	if err == nil {
		b.hear(&observation.Situation)
		b.outcome.Observation = &observation
	}
	return err
}

// ObserveSettled returns the screen once it has come to rest. It takes no turn, so it works while a person has control.
func (a *Actor) ObserveSettled(ctx context.Context) (Outcome, error) {
	settler := settle.Begin(a.Screen, a.Surfaces)
	defer settler.Stop()
	rested, err := settler.Settle(ctx)
	if err != nil {
		return Outcome{}, err
	}
	observation, err := a.Looker.Observe(ctx, api.Observe{})
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{Restless: !rested, Observation: &observation}, nil
}
