package screen

import (
	"time"

	"computer-mcp/internal/guest/screen/picture"
)

// drawTime lets an application finish what it has begun to draw on a still screen.
const drawTime = 30 * time.Millisecond

// followMotion samples the screen between calls, so that a turn knows what was moving before it began.
// A still screen costs nothing.
func (s *Screen) followMotion() {
	size := s.Display.Size()
	pace := min(time.Duration(1+size.X*size.Y/2_000_000)*100*time.Millisecond, 400*time.Millisecond)
	err := s.sample(nil)
	for sampled := time.Now(); err == nil; sampled = time.Now() {
		select {
		case <-s.Display.Damaged():
		case <-s.Display.Gone():
			return
		}
		select {
		case <-time.After(max(drawTime, pace-time.Since(sampled))):
		case <-s.Display.Gone():
			return
		}
		err = s.sampleIfDirty()
	}
}

// sample brings the tracker up to date, then runs then, if not nil, with the pixels still locked.
func (s *Screen) sample(then func()) error {
	s.pixels.Lock()
	defer s.pixels.Unlock()
	err := s.sampleLocked()
	if err == nil && then != nil {
		then()
	}
	return err
}

func (s *Screen) sampleLocked() error {
	s.shown.keep()
	err := s.Display.Capture(func(frame *picture.Frame) { s.ahead.changed(s.tracker.Update(frame, time.Now())) })
	_, version := s.tracker.Frame()
	s.version.Store(version)
	return err
}

func (s *Screen) sampleIfDirty() error {
	if !s.Display.Dirty() {
		return nil
	}
	return s.sample(nil)
}

// Version changes when the pixels do, within a fraction of a second. It asks nothing of the display.
func (s *Screen) Version() uint64 { return s.version.Load() }

// LastChange returns when the pixels last changed, other than by a caret or what was moving before the turn.
func (s *Screen) LastChange() (time.Time, error) {
	s.pixels.Lock()
	defer s.pixels.Unlock()
	var err error
	if s.Display.Dirty() { // asked after the wait for the lock, so that the answer is of this moment
		err = s.sampleLocked()
	}
	return s.tracker.Changed(), err
}

// LastEffect returns the last time at which input may have changed the pixels.
func (s *Screen) LastEffect() time.Time {
	s.pixels.Lock()
	defer s.pixels.Unlock()
	return s.tracker.Affected()
}

// NoteInput says that input was just sent, which explains the changes that follow.
func (s *Screen) NoteInput() {
	s.pixels.Lock()
	defer s.pixels.Unlock()
	s.tracker.Input(time.Now())
	s.ahead.left = aheadLimit
}

// NoteRest says that a turn's result has come to rest, so none of it is the start of lasting motion.
func (s *Screen) NoteRest() {
	s.pixels.Lock()
	defer s.pixels.Unlock()
	s.tracker.Settled()
}
