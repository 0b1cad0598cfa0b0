package daemon

import (
	"context"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/reply"
	"computer-mcp/internal/guest/system/shell"
)

func runShell(ctx context.Context, c *call, in api.Shell) (_ reply.Reply, err error) {
	w := c.State
	command := shell.Command{Text: in.Command, Dir: w.place().Cwd, Env: environment(c.task)}
	if in.Background || in.Terminal {
		if command.Timeout, err = shell.JobTimeout(in.TimeoutSeconds); err != nil {
			return reply.Reply{}, err
		}
		return plain(w.shell.Start(ctx, command, in.Terminal))
	}
	if command.Timeout, err = shell.Timeout(in.TimeoutSeconds, w.config); err != nil {
		return reply.Reply{}, err
	}
	return plain(w.shell.Run(ctx, command))
}

func tendJob(ctx context.Context, c *call, in api.ShellJob) (reply.Reply, error) {
	return plain(c.State.shell.Tend(ctx, in))
}

func setCwd(_ context.Context, c *call, in api.Path) (reply.Reply, error) {
	folder, err := c.State.place().Folder(in.Path)
	if err != nil {
		return reply.Reply{}, err
	}
	c.State.cwd.Store(&folder)
	return reply.Plain(api.TextReply("working folder: " + folder)), nil
}
