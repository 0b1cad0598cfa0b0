package harness

import (
	"context"
	"maps"
	"strings"
)

// Session calls tools with its id filled in, and fails the test that it belongs to.
type Session struct {
	ID     string
	Viewer string
	server *Server
	t      T
}

func (s *Session) with(args Args) Args {
	all := Args{"session": s.ID}
	maps.Copy(all, args)
	return all
}

// Try calls a tool and returns any protocol error. It suits any goroutine, and ending ctx cancels the call.
func (s *Session) Try(ctx context.Context, tool string, args Args) (Reply, error) {
	reply, err := s.server.Try(ctx, tool, s.with(args))
	reply.t = s.t
	return reply, err
}

// Call calls a tool. The reply may be a tool error.
func (s *Session) Call(tool string, args Args) Reply {
	s.t.Helper()
	return s.server.Call(s.t, tool, s.with(args))
}

// MustCall calls a tool that must succeed.
func (s *Session) MustCall(tool string, args Args) Reply {
	s.t.Helper()
	return s.Call(tool, args).OK()
}

// MustFail calls a tool that must give a tool error, with no image, that holds all the texts.
func (s *Session) MustFail(tool string, args Args, texts ...string) Reply {
	s.t.Helper()
	reply := s.Call(tool, args)
	if !reply.IsError || reply.Image != nil {
		s.t.Fatalf("%s: want an error with no image, got:\n%.2000s", tool, reply.Text())
	}
	return reply.Contains(texts...)
}

// Shell runs a command that must exit with 0, and returns its stdout without the final newlines.
func (s *Session) Shell(command string) string {
	s.t.Helper()
	reply := s.MustCall("shell", Args{"command": command})
	if !strings.HasPrefix(reply.Text(), "exit code: 0\n") {
		s.t.Fatalf("%s:\n%.2000s", command, reply.Text())
	}
	return reply.Stdout()
}

// Await runs a command until it exits with 0.
func (s *Session) Await(command string) {
	s.t.Helper()
	Eventually(s.t, command, func() bool {
		return strings.HasPrefix(s.MustCall("shell", Args{"command": command}).Text(), "exit code: 0\n")
	})
}

// Act runs a batch of actions that must succeed.
func (s *Session) Act(actions ...Args) Reply {
	s.t.Helper()
	return s.MustCall("computer_act", Args{"actions": actions})
}

// Observe takes a screenshot, changed or not.
func (s *Session) Observe() Reply {
	s.t.Helper()
	return s.MustCall("computer_observe", Args{"force": true})
}

// Open shows a fixture page, named as for Page.
func (s *Session) Open(page string) Reply {
	s.t.Helper()
	return s.MustCall("open_path", Args{"path": Page(page)})
}

func (s *Session) end() {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, _ = s.Try(ctx, "end_session", nil) // the test may have ended it
}
