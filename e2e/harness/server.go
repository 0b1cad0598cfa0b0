package harness

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Args is a tool's arguments, or one action of a batch.
type Args = map[string]any

// Server is a running computer-mcp process with the official SDK's client attached. Tests may share one.
type Server struct {
	Client  *mcp.ClientSession
	Process *os.Process
}

// NewServer starts a server for the computer. Each setting reads like "SCREEN_SIZE=800x600".
func (c *Computer) NewServer(t T, settings ...string) *Server {
	t.Helper()
	return c.NewServerFor(t, "harness", settings...)
}

// NewServerFor is NewServer with a client that gives this name.
func (c *Computer) NewServerFor(t T, clientName string, settings ...string) *Server {
	t.Helper()
	return Connect(t, c.Command(settings), clientName)
}

// Connect starts a command that serves MCP.
func Connect(t T, cmd *exec.Cmd, clientName string) *Server {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: clientName, Version: "1"}, nil)
	session, err := client.Connect(context.Background(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatalf("connecting to the server: %v", err)
	}
	t.Cleanup(func() { _ = session.Close() }) // the test may have killed it
	return &Server{Client: session, Process: cmd.Process}
}

// Try calls a tool and returns any protocol error. Unlike the methods that fail a test, it suits any goroutine.
func (s *Server) Try(ctx context.Context, tool string, args Args) (Reply, error) {
	result, err := s.Client.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return Reply{}, err
	}
	return newReply(result)
}

// Call calls a tool. The reply may be a tool error.
func (s *Server) Call(t T, tool string, args Args) Reply {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	reply, err := s.Try(ctx, tool, args)
	if err != nil {
		t.Fatalf("%s: %v", tool, err)
	}
	reply.t = t
	return reply
}

var startReply = regexp.MustCompile(`^session: ([0-9a-f]{32})\nviewer: (\S+)\n`)

// NewSession starts a session, waiting out a build of the image, and ends it when t ends.
func (s *Server) NewSession(t T) *Session {
	t.Helper()
	for range 40 {
		reply := s.Call(t, "start_computer", Args{"title": "Test"}).OK()
		if match := startReply.FindStringSubmatch(reply.Text()); match != nil {
			session := s.Attach(t, match[1])
			session.Viewer = match[2]
			t.Cleanup(session.end)
			return session
		}
		t.Logf("%s", reply.Contains("start_computer again").Text())
	}
	t.Fatalf("the computer did not start")
	return nil
}

// Attach uses a session by its id, whoever started it.
func (s *Server) Attach(t T, id string) *Session { return &Session{ID: id, server: s, t: t} }
