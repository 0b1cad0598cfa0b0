//go:build linux

package proc

import (
	"fmt"
	"os"
	"path/filepath"
)

// HoldsTerminal reports whether a process has the master side of a pseudo-terminal open, as a terminal emulator does.
func HoldsTerminal(pid int) bool {
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); target == "/dev/ptmx" || target == "/dev/pts/ptmx" {
			return true
		}
	}
	return false
}
