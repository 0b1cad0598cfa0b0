//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"computer-mcp/internal/api"
)

// dial waits for the daemon, which in a container that has just started is not listening yet.
func dial(ctx context.Context) (net.Conn, error) {
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		conn, err := new(net.Dialer).DialContext(ctx, "unix", api.SocketPath)
		if err == nil {
			return conn, nil
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("the daemon does not answer: %w", err)
		}
	}
}

func relay() error {
	conn, err := dial(context.Background())
	if err != nil {
		return err
	}
	return joinStdio(conn)
}

func forward(args []string) error {
	port, _ := strconv.Atoi(strings.Join(args, " "))
	if port < api.ViewerPort || port > api.ViewerPort+api.MaxScreens {
		return fmt.Errorf("usage: computerd forward PORT, from %d to %d", api.ViewerPort, api.ViewerPort+api.MaxScreens)
	}
	conn, err := net.Dial("tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return err
	}
	return joinStdio(conn)
}

func joinStdio(conn net.Conn) error {
	socket, err := conn.(interface{ File() (*os.File, error) }).File()
	if err != nil {
		return err
	}
	_ = conn.Close()
	// Plain blocking calls save a hop through the poller for each message.
	if err := unix.SetNonblock(int(socket.Fd()), false); err != nil {
		return err
	}
	_ = unix.SetsockoptInt(int(socket.Fd()), unix.SOL_SOCKET, unix.SO_SNDBUF, pipeSize)
	ended := make(chan error)
	go func() { ended <- pump(socket, os.Stdin) }()
	go func() { ended <- pump(os.Stdout, socket) }()
	return <-ended
}

const pipeSize = 1 << 20

// pump moves bytes without copying them where the engine gave us a pipe, which it enlarges.
func pump(to, from *os.File) error {
	in, out := from.Fd(), to.Fd()
	_, _ = unix.FcntlInt(in, unix.F_SETPIPE_SZ, pipeSize)
	_, _ = unix.FcntlInt(out, unix.F_SETPIPE_SZ, pipeSize)
	// Only from a pipe: a splice into one holds the pipe's lock, and so its reader, while it waits for the socket.
	for from == os.Stdin {
		n, err := unix.Splice(int(in), nil, int(out), nil, pipeSize, unix.SPLICE_F_MOVE)
		if errors.Is(err, unix.EINVAL) || errors.Is(err, unix.EAGAIN) {
			break
		}
		if n <= 0 && !errors.Is(err, unix.EINTR) {
			return err
		}
	}
	// The wrappers hide ReadFrom and WriteTo, which would use a small buffer of their own.
	_, err := io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, make([]byte, pipeSize))
	return err
}
