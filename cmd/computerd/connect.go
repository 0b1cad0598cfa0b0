//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/network/proxy"
)

// connect is for programs that know of no proxy but can talk through a command.
func connect(args []string) error {
	if len(args) != 2 {
		return errors.New("usage: computerd connect HOST PORT")
	}
	address := cmp.Or(strings.TrimPrefix(os.Getenv("https_proxy"), "http://"), fmt.Sprint("127.0.0.1:", api.ProxyPort))
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return fmt.Errorf("the computer's proxy does not answer: %w", err)
	}
	if err := proxy.Connect(context.Background(), conn, net.JoinHostPort(args[0], args[1]), nil); err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(conn, os.Stdin)
		_ = conn.(*net.TCPConn).CloseWrite()
	}()
	_, err = io.Copy(os.Stdout, conn)
	return err
}
