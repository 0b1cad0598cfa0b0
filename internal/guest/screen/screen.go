// Package screen is one session's screen: its frames, its keyboard and pointer, and whose turn it is to use them.
// It knows nothing of what the pixels show.
package screen

import (
	"context"
	"image"
	"net"
	"sync"
	"sync/atomic"

	"computer-mcp/internal/guest/screen/input"
	"computer-mcp/internal/guest/screen/motion"
	"computer-mcp/internal/guest/screen/picture"
	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/wait"
)

// Config describes a screen.
type Config struct {
	Number       int
	Display      Display
	MaxShortSide int // of images; zero is no limit
	// DialVNC connects to the display's VNC server.
	DialVNC func() (net.Conn, error)
	// OnTakeover, if set, stops whatever sends input without taking a Turn.
	OnTakeover func()
}

// Screen is safe for concurrent use. Only input is serialised.
type Screen struct {
	Config
	view image.Point

	turn    wait.Lock // guards devices
	devices *input.Devices
	control control

	// For the viewer, which must not wait for a lock.
	version atomic.Uint64
	pointer atomic.Pointer[[2]float64]

	pixels  sync.Mutex // guards tracker, shown and ahead
	tracker *motion.Tracker
	shown   shown
	ahead   ahead
}

// New returns the screen of a display, and follows its motion until the display ends.
func New(config Config) *Screen {
	size := config.Display.Size()
	s := &Screen{
		Config:  config,
		view:    picture.Fit(size, config.MaxShortSide),
		turn:    wait.NewLock(),
		devices: input.New(config.Display),
		tracker: motion.NewTracker(size),
		ahead:   ahead{wake: make(chan struct{}, 1)},
	}
	crash.Go(s.followMotion)
	crash.Go(s.encodeAhead)
	return s
}

// View is the size of images, and so the agent's coordinate space.
func (s *Screen) View() image.Point { return s.view }

// Area is the whole screen, in its own pixels.
func (s *Screen) Area() image.Rectangle { return image.Rectangle{Max: s.Display.Size()} }

// ToScreen maps the centre of an image's pixel to the screen.
func (s *Screen) ToScreen(p image.Point) image.Point { return rescale(p, s.view, s.Display.Size()) }

// ToView maps the centre of a screen's pixel to images.
func (s *Screen) ToView(p image.Point) image.Point { return rescale(p, s.Display.Size(), s.view) }

func rescale(p, from, to image.Point) image.Point {
	return image.Pt((2*p.X+1)*to.X/(2*from.X), (2*p.Y+1)*to.Y/(2*from.Y))
}

// AwaitApplication waits until the application in front has read all earlier input, if it can say so.
func (s *Screen) AwaitApplication(ctx context.Context) { s.Display.AwaitFocused(ctx) }

// ApplicationBusy reports whether the application in front is using a processor or the disk.
func (s *Screen) ApplicationBusy() bool { return s.Display.FocusedBusy() }

// AgentPointer returns where the agent last left the pointer, as shares of the screen's sides, or nil.
func (s *Screen) AgentPointer() *[2]float64 { return s.pointer.Load() }

// NotePointer takes the pointer's present place for the agent's.
func (s *Screen) NotePointer() {
	if at, _, err := s.Display.Pointer(); err == nil {
		size := s.Display.Size()
		s.pointer.Store(&[2]float64{float64(at.X) / float64(size.X), float64(at.Y) / float64(size.Y)})
	}
}
