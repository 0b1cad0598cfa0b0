package docker

import (
	"context"
	"net"

	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/container"

	"computer-mcp/internal/api"
)

// Dial opens a stream to the daemon of the running computer. It starts nothing, and ctx bounds only the
// dial. If the container is missing or stopped, the error wraps api.ErrNotRunning.
func (c *Computer) Dial(ctx context.Context) (net.Conn, error) {
	e, b, err := c.running(ctx)
	if err != nil {
		return nil, err
	}
	conn, err := e.exec(ctx, b.ID, api.DaemonPath, "relay")
	if err == nil {
		return conn, nil
	}
	if ctx.Err() == nil {
		if _, _, changed := c.running(ctx); changed != nil {
			return nil, changed
		}
	}
	return nil, e.failed("connecting to the computer", err)
}

// exec runs a command as the computer's user, and returns its input and output as a connection.
func (e *engine) exec(ctx context.Context, id string, command ...string) (net.Conn, error) {
	made, err := e.ContainerExecCreate(ctx, id, container.ExecOptions{
		Cmd: command, User: api.User, WorkingDir: "/", AttachStdin: true, AttachStdout: true, AttachStderr: true,
	})
	if err != nil {
		return nil, err
	}
	type result struct {
		types.HijackedResponse
		err error
	}
	// Once the client has a socket, it waits for the engine's answer without regard to the context.
	attached := make(chan result)
	go func() {
		response, err := e.ContainerExecAttach(ctx, made.ID, container.ExecAttachOptions{})
		select {
		case attached <- result{response, err}:
		case <-ctx.Done():
			if err == nil {
				response.Close()
			}
		}
	}()
	select {
	case r := <-attached:
		if r.err != nil {
			return nil, r.err
		}
		return &execConn{Conn: r.Conn, frames: r.Reader}, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
