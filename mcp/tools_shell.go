package mcp

import (
	"context"
	"errors"
	"time"

	"computer-mcp/internal/api"
)

type shellInput struct {
	inSession
	Command string  `arg:"command,required"`
	Timeout float64 `arg:"timeout" help:"Seconds until the command is killed. Default 120 and at most 600, unless the user changed these."`
}

var shell = tool[shellInput]{
	name:  "shell",
	title: "Run a command",
	description: "Runs a bash command inside the computer (Debian, passwordless sudo), in the session's working folder, " +
		"with no input and no terminal. Returns the exit code, stdout and stderr; past 30,000 bytes the middle is dropped. " +
		"Each call is a new shell: cd and variables do not carry over. Start a server with `cmd >log 2>&1 &`; " +
		"put setsid before it to outlast the session. DISPLAY is set once the session has a screen.",
	effects: effects{destructive: true, openWorld: true},
	limit:   shellLimit,
	run: func(ctx context.Context, s *server, in shellInput) (api.Reply, error) {
		if in.Timeout < 0 {
			return api.Reply{}, errors.New("timeout must be a positive number of seconds; leave it out for the default")
		}
		return api.Call(ctx, s.daemon, api.OpShell, in.Session, api.Shell{Command: in.Command, TimeoutSeconds: in.Timeout})
	},
}

// shellLimit leaves the daemon time to kill the command and send its output so far.
func shellLimit(s *server, in shellInput) time.Duration {
	const slack = 15 * time.Second
	config, err := s.settings.Session()
	if err != nil {
		return callLimit
	}
	timeout := config.ShellTimeout
	if in.Timeout > 0 {
		timeout = time.Duration(in.Timeout * float64(time.Second))
	}
	return min(timeout, config.ShellTimeoutMax) + slack
}

type cwdInput struct {
	inSession
	Path string `arg:"path,required" help:"A folder that exists."`
}

var setCwd = tool[cwdInput]{
	name:  "set_cwd",
	title: "Set the working folder",
	description: "Sets the session's working folder, where shell runs and relative paths start in every tool. " +
		"At first it is ~, which is /home/computer.",
	run: func(ctx context.Context, s *server, in cwdInput) (api.Reply, error) {
		return api.Call(ctx, s.daemon, api.OpSetCwd, in.Session, api.Path{Path: in.Path})
	},
}
