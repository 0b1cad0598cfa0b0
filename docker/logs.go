package docker

import (
	"context"
	"fmt"
	"io"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/pkg/stdcopy"
)

// Logs copies the computer's log, running or not. With follow, it goes on until the computer stops or ctx ends.
func (c *Computer) Logs(ctx context.Context, out io.Writer, follow bool) error {
	e, name, b, err := c.look(ctx)
	if err != nil {
		return err
	}
	if b == nil {
		return fmt.Errorf("there is no computer named %s, and so no log; an agent's start_computer makes it", name)
	}
	stream, err := e.ContainerLogs(ctx, b.ID, container.LogsOptions{ShowStdout: true, ShowStderr: true, Follow: follow})
	if err == nil {
		defer func() { _ = stream.Close() }()
		_, err = stdcopy.StdCopy(out, out, stream)
	}
	if err != nil && ctx.Err() == nil {
		return e.failed("reading the log", err)
	}
	return nil
}
