//go:build linux

// Package shell runs an agent's command and words the reply.
package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/system/home"
	"computer-mcp/internal/guest/system/memory"
	"computer-mcp/internal/guest/system/proc"
)

// Job is one command.
type Job struct {
	Command, Dir string
	// Env is the whole environment; nil is this process's. A UTF-8 locale is added if it names none.
	Env []string
	// Timeout of zero is none.
	Timeout time.Duration
	// Group, if not nil, keeps hold of what the command leaves running.
	Group *proc.Group
}

// Run runs the job with `bash -lc`. Neither a non-zero exit code nor a timeout is an error.
func Run(ctx context.Context, job Job) (api.Reply, error) {
	switch {
	case ctx.Err() != nil:
		return api.Reply{}, ctx.Err()
	case strings.TrimSpace(job.Command) == "":
		return api.Reply{}, errors.New("command is empty; give a bash command to run")
	case strings.ContainsRune(job.Command, 0):
		return api.Reply{}, errors.New(`command holds a NUL character, which bash cannot take; to output one, write printf '\0'`)
	}
	began, kills := time.Now(), memory.Kills()
	var expired <-chan time.Time
	if job.Timeout > 0 {
		expired = time.After(job.Timeout)
	}
	result, err := job.attempt(ctx, expired)
	if err == nil && result.endedEarly() {
		// Nothing has run yet. Refusing would leave no shell with which to mend a profile that root owns.
		result, err = job.attempt(ctx, expired, "--noprofile")
		result.withoutProfile = true
	}
	if err != nil {
		return api.Reply{}, err
	}
	result.took, result.memoryKills = time.Since(began), memory.Kills()-kills
	if result.memoryKills > 0 {
		result.memoryLimit = memory.Limit()
	}
	return api.TextReply(result.String()), nil
}

func (job Job) attempt(ctx context.Context, expired <-chan time.Time, options ...string) (outcome, error) {
	b, err := job.start(options...)
	if err != nil {
		return outcome{}, job.explain(err)
	}
	defer b.close()
	var result outcome
	select {
	case <-b.Done():
		result.code = b.ExitCode()
	case <-expired:
		b.Kill()
		result.timedOut, result.survived = job.Timeout, b.Lingers()
	case <-ctx.Done():
		b.Kill()
		return outcome{}, ctx.Err()
	}
	result.reached, result.output = b.reachedCommand(), sections(b.stdout.close(), b.stderr.close())
	return result, nil
}

// explain looks for the cause itself, since a failed start blames bash for a bad folder.
func (job Job) explain(err error) error {
	if errors.Is(err, proc.ErrKilled) {
		return errors.New("the session has ended; call start_computer for a new one")
	}
	if job.Dir != "" {
		if cause := unix.Access(job.Dir+"/.", unix.X_OK); errors.Is(cause, fs.ErrNotExist) {
			return fmt.Errorf("the working folder %s no longer exists; choose another with set_cwd", job.Dir)
		} else if cause != nil {
			return cmp.Or(home.Locked(), fmt.Errorf("cannot enter the working folder %s: %w; choose another with set_cwd", job.Dir, cause))
		}
	}
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.ENOMEM) {
		return fmt.Errorf("the computer is out of processes or memory (%w); try again, or call end_session to stop this session's jobs", err)
	}
	return fmt.Errorf("cannot start bash: %w; try again, and see `computer-mcp logs` if it repeats", err)
}
