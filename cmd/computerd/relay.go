//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/system/handover"
)

func dial(ctx context.Context) (net.Conn, error) { return dialSocket(ctx, api.SocketPath) }

// dialSocket waits for the daemon, which in a container that has just started is not listening yet.
func dialSocket(ctx context.Context, path string) (net.Conn, error) {
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		conn, err := new(net.Dialer).DialContext(ctx, "unix", path)
		if err == nil {
			return conn, nil
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("the daemon does not answer: %w", err)
		}
	}
}

func relay() error {
	conn, err := dialSocket(context.Background(), api.RelayPath)
	if err != nil {
		return err
	}
	return handover.Give(conn.(*net.UnixConn), os.Stdin, os.Stdout)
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
	ended := make(chan error)
	pump := func(to io.Writer, from io.Reader) {
		// The wrappers prevent a splice, which would hold the lock of the engine's pipe while it waits for the socket.
		_, err := io.Copy(struct{ io.Writer }{to}, struct{ io.Reader }{from})
		ended <- err
	}
	go pump(conn, os.Stdin)
	go pump(os.Stdout, conn)
	return <-ended
}
