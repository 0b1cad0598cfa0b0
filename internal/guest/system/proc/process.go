//go:build linux

// Package proc is the one place that spawns. Every child gets a session of its own and one waiter.
package proc

import (
	"context"
	"os/exec"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"computer-mcp/internal/guest/system/crash"
)

// Process is a child and whatever it leaves behind in its session.
type Process struct {
	pid   int
	group *Group
	done  chan struct{}
	code  int

	reaped  atomic.Bool
	emptied atomic.Bool // the session is over, so its number may be someone else's
}

// Start runs cmd in a new session. The caller must not call cmd.Wait.
//
// A Stdout or Stderr that is not a file has the child's output by the time Done is closed, and is not
// written to after that. What descendants write later is read and dropped, so they never get SIGPIPE.
func Start(cmd *exec.Cmd, options ...Option) (*Process, error) {
	return start(cmd, nil, options)
}

func start(cmd *exec.Cmd, group *Group, options []Option) (*Process, error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid = true
	if cmd.WaitDelay == 0 {
		cmd.WaitDelay = linger // for a Stdin that a descendant holds and does not read
	}
	limits := limitsFor(options)
	outputs, err := pipeOutputs(cmd)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		outputs.abandon()
		return nil, err
	}
	p := &Process{pid: cmd.Process.Pid, group: group, done: make(chan struct{})}
	limits.apply(p.pid)
	outputs.begin()
	crash.Go(func() {
		_ = cmd.Wait() // the status is all that matters
		p.reaped.Store(true)
		p.code = exitCode(cmd)
		outputs.finish()
		close(p.done)
		leftovers.watch(p)
	})
	return p, nil
}

func exitCode(cmd *exec.Cmd) int {
	if cmd.ProcessState == nil {
		return -1
	}
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return cmd.ProcessState.ExitCode()
}

// Pid is the leader's process id, which also names its process group and session.
func (p *Process) Pid() int { return p.pid }

// Done is closed when the leader has been reaped and its output delivered.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait reports whether the leader ended by itself. If ctx ends first, it calls Kill.
func (p *Process) Wait(ctx context.Context) bool {
	select {
	case <-p.done:
		return true
	case <-ctx.Done():
		p.Kill()
		return false
	}
}

// ExitCode is the leader's exit code, 128 plus the signal that ended it, or -1 before Done.
func (p *Process) ExitCode() int {
	select {
	case <-p.done:
		return p.code
	default:
		return -1
	}
}

// Kill ends every process in the session; jobs that called setsid are outside it. It returns when the
// leader is reaped, or after a few seconds if something cannot be killed.
func (p *Process) Kill() { killSessions([]*Process{p}) }

// Lingers reports whether anything in the session may still be running.
func (p *Process) Lingers() bool {
	found, err := members([]*Process{p})
	return err != nil || slices.ContainsFunc(found[p], running)
}

// Stop asks the leader to end with SIGTERM, gives it up to grace, and then calls Kill.
func (p *Process) Stop(grace time.Duration) {
	if !p.reaped.Load() && syscall.Kill(p.pid, syscall.SIGTERM) == nil {
		select {
		case <-p.done:
		case <-time.After(grace):
		}
	}
	p.Kill()
}
