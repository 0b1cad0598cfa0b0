//go:build linux

package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Busy reports whether any thread of a process is running, or waiting for a processor or the disk.
// For a pid of zero, which is an unknown one, it looks at the first thread of every other process.
func Busy(pid int) bool {
	pattern, own := fmt.Sprintf("/proc/%d/task/*/stat", pid), fmt.Sprintf("/proc/%d/stat", os.Getpid())
	if pid == 0 {
		pattern = "/proc/[0-9]*/stat"
	}
	threads, _ := filepath.Glob(pattern)
	return slices.ContainsFunc(threads, func(path string) bool {
		state := stateIn(path)
		return path != own && (state == 'R' || state == 'D')
	})
}
