//go:build linux

package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// Working reports whether anything in the session is running, or waiting for a processor or the disk.
func (p *Process) Working() bool { return slices.ContainsFunc(p.members(), Busy) }

// Reads reports whether something in the session is known to be blocked in reading one of the files, which are named
// as in /proc/PID/fd. It does not know of a program that polls, or of one that runs as root.
func (p *Process) Reads(files ...string) bool {
	for _, pid := range p.members() {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/syscall", pid))
		for _, thread := range threads {
			text, _ := os.ReadFile(thread)
			var call, fd int
			if _, err := fmt.Sscanf(string(text), "%d %v", &call, &fd); err != nil || call != unix.SYS_READ {
				continue
			}
			if file, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", pid, fd)); slices.Contains(files, file) {
				return true
			}
		}
	}
	return false
}

func (p *Process) members() []int {
	found, _ := members([]*Process{p})
	return found[p]
}
