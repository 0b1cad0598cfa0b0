//go:build linux

package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"computer-mcp/internal/wait"
)

// lastGrace is for a hang-up to work, and for a held leader to clean up, once the others have had their time.
const lastGrace = 500 * time.Millisecond

// Signal sends a signal to everything in the session.
func (p *Process) Signal(signal unix.Signal) { signalEach(p.members(), signal) }

func signalEach(pids []int, signal unix.Signal) {
	var forbidden []string
	for _, pid := range pids {
		if name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid)); string(name) == "sudo\n" && signal != unix.SIGCONT {
			continue // it would pass the signal on to a command that gets it anyway
		}
		if errors.Is(unix.Kill(pid, signal), unix.EPERM) {
			forbidden = append(forbidden, strconv.Itoa(pid))
		}
	}
	if len(forbidden) > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), killLimit)
		defer cancel()
		sudoKill(ctx, signal, forbidden)
	}
}

// Terminate sends SIGTERM to the whole session, gives it up to grace to end, hangs up on what is left, and then calls Kill.
//
// With leaderLast, the leader is held still until the others have gone. Its end would cut off their output and, on a
// terminal, hang up on them.
func (p *Process) Terminate(grace time.Duration, leaderLast bool) {
	deadline := time.Now().Add(grace)
	leaderLast = leaderLast && !p.reaped.Load() && unix.Kill(p.pid, unix.SIGSTOP) == nil
	first := func() []int {
		return slices.DeleteFunc(p.members(), func(pid int) bool { return leaderLast && pid == p.pid || !running(pid) })
	}
	ask := func(pids []int) {
		signalEach(pids, unix.SIGTERM)
		signalEach(pids, unix.SIGCONT)
	}
	if leaderLast { // or it could start one more
		wait.Until(context.Background(), lastGrace, func() bool { return stateIn(fmt.Sprintf("/proc/%d/stat", p.pid)) == 'T' || p.reaped.Load() })
	}
	ask(first())
	wait.Until(context.Background(), grace, func() bool { return len(first()) == 0 })
	signalEach(first(), unix.SIGHUP) // an interactive shell ignores SIGTERM
	if leaderLast && !p.reaped.Load() {
		ask([]int{p.pid})
	}
	wait.Until(context.Background(), max(lastGrace, time.Until(deadline)), func() bool { return !p.Lingers() })
	p.Kill()
}
