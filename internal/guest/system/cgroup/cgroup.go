// Package cgroup finds the control groups that limit this process, under version 1 or 2.
package cgroup

import (
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Tree is a process's view of the control groups.
type Tree struct {
	Membership string // the file that lists its groups
	Mount      string
}

// Own is this process's view.
var Own = Tree{Membership: "/proc/self/cgroup", Mount: "/sys/fs/cgroup"}

// Folders returns where a controller's files may be, innermost first. It gives every ancestor, which also
// covers a container that sees the host's path for its group but has that group mounted as the root.
func (t Tree) Folders(controller string) (folders []string) {
	text, _ := os.ReadFile(t.Membership)
	for line := range strings.Lines(string(text)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) != 3 || fields[1] != "" && !slices.Contains(strings.Split(fields[1], ","), controller) {
			continue
		}
		for dir := path.Join("/", fields[2]); ; dir = path.Dir(dir) {
			folders = append(folders, path.Join(t.Mount, fields[1], dir))
			if dir == "/" {
				break
			}
		}
	}
	return folders
}

// Tightest returns the lowest limit that a controller's files of those names hold, or zero if none holds a number.
func (t Tree) Tightest(controller string, names ...string) (tightest int64) {
	for _, folder := range t.Folders(controller) {
		for _, name := range names {
			text, _ := os.ReadFile(path.Join(folder, name))
			limit, _ := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
			if limit > 0 && (tightest == 0 || limit < tightest) {
				tightest = limit
			}
		}
	}
	return tightest
}
