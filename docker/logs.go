package docker

import (
	"context"
	"io"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/pkg/stdcopy"

	"computer-mcp/internal/host/backend"
)

func (d *driver) Logs(ctx context.Context, of backend.Instance, out io.Writer, follow bool) error {
	e, err := d.engine(ctx)
	if err != nil {
		return err
	}
	stream, err := e.ContainerLogs(ctx, of.ID, container.LogsOptions{ShowStdout: true, ShowStderr: true, Follow: follow})
	if err == nil {
		defer func() { _ = stream.Close() }()
		_, err = stdcopy.StdCopy(out, out, stream)
	}
	if err != nil && ctx.Err() == nil {
		return e.failed("reading the log", err)
	}
	return nil
}
