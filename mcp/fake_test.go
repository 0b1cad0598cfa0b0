package mcp

import (
	"context"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/secrets"
	"computer-mcp/internal/settings"
)

type object = map[string]any

// fake is a computer and its daemon, in memory. Tests adjust it and then connect.
type fake struct {
	daemon   *api.Server
	start    func(context.Context, func(string)) ([]string, error)
	settings map[string]string
	client   string
	protocol string
	secrets  secrets.Store

	stopped atomic.Bool
	touched atomic.Int32
	streams chan net.Conn // the daemon's ends, not yet accepted
	closed  chan struct{}
	current atomic.Pointer[net.Conn]

	sessions   chan api.StartSession
	heartbeats chan api.Owner
	goodbyes   chan api.Owner
	opened     chan string
	progress   chan string
}

func newFake() *fake {
	f := &fake{
		daemon:   api.NewServer("0.0.1"),
		start:    func(context.Context, func(string)) ([]string, error) { return nil, nil },
		client:   "test",
		streams:  make(chan net.Conn, 10),
		closed:   make(chan struct{}),
		opened:   make(chan string, 100),
		progress: make(chan string, 1000),
	}
	f.sessions = record(f, api.OpStartSession, api.Started{Session: "s1", ViewerKey: "k"})
	f.heartbeats = record(f, api.OpHeartbeat, api.None{})
	f.goodbyes = record(f, api.OpGoodbye, api.None{})
	record(f, api.OpStatus, api.Status{ViewerKey: "k", Home: "h"})
	return f
}

// record gives an operation a fixed answer, and returns its requests.
func record[In, Out any](f *fake, op api.Op[In, Out], answer Out) chan In {
	requests := make(chan In, 1000)
	api.Handle(f.daemon, op, func(_ context.Context, r *api.Request[In]) (Out, error) {
		requests <- r.Body
		return answer, nil
	})
	return requests
}

func (f *fake) Start(ctx context.Context, progress func(string)) ([]string, error) {
	f.touched.Add(1)
	return f.start(ctx, progress)
}

func (f *fake) Dial(context.Context) (net.Conn, error) {
	f.touched.Add(1)
	if f.stopped.Load() {
		return nil, fmt.Errorf("dial: %w", api.ErrNotRunning)
	}
	host, guest := net.Pipe()
	f.current.Store(&guest)
	f.streams <- guest
	return host, nil
}

func (f *fake) ViewerAddress(context.Context) (string, error) {
	f.touched.Add(1)
	return "127.0.0.1:20900", nil
}

func (f *fake) Accept() (net.Conn, error) {
	select {
	case stream := <-f.streams:
		return stream, nil
	case <-f.closed:
		return nil, net.ErrClosed
	}
}

func (f *fake) Close() error   { return nil }
func (f *fake) Addr() net.Addr { return &net.UnixAddr{} }

// agent is the official SDK's client, connected to a server.
type agent struct {
	*sdk.ClientSession
	t      *testing.T
	signal context.CancelFunc
	served func() error // waits for the server to return
}

func (f *fake) connect(t *testing.T) *agent {
	s := newServer(f, settings.New(func(name string) string { return f.settings[name] }))
	s.viewer.open = func(link string) error {
		f.opened <- link
		return nil
	}
	s.secrets = func() (secrets.Store, error) { return f.secrets, nil }
	inR, inW := io.Pipe()
	outR, outW := io.Pipe()
	ctx, signal := context.WithCancel(context.Background())
	served := sync.OnceValue(func() error {
		defer func() { _, _ = inR.Close(), outW.Close() }()
		return s.serve(ctx, inR, outW)
	})
	go func() { _ = served() }()
	go func() { _ = f.daemon.Serve(f) }()
	t.Cleanup(func() {
		signal()
		_ = served()
		close(f.closed)
	})

	client := sdk.NewClient(&sdk.Implementation{Name: f.client, Version: "1"}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, n *sdk.ProgressNotificationClientRequest) { f.progress <- n.Params.Message },
	})
	session, err := client.Connect(t.Context(), &sdk.IOTransport{Reader: outR, Writer: inW}, &sdk.ClientSessionOptions{ProtocolVersion: f.protocol})
	if err != nil {
		t.Fatal(err)
	}
	return &agent{ClientSession: session, t: t, signal: signal, served: served}
}

// call returns a tool's text, after "ERROR " if it is a tool error. It fills in a session and a progress token.
func (a *agent) call(tool string, arguments object) string {
	a.t.Helper()
	if _, given := arguments["session"]; !given && tool != "start_computer" {
		arguments["session"] = "s1"
	}
	result, err := a.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments, Meta: sdk.Meta{"progressToken": "p"}})
	if err != nil {
		a.t.Fatal(err)
	}
	var blocks []string
	for _, block := range result.Content {
		switch block := block.(type) {
		case *sdk.TextContent:
			blocks = append(blocks, block.Text)
		case *sdk.ImageContent:
			blocks = append(blocks, fmt.Sprintf("<%s %s>", block.MIMEType, block.Data))
		}
	}
	if result.IsError {
		return "ERROR " + strings.Join(blocks, "|")
	}
	return strings.Join(blocks, "|")
}

func (a *agent) startComputer() string {
	a.t.Helper()
	return a.call("start_computer", object{"title": "Task"})
}

func contains(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("want %q in %.500q", part, got)
		}
	}
}

// hang makes an operation wait for its cancellation, and returns how long each call lasted.
func hang[In any](f *fake, op api.Op[In, api.Reply]) chan time.Duration {
	lasted := make(chan time.Duration, 10)
	api.Handle(f.daemon, op, func(ctx context.Context, _ *api.Request[In]) (api.Reply, error) {
		began := time.Now()
		<-ctx.Done()
		lasted <- time.Since(began)
		return api.Reply{}, ctx.Err()
	})
	return lasted
}
