// Package screen is one session's screen as the tools see it: observing it, acting on it, opening things
// on it, and waiting for the result.
package screen

import (
	"context"
	"image"
	"sync"
	"sync/atomic"
	"time"

	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/browser/bridge"
	"computer-mcp/internal/guest/browser/logins"
	"computer-mcp/internal/guest/browser/profile"
	"computer-mcp/internal/guest/screen/desktop"
	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/screen/motion"
	"computer-mcp/internal/guest/screen/picture"
	"computer-mcp/internal/guest/surface/elements"
	"computer-mcp/internal/guest/surface/native"
)

// Config describes a screen.
type Config struct {
	Number       int
	Size         image.Point
	MaxShortSide int // of images; zero is no limit
	Env          []string
	Refs         *elements.Refs // the session's, so that a reopened screen gives out no ref again
	// Logins and Profiles are what browsers share. Both are nil for a private screen.
	Logins       *logins.Jar
	Profiles     *profile.Profiles
	Recorded     bool // whether the session has a timeline
	AdBlock      bool
	DevToolsIdle time.Duration
}

// Screen is safe for concurrent use. Only input is serialised.
type Screen struct {
	*desktop.Desktop
	config Config
	view   image.Point // the size of images, and so the agent's coordinate space

	turn    chan struct{} // held for input; guards devices and repeats
	devices *input.Devices
	repeats repeats
	control control

	refs *elements.Refs
	// told is the view that the agent was last given as text, unless it has acted without elements since.
	told   atomic.Pointer[elements.View]
	native native.Reader

	// For the viewer, which must not wait for a lock.
	version atomic.Uint64
	pointer atomic.Pointer[[2]float64]

	pixels  sync.Mutex // guards tracker and shown
	tracker *motion.Tracker
	shown   shown

	launching chan struct{} // held while the browser starts
	mu        sync.Mutex    // guards the next two
	chromium  *browser.Browser
	lossTold  *browser.Browser // the last one whose end the agent has heard of

	bridging chan struct{} // held while the bridge starts
	bridge   atomic.Pointer[bridge.Bridge]
}

// Open starts a screen.
func Open(ctx context.Context, config Config) (*Screen, error) {
	d, err := desktop.Start(ctx, config.Number, config.Size, config.Env)
	if err != nil {
		return nil, err
	}
	size := d.Display.Size()
	s := &Screen{
		Desktop: d, config: config, view: picture.Fit(size, config.MaxShortSide),
		turn: make(chan struct{}, 1), launching: make(chan struct{}, 1), bridging: make(chan struct{}, 1),
		devices: input.New(d.Display), tracker: motion.NewTracker(size),
	}
	s.refs, s.native.Session = config.Refs, d.Bus
	go s.followMotion()
	return s, nil
}

// Close ends the screen and everything on it.
func (s *Screen) Close() {
	s.closeBrowser()
	s.Desktop.Close()
	s.native.Close()
}

// followMotion samples the screen between calls, so that a batch knows what was moving before it began.
// A still screen costs nothing.
func (s *Screen) followMotion() {
	size := s.Display.Size()
	pace := min(time.Duration(1+size.X*size.Y/2_000_000)*100*time.Millisecond, 400*time.Millisecond)
	_ = s.sample(nil)
	for {
		select {
		case <-s.Display.Damaged():
			time.Sleep(pace)
			if s.Display.Dirty() && s.sample(nil) != nil {
				return
			}
		case <-s.Display.Gone():
			return
		}
	}
}

// sample brings the tracker up to date, then runs then, if not nil, with the pixels still locked.
func (s *Screen) sample(then func()) error {
	s.pixels.Lock()
	defer s.pixels.Unlock()
	s.shown.keep()
	err := s.Display.Capture(func(frame *picture.Frame) { s.tracker.Update(frame, time.Now()) })
	_, version := s.tracker.Frame()
	s.version.Store(version)
	if err == nil && then != nil {
		then()
	}
	return err
}

func (s *Screen) withTracker(use func(*motion.Tracker)) {
	s.pixels.Lock()
	defer s.pixels.Unlock()
	use(s.tracker)
}

// toScreen maps the centre of an image's pixel to the screen.
func (s *Screen) toScreen(p image.Point) image.Point { return rescale(p, s.view, s.Display.Size()) }

func (s *Screen) toView(p image.Point) image.Point { return rescale(p, s.Display.Size(), s.view) }

func rescale(p, from, to image.Point) image.Point {
	return image.Pt((2*p.X+1)*to.X/(2*from.X), (2*p.Y+1)*to.Y/(2*from.Y))
}

// acquire takes a one-slot lock, unless ctx ends first.
func acquire(ctx context.Context, lock chan struct{}) (release func(), err error) {
	select {
	case lock <- struct{}{}:
		return func() { <-lock }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
