package mcp

import (
	"context"
	"errors"
	"time"

	"computer-mcp/internal/api"
)

// shellSlack is the time that the daemon may take to kill a command and send its output so far.
const shellSlack = 15 * time.Second

type shellInput struct {
	inSession
	Command    string  `arg:"command,required"`
	Timeout    float64 `arg:"timeout" help:"Seconds until it is killed. Default 120, at most 600; a job has none."`
	Background bool    `arg:"background" alias:"run_in_background" help:"Run it as a job, for a server or work that may take over a minute. Replies at once with the id for shell_job."`
	Terminal   bool    `arg:"terminal" help:"A job on a terminal, for programs that ask or draw."`
}

var shell = tool[shellInput]{
	name:  "shell",
	title: "Run a command",
	description: `Runs a bash command inside the computer (Debian, passwordless sudo; pip install and npm install -g need none), in the session's working folder, with no input and no terminal. Returns the exit code, stdout and stderr; past 30,000 bytes the middle is left in a file. Each call is a new shell: cd and variables do not carry over. What it starts ends with the session, unless run with setsid. DISPLAY is set once the session has a screen.
To repeat screen work over many rows or pages in one call, loop over the command computer TOOL 'JSON' (read, act, open_path; see computer help).`,
	effects: effects{destructive: true, openWorld: true},
	limit:   shellLimit,
	run: func(ctx context.Context, s *server, in shellInput) (api.Reply, error) {
		if in.Timeout < 0 {
			return api.Reply{}, errors.New("timeout must be a positive number of seconds; leave it out for the default")
		}
		if in.isJob() {
			// An older daemon would run it to its end, with no terminal.
			if err := s.daemon.Require(ctx, string(api.OpShellJob)); err != nil {
				return api.Reply{}, err
			}
		}
		request := api.Shell{Command: in.Command, TimeoutSeconds: in.Timeout, Background: in.Background, Terminal: in.Terminal}
		return api.Call(ctx, s.daemon, api.OpShell, in.Session, request)
	},
}

func (in shellInput) isJob() bool { return in.Background || in.Terminal }

func shellLimit(s *server, in shellInput) time.Duration {
	config, err := s.settings.Session()
	if err != nil || in.isJob() {
		return callLimit
	}
	timeout := config.ShellTimeout
	if in.Timeout > 0 {
		timeout = time.Duration(in.Timeout * float64(time.Second))
	}
	return min(timeout, config.ShellTimeoutMax) + shellSlack
}

type jobInput struct {
	inSession
	Job         string   `arg:"job" help:"Its id. Omit it to list the jobs."`
	Input       string   `arg:"input" help:"Typed as is: \\n is Enter, \\u0003 Ctrl+C, \\u0004 Ctrl+D, \\u001b[A up."`
	WaitFor     string   `arg:"wait_for" help:"Exact text."`
	WaitSeconds *float64 `arg:"wait_seconds" help:"Default 10."`
	Stop        bool     `arg:"stop"`
}

var shellJob = tool[jobInput]{
	name:  "shell_job",
	title: "Follow, answer or stop a job",
	description: "Sends input to a job, then waits until it ends, prints wait_for or, without that, prints and pauses. " +
		"Returns running or the exit code, then the new output or the terminal's screen.",
	effects: effects{destructive: true, openWorld: true},
	limit:   func(_ *server, in jobInput) time.Duration { return in.wait() + callLimit },
	run: func(ctx context.Context, s *server, in jobInput) (api.Reply, error) {
		if in.WaitSeconds != nil && *in.WaitSeconds < 0 {
			return api.Reply{}, errors.New("wait_seconds must be 0 or more; leave it out for 10")
		}
		request := api.ShellJob{Job: in.Job, Input: in.Input, WaitFor: in.WaitFor, Wait: in.wait(), Stop: in.Stop}
		return api.Call(ctx, s.daemon, api.OpShellJob, in.Session, request)
	},
}

func (in jobInput) wait() time.Duration {
	const usual, longest = 10 * time.Second, 10 * time.Minute
	if in.WaitSeconds == nil {
		return usual
	}
	return time.Duration(min(max(*in.WaitSeconds, 0), longest.Seconds()) * float64(time.Second))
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
