//go:build linux

package proc

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// killLimit bounds the wait for a process that is stuck in the kernel or out of sudo's reach.
const killLimit = 5 * time.Second

func killSessions(processes []*Process) {
	ctx, cancel := context.WithTimeout(context.Background(), killLimit)
	defer cancel()
	for _, p := range processes {
		if !p.reaped.Load() {
			_ = unix.Kill(-p.pid, unix.SIGKILL)
		}
	}
	for pause := time.Millisecond; ctx.Err() == nil && killRound(ctx, processes); pause = min(2*pause, 100*time.Millisecond) {
		time.Sleep(pause)
	}
	for _, p := range processes {
		select {
		case <-p.done:
		case <-ctx.Done():
		}
	}
}

// killRound reports whether anything was still alive. It signals whole process groups, because a
// process cannot fork its way out of that.
func killRound(ctx context.Context, processes []*Process) (alive bool) {
	found, err := members(processes)
	if err != nil {
		return true
	}
	signalled := map[int]bool{}
	var forbidden []string
	for _, pids := range found {
		for _, pid := range pids {
			group, err := unix.Getpgid(pid)
			if err != nil || group <= 1 {
				continue
			}
			if !signalled[group] {
				signalled[group] = true
				_ = unix.Kill(-group, unix.SIGKILL)
			}
			if running(pid) {
				alive = true
				if errors.Is(unix.Kill(pid, 0), unix.EPERM) {
					forbidden = append(forbidden, strconv.Itoa(-group))
				}
			}
		}
	}
	if len(forbidden) > 0 {
		sudoKill(ctx, unix.SIGKILL, forbidden)
	}
	return alive
}

// sudoKill uses the shell's own kill, which is there even when procps is not.
func sudoKill(ctx context.Context, signal unix.Signal, targets []string) {
	args := append([]string{"-n", "sh", "-c", `kill -s "$0" -- "$@"`, strconv.Itoa(int(signal))}, targets...)
	_ = exec.CommandContext(ctx, "sudo", args...).Run() // callers look at what is still running
}

// running is false for a process that is gone or a zombie.
func running(pid int) bool {
	state := stateIn("/proc/" + strconv.Itoa(pid) + "/stat")
	return state != 0 && state != 'Z' && state != 'X'
}

// stateIn returns the state's letter in a process's or thread's stat file, or zero if that is gone.
func stateIn(path string) byte {
	stat, _ := os.ReadFile(path)
	if at := bytes.LastIndexByte(stat, ')') + 2; at < len(stat) {
		return stat[at]
	}
	return 0
}
