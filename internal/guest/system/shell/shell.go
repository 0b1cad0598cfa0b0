//go:build linux

// Package shell runs an agent's command and words the reply.
package shell

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/system/proc"
)

// maxArgument is the kernel's limit on one argument, with its closing NUL.
const maxArgument = 128 << 10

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
	var stdout, stderr stream
	began := time.Now()
	p, err := job.start(&stdout, &stderr)
	if err != nil {
		return api.Reply{}, job.explain(err)
	}
	var expired <-chan time.Time
	if job.Timeout > 0 {
		expired = time.After(job.Timeout)
	}
	var status string
	select {
	case <-p.Done():
		status = fmt.Sprintf("exit code: %d\n", p.ExitCode())
	case <-expired:
		p.Kill()
		status = fmt.Sprintf("timed out after %s s\n"+
			"The command was killed. For long work, raise timeout or detach it: setsid -f COMMAND >log 2>&1\n", seconds(job.Timeout))
	case <-ctx.Done():
		p.Kill()
		return api.Reply{}, ctx.Err()
	}
	duration := "duration: " + seconds(time.Since(began)) + " s\n"
	return api.TextReply(status + duration + sections(stdout.close(), stderr.close())), nil
}

func (job Job) start(stdout, stderr *stream) (*proc.Process, error) {
	cmd := exec.Command("bash", "-lc", job.Command)
	if len(job.Command) >= maxArgument {
		script, err := memoryFile(job.Command)
		if err != nil {
			return nil, err
		}
		defer func() { _ = script.Close() }()
		cmd.Args[2], cmd.ExtraFiles = `eval "$(</dev/fd/3)" 3<&-`, []*os.File{script}
	}
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = job.Dir, job.Env, stdout, stderr
	// Of two values the later wins. PWD keeps the name of a folder that was reached through a link.
	cmd.Env = append([]string{"LANG=C.UTF-8"}, cmd.Environ()...)
	if job.Dir != "" {
		cmd.Env = append(cmd.Env, "PWD="+job.Dir)
	}
	return job.Group.Start(cmd, proc.Expendable)
}

func memoryFile(text string) (*os.File, error) {
	fd, err := unix.MemfdCreate("command", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "command")
	if _, err := file.WriteString(text); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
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
			return fmt.Errorf("cannot enter the working folder %s: %w; choose another with set_cwd", job.Dir, cause)
		}
	}
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.ENOMEM) {
		return fmt.Errorf("the computer is out of processes or memory (%w); try again, or call end_session to stop this session's jobs", err)
	}
	return fmt.Errorf("cannot start bash: %w; try again, and see `computer-mcp logs` if it repeats", err)
}
