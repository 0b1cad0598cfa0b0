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
	ended := make(chan error)
	pump := func(to io.Writer, from io.Reader) {
		// The wrappers hide ReadFrom and WriteTo, which would use a small buffer of their own.
		_, err := io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, make([]byte, 256<<10))
		ended <- err
	}
	go pump(conn, os.Stdin)
	go pump(os.Stdout, conn)
	return <-ended
}
