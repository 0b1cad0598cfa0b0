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

// pump moves bytes without copying them where the kernel can. They go through a pipe of our own, since a splice
// into the engine's holds that pipe's lock, and so its reader, while it waits for the socket.
func pump(to, from *os.File) error {
	var own [2]int
	if err := unix.Pipe2(own[:], unix.O_CLOEXEC); err != nil {
		return err
	}
	in, out := int(from.Fd()), int(to.Fd())
	for _, fd := range []int{in, out, own[1]} {
		_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETPIPE_SZ, pipeSize)
	}
	var held int64
	for {
		source, sink, most := in, own[1], int64(pipeSize)
		if held > 0 {
			source, sink, most = own[0], out, held
		}
		n, err := unix.Splice(source, nil, sink, nil, int(most), unix.SPLICE_F_MOVE)
		switch {
		case errors.Is(err, unix.EINTR):
		case errors.Is(err, unix.EINVAL), errors.Is(err, unix.EAGAIN):
			rest := io.MultiReader(io.LimitReader(os.NewFile(uintptr(own[0]), "pipe"), held), from)
			// The wrappers hide ReadFrom and WriteTo, which would use a small buffer of their own.
			_, err := io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{rest}, make([]byte, pipeSize))
			return err
		case n <= 0:
			return err
		case held > 0:
			held -= n
		default:
			held = n
		}
	}
}
