package viewer

import (
	"bufio"
	"context"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/guest/viewer/rfb"
)

const (
	// inputGap is how long a seat must be quiet before its input counts as all in.
	inputGap = 60 * time.Millisecond
	// pasteTime is how long an application is given to fetch a paste before the clipboard is cleared.
	pasteTime  = 500 * time.Millisecond
	drainLimit = 5 * time.Second
)

// seat is one person's connection to a screen's VNC server. Their input passes only while it has control.
type seat struct {
	screen *screen.Screen
	server net.Conn
	// controls is for reports, which must not wait while a key is typed.
	controls atomic.Bool

	mu        sync.Mutex
	handBack  func() // nil unless in control
	held      rfb.Held
	busyUntil time.Time
	clipboard loan
	left      bool
}

func sit(s *screen.Screen) (*seat, error) {
	server, err := s.DialVNC()
	if err != nil {
		return nil, err
	}
	_ = server.SetDeadline(time.Now().Add(10 * time.Second))
	if err := rfb.Join(server); err != nil {
		_ = server.Close()
		return nil, err
	}
	_ = server.SetDeadline(time.Time{})
	return &seat{screen: s, server: server}, nil
}

func (s *seat) take() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.handBack == nil && !s.left {
		s.handBack = s.screen.TakeControl()
		s.clipboard.begin(s.screen.Display)
		s.controls.Store(true)
	}
}

// drain waits for input that was sent before a hand-back, which comes over another connection and can overtake it.
func (s *seat) drain() {
	limit := time.Now().Add(drainLimit)
	for left := inputGap; left > 0 && s.inControl() && time.Now().Before(limit); {
		time.Sleep(left)
		s.mu.Lock()
		left = time.Until(s.busyUntil)
		s.mu.Unlock()
	}
}

// release hands the screen back, without what the person pasted or copied there.
func (s *seat) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.handBack == nil {
		return
	}
	_ = s.write(s.held.Release())
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	s.screen.AwaitApplication(ctx) // which may be about to copy or paste
	s.clipboard.end(s.screen.Display)
	s.handBack()
	s.handBack = nil
	s.controls.Store(false)
}

func (s *seat) inControl() bool { return s.controls.Load() }

// paste puts text on the screen's clipboard, and reports whether it did.
func (s *seat) paste(text string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.handBack == nil || len(text) > screen.MaxClipboard {
		return false
	}
	s.clipboard.filled = true
	s.busyFor(pasteTime)
	return s.screen.Display.SetClipboard(text) == nil
}

func (s *seat) busyFor(d time.Duration) {
	if until := time.Now().Add(d); until.After(s.busyUntil) {
		s.busyUntil = until
	}
}

func (s *seat) write(messages []byte) error {
	if len(messages) == 0 {
		return nil
	}
	_ = s.server.SetWriteDeadline(time.Now().Add(10 * time.Second))
	_, err := s.server.Write(messages)
	return err
}

func (s *seat) send(m rfb.Message) error {
	s.held.Note(m)
	return s.write(m.Bytes)
}

func (s *seat) forward(m rfb.Message) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case m.Kind == rfb.Resize || m.Kind != rfb.Viewing && s.handBack == nil:
		return nil
	case m.Offers():
		s.clipboard.note(m, s.screen.Display)
	case m.Presses() && s.clipboard.owed:
		s.clipboard.note(s.clipboard.offer, s.screen.Display)
		if err := s.write(s.clipboard.offer.Bytes); err != nil {
			return err
		}
	}
	if m.Kind != rfb.Key {
		return s.send(m)
	}
	defer s.busyFor(inputGap)
	return s.sendKey(m)
}

// run joins the client to the screen until either leaves or a message is malformed. Each message is first
// shown to admit, which may take control, or refuse it.
func (s *seat) run(client io.ReadWriter, hangUp func(), admit func(rfb.Message) bool) {
	crash.Go(func() {
		_, _ = io.Copy(client, s.server)
		hangUp()
	})
	for messages := bufio.NewReader(client); ; {
		m, err := rfb.ReadMessage(messages)
		if err != nil || admit(m) && s.forward(m) != nil {
			return
		}
	}
}

func (s *seat) leave() {
	s.mu.Lock()
	s.left = true
	s.mu.Unlock()
	s.release()
	_ = s.server.Close()
}
