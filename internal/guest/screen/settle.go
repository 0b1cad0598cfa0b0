package screen

import (
	"context"
	"slices"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/screen/motion"
	"computer-mcp/internal/guest/system/files"
)

const (
	// stillFor is how long pixels and loading must rest. It spans several frames, so an animation has no such gap.
	stillFor = 70 * time.Millisecond
	// nativeGrace is the least wait after input to an application that cannot say when it has drawn.
	nativeGrace = 150 * time.Millisecond
	// typingGrace outlasts the usual debounce delays of 250 and 300 ms.
	typingGrace = 380 * time.Millisecond
	// spinnerGrace outlasts the frames that a new spinner drops on a busy machine.
	spinnerGrace = 400 * time.Millisecond
	// windowGrace lets a new window fill in.
	windowGrace = 250 * time.Millisecond
	settleLimit = 3 * time.Second
	samplePace  = 8 * time.Millisecond
)

// batch is one call's work on the screen, from its first input to its settled result.
type batch struct {
	*Screen
	place   files.Place
	began   time.Time
	loading *browser.Loading // nil with no browser
	notes   []string
	step    int            // the index of the running action
	typed   map[int]string // what type actions may show in the timeline
	// earliest is the time before which the result cannot be taken to be there.
	earliest    time.Time
	chooserSeen time.Time
}

// perform runs work with the screen's input to itself, then finish, which makes the reply.
func (s *Screen) perform(ctx context.Context, place files.Place, work func(context.Context, *batch) error,
	finish func(*batch, context.Context) (api.Reply, error)) (api.Reply, error) {
	release, err := acquire(ctx, s.turn)
	if err != nil {
		return api.Reply{}, err
	}
	defer release()
	ctx, done, err := s.control.admit(ctx)
	if err != nil {
		return api.Reply{}, err
	}
	defer done()
	b := &batch{Screen: s, place: place, typed: map[int]string{}}
	if err := s.sample(func() { b.began = time.Now(); s.tracker.Begin(b.began) }); err != nil {
		return api.Reply{}, err
	}
	b.watch(s.browser())
	defer b.watch(nil)
	var reply api.Reply
	if err = work(ctx, b); err == nil {
		reply, err = finish(b, ctx)
	}
	if err != nil {
		s.devices.Release()
	}
	return reply, err
}

func (b *batch) watch(chromium *browser.Browser) {
	if b.loading != nil {
		b.loading.Stop()
		b.loading = nil
	}
	if chromium != nil {
		b.loading = chromium.WatchLoading()
	}
}

// expect notes that input has just been sent, whose result may take up to grace to begin.
func (b *batch) expect(grace time.Duration) {
	now := time.Now()
	b.withTracker(func(t *motion.Tracker) { t.Input(now) })
	b.earliest = latest(b.earliest, now.Add(grace))
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

// settled waits for the batch's result and observes it.
func (b *batch) settled(ctx context.Context) (api.Reply, error) {
	if err := b.settle(ctx); err != nil {
		return api.Reply{}, err
	}
	return b.observe(ctx, false, b.notes)
}

func (b *batch) settle(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, settleLimit)
	defer cancel()
	if b.awaitRest(limited) == nil {
		b.withTracker((*motion.Tracker).Settled)
	} else if limited.Err() != nil {
		b.notes = append(b.notes, "The screen is still changing after 3 s; wait and observe again if this is not the result yet. If it never rests, pass settle_ms.")
	}
	return context.Cause(ctx)
}

// restBetween lets the screen rest before the batch's next action, which runs whether or not it has.
func (b *batch) restBetween(ctx context.Context, limit time.Duration) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	_ = b.awaitRest(limited)
}

// awaitRest returns once the application in front has handled all that came before, and pixels and loading
// have rested since then. Pixels alone would take a busy application for a finished one.
func (b *batch) awaitRest(ctx context.Context) error {
	start := time.Now()
	var handled time.Time // when the application last confirmed that it had caught up
	for {
		if b.Display.Dirty() {
			if err := b.sample(nil); err != nil {
				return err
			}
		}
		now := time.Now()
		active := start
		if b.loading != nil {
			active = latest(active, b.loading.Latest(now))
		}
		b.withTracker(func(t *motion.Tracker) { active = latest(active, t.Changed()) })
		due := latest(active.Add(stillFor), b.earliest)

		// The question goes out late in the wait, so that it covers the wait, yet in time not to extend it.
		if ask := due.Add(-stillFor * 2 / 3); handled.Before(ask) && now.After(ask) {
			inPage, state := b.caughtUp(ctx)
			if state != browser.Changing {
				handled = time.Now()
			}
			if !inPage {
				b.earliest = latest(b.earliest, start.Add(nativeGrace))
			} else if state == browser.Spinning {
				b.earliest = latest(b.earliest, active.Add(spinnerGrace))
			}
			// A slow answer means that the application was at work, and has yet to draw.
			if time.Since(now) > stillFor/2 {
				start = time.Now()
			}
		} else if now.After(due) {
			return nil
		}
		if err := input.Pause(ctx, max(time.Millisecond, min(samplePace, time.Until(due)))); err != nil {
			return err
		}
	}
}

// caughtUp waits for the application in front to handle its pending input. It reports whether that is a
// web page, and the page's state.
func (b *batch) caughtUp(ctx context.Context) (inPage bool, state browser.State) {
	b.Display.AwaitFocused(ctx)
	tab := b.front(ctx).tab
	if tab == nil {
		return false, browser.Resting
	}
	state = tab.AwaitFrame(ctx, time.Since(b.began)+100*time.Millisecond)
	// A file chooser takes a while to appear, and nothing moves until it does.
	if chromium := b.browser(); chromium != nil && chromium.ChooserAsked().After(latest(b.began, b.chooserSeen)) {
		b.chooserSeen = time.Now()
		poll(ctx, settleLimit, func() bool { return isChooser(b.Display.Active()) })
		b.expect(windowGrace)
		return true, browser.Changing
	}
	return true, state
}
