package tunnel

import (
	"context"
	"errors"
	"io"
	"net"
	"strconv"
	"time"

	"github.com/sourcegraph/conc"
)

// Join passes bytes both ways until both have ended, and closes the connections. One that breaks resets the other,
// so that a download that was cut short does not pass for whole. A Unix socket has no reset, and only closes.
func Join(a, b net.Conn) {
	pass := func(to, from net.Conn) {
		half, ok := to.(interface{ CloseWrite() error })
		if err := copyAll(to, from); err != nil || !ok {
			reset(to)
			reset(from)
			return
		}
		_ = half.CloseWrite()
	}
	var other conc.WaitGroup
	other.Go(func() { pass(a, b) })
	pass(b, a)
	other.Wait()
	_, _ = a.Close(), b.Close()
}

// chunk is the most that goes into one of the stream's frames.
const chunk = 500 << 10

// copyAll hides ReadFrom and WriteTo. Between sockets they would hold a large pipe for each idle connection, and the
// kernel would then give all the user's programs only tiny ones.
func copyAll(to io.Writer, from io.Reader) error {
	to, from = struct{ io.Writer }{to}, struct{ io.Reader }{from}
	// Only a connection that has carried much gets the large buffer that a download needs.
	_, err := io.CopyN(to, from, chunk)
	if err == nil {
		_, err = io.CopyBuffer(to, from, make([]byte, chunk))
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func reset(conn net.Conn) {
	switch c := conn.(type) {
	case *net.TCPConn:
		_ = c.SetLinger(0)
	case interface{ Reset() error }:
		_ = c.Reset()
	}
	_ = conn.Close()
}

// JoinTo is what a Handler returns to connect the other end with conn, until ctx ends.
func JoinTo(ctx context.Context, conn net.Conn) func(net.Conn) {
	return func(other net.Conn) {
		defer context.AfterFunc(ctx, func() { reset(conn); reset(other) })()
		Join(conn, other)
	}
}

// Accept has each connection to a listener served in a goroutine of its own, until the listener is closed.
func Accept(l net.Listener, spawn func(func()), serve func(net.Conn)) {
	for {
		conn, err := l.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // out of files, which passes
			time.Sleep(100 * time.Millisecond)
			continue
		}
		spawn(func() { serve(conn) })
	}
}

// Forward joins each connection to a listener with one that dial gives for it, until the listener is closed.
func Forward(l net.Listener, spawn func(func()), dial func(near net.Conn) (net.Conn, error)) {
	Accept(l, spawn, func(near net.Conn) {
		if far, err := dial(near); err != nil {
			reset(near)
		} else {
			Join(near, far)
		}
	})
}

// Go is the spawn of a program that a panic may end.
func Go(work func()) { go work() }

// DialLocal connects to a port of this machine's loopback. Some servers listen on only one of its two addresses.
func DialLocal(ctx context.Context, port int) (net.Conn, error) {
	dialer := net.Dialer{Timeout: 5 * time.Second}
	conn, err := dialer.DialContext(ctx, "tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return dialer.DialContext(ctx, "tcp", "[::1]:"+strconv.Itoa(port))
	}
	return conn, nil
}
