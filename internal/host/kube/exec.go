package kube

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"strconv"
	"strings"
	"sync"

	failure "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/streaming/pkg/httpstream"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/backend"
)

const maxComplaint = 2048

func (d *driver) Dial(ctx context.Context, _ backend.Instance) (net.Conn, error) {
	return d.runDaemon(ctx, "relay")
}

func (d *driver) Forward(ctx context.Context, _ backend.Instance, port int) (net.Conn, error) {
	return d.runDaemon(ctx, "forward", strconv.Itoa(port))
}

func (d *driver) runDaemon(ctx context.Context, args ...string) (net.Conn, error) {
	p, err := d.place()
	if err != nil {
		return nil, err
	}
	return p.exec(ctx, p.name, append([]string{api.DaemonPath}, args...)...)
}

func (c *client) exec(ctx context.Context, pod string, command ...string) (net.Conn, error) {
	return do(ctx, c, "connecting to the computer", func(ctx context.Context, l *login) (net.Conn, error) {
		request := l.request("POST", pods).Name(pod).SubResource("exec").Param("container", containerName)
		for _, stream := range []string{"stdin", "stdout", "stderr"} {
			request.Param(stream, "true")
		}
		for _, word := range command {
			request.Param("command", word)
		}
		webSocket, err := remotecommand.NewWebSocketExecutor(l.config, "GET", request.URL().String())
		if err != nil {
			return nil, err
		}
		spdy, err := remotecommand.NewSPDYExecutor(l.config, "POST", request.URL())
		if err != nil {
			return nil, err
		}
		return openEither(ctx, webSocket, spdy)
	})
}

// openEither falls back as kubectl does. Only the first way's refusal comes with its cause in a form that can be told apart.
func openEither(ctx context.Context, webSocket, spdy remotecommand.Executor) (net.Conn, error) {
	conn, err := open(ctx, webSocket)
	refusal, refused := errors.AsType[*httpstream.UpgradeFailureError](err)
	if !refused && !httpstream.IsHTTPSProxyError(err) {
		return conn, err
	}
	if conn, err = open(ctx, spdy); err != nil && refused && (failure.IsForbidden(refusal.Cause) || failure.IsUnauthorized(refusal.Cause)) {
		return nil, refusal.Cause
	}
	return conn, err
}

// execConn is our end of a command's input and output. What the command wrote to stderr becomes the error at its end.
type execConn struct {
	net.Conn
	cancel context.CancelFunc

	mu        sync.Mutex
	complaint []byte
}

// input tells when it is first read, which is when the streams are up.
type input struct {
	io.Reader
	started func()
}

func (i input) Read(p []byte) (int, error) {
	i.started()
	return i.Reader.Read(p)
}

type complaints struct{ conn *execConn }

func (c complaints) Write(p []byte) (int, error) {
	c.conn.mu.Lock()
	defer c.conn.mu.Unlock()
	c.conn.complaint = append(c.conn.complaint, p[:min(len(p), maxComplaint-len(c.conn.complaint))]...)
	return len(p), nil
}

// open returns once the command's streams are up, so that a refusal is the dial's error. The context bounds only that.
func open(ctx context.Context, executor remotecommand.Executor) (net.Conn, error) {
	near, far := net.Pipe()
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	conn := &execConn{Conn: near, cancel: cancel}
	up, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		defer cancel()
		ended <- executor.StreamWithContext(life, remotecommand.StreamOptions{
			Stdin: input{far, sync.OnceFunc(func() { close(up) })}, Stdout: far, Stderr: complaints{conn},
		})
		_ = far.Close()
	}()
	select {
	case <-up:
		return conn, nil
	case err := <-ended:
		select {
		case <-up:
			return conn, nil
		default:
			return nil, cmp.Or(err, io.ErrUnexpectedEOF)
		}
	case <-ctx.Done():
		_ = conn.Close()
		return nil, ctx.Err()
	}
}

func (c *execConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if complaint := strings.TrimSpace(string(c.complaint)); complaint != "" {
		return n, errors.New(complaint)
	}
	return n, err
}

func (c *execConn) Close() error {
	c.cancel()
	return c.Conn.Close()
}
