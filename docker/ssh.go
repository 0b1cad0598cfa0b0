package docker

import (
	"context"
	"net"

	"github.com/docker/cli/cli/connhelper"
)

// sshConn leaves failures to Read, whose error holds what ssh printed. A write to an ssh that has
// already given up knows only of a broken pipe, and would race that error to the caller.
type sshConn struct{ net.Conn }

func (c sshConn) Write(p []byte) (int, error) {
	_, _ = c.Conn.Write(p)
	return len(p), nil
}

func dialSSH(helper *connhelper.ConnectionHelper) func(context.Context, string, string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := helper.Dialer(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return sshConn{conn}, nil
	}
}
