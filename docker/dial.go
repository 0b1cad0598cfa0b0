package docker

import (
	"context"
	"net"
	"strconv"

	"github.com/docker/docker/api/types/container"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/backend"
)

func (d *driver) Dial(ctx context.Context, to backend.Instance) (net.Conn, error) {
	return d.runDaemon(ctx, to, "relay")
}

func (d *driver) Forward(ctx context.Context, to backend.Instance, port int) (net.Conn, error) {
	return d.runDaemon(ctx, to, "forward", strconv.Itoa(port))
}

func (d *driver) runDaemon(ctx context.Context, in backend.Instance, args ...string) (net.Conn, error) {
	e, err := d.engine(ctx)
	if err != nil {
		return nil, err
	}
	conn, err := e.exec(ctx, in.ID, append([]string{api.DaemonPath}, args...)...)
	if err != nil {
		return nil, e.failed("connecting to the computer", err)
	}
	return conn, nil
}

// exec runs a command as the computer's user, and returns its input and output as a connection.
func (e *engine) exec(ctx context.Context, id string, command ...string) (net.Conn, error) {
	made, err := e.ContainerExecCreate(ctx, id, container.ExecOptions{
		Cmd: command, User: api.User, WorkingDir: "/", AttachStdin: true, AttachStdout: true, AttachStderr: true,
	})
	if err != nil {
		return nil, err
	}
	return hijack(ctx, func() (net.Conn, error) {
		response, err := e.ContainerExecAttach(ctx, made.ID, container.ExecAttachOptions{})
		return &execConn{Conn: response.Conn, frames: response.Reader}, err
	})
}

// hijack makes a request that takes over its connection. Once the client has a socket, it waits for the engine's
// answer without regard to the context.
func hijack(ctx context.Context, request func() (net.Conn, error)) (net.Conn, error) {
	type result struct {
		conn net.Conn
		err  error
	}
	answered := make(chan result)
	go func() {
		conn, err := request()
		select {
		case answered <- result{conn, err}:
		case <-ctx.Done():
			if err == nil {
				_ = conn.Close()
			}
		}
	}()
	select {
	case r := <-answered:
		if r.err != nil {
			return nil, r.err
		}
		return r.conn, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
