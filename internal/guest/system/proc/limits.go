//go:build linux

package proc

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"computer-mcp/internal/guest/system/cgroup"
)

// RaiseOpenFiles gives this process and its children as many open files as the engine allows. Some engines start
// with 1,024, which a browser or a file watcher uses up.
func RaiseOpenFiles() {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) == nil {
		limit.Cur = min(limit.Max, 1<<20) // some programs try every number up to the limit
		_ = unix.Setrlimit(unix.RLIMIT_NOFILE, &limit)
	}
}

// Option changes how a child is started.
type Option int

// Expendable marks a shell command: it is the first to go when memory runs out, it yields the CPU to
// screens, and it runs out of processes before they do.
const Expendable Option = 1

// limits make a memory hog or a fork bomb hit children and not the daemon.
type limits struct {
	oomScore  int
	nice      int
	processes uint64 // zero leaves the limit alone
}

var (
	cgroupPids  = sync.OnceValue(func() uint64 { return pidsMax(cgroup.Own) })
	ownOOMScore = sync.OnceValue(func() int { return readNumber("/proc/self/oom_score_adj") })
)

func limitsFor(options []Option) limits {
	pids := cgroupPids()
	if slices.Contains(options, Expendable) {
		return limits{oomScore: 800, nice: 5, processes: pids - min(pids/4, 512)}
	}
	return limits{oomScore: 200, processes: pids - min(pids/8, 256)}
}

// apply does what it can: the child may have exited already, or be a setuid program.
func (l limits) apply(pid int) {
	var limit unix.Rlimit
	if l.processes > 0 && unix.Prlimit(pid, unix.RLIMIT_NPROC, nil, &limit) == nil && l.processes < limit.Cur {
		limit.Cur = l.processes
		_ = unix.Prlimit(pid, unix.RLIMIT_NPROC, &limit, nil)
	}
	if l.oomScore > ownOOMScore() {
		if fd, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/oom_score_adj", unix.O_WRONLY|unix.O_CLOEXEC, 0); err == nil {
			_, _ = unix.Write(fd, []byte(strconv.Itoa(l.oomScore)))
			_ = unix.Close(fd)
		}
	}
	if l.nice > 0 {
		// The system call returns 20 minus the nice value.
		if own, err := unix.Getpriority(unix.PRIO_PROCESS, 0); err == nil {
			_ = unix.Setpriority(unix.PRIO_PGRP, pid, 20-own+l.nice)
		}
	}
}

// pidsMax is the tightest limit on the number of processes, or zero.
func pidsMax(tree cgroup.Tree) uint64 { return uint64(tree.Tightest("pids", "pids.max")) }

// readNumber gives zero for a file that is missing or holds none.
func readNumber(file string) int {
	text, _ := os.ReadFile(file)
	n, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return n
}
