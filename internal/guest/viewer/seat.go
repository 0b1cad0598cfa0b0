package viewer

import (
	"bufio"
	"io"
	"net"
	"sync"
	"time"

	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/guest/viewer/rfb"
)

// seat is one person's connection to a screen's VNC server. Their input passes only while it has control.
type seat struct {
	screen *screen.Screen
	server net.Conn

	mu       sync.Mutex
	handBack func() // nil unless in control
	held     rfb.Held
	left     bool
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
	}
}

func (s *seat) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.handBack != nil {
		_ = s.write(s.held.Release())
		s.handBack()
		s.handBack = nil
	}
}

func (s *seat) inControl() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.handBack != nil
}

func (s *seat) write(messages []byte) error {
	_ = s.server.SetWriteDeadline(time.Now().Add(10 * time.Second))
	_, err := s.server.Write(messages)
	return err
}

func (s *seat) forward(m rfb.Message) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if m.Kind == rfb.Resize || m.Kind != rfb.Viewing && s.handBack == nil {
		return nil
	}
	s.held.Note(m)
	return s.write(m.Bytes)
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
