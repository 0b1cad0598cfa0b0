// Package memory tells what the computer's memory limit is, and how often it has cost a process its life.
package memory

import (
	"os"
	"path"
	"strconv"
	"strings"
	"sync"

	"computer-mcp/internal/guest/system/cgroup"
)

// unlimited is below the huge number by which version 1 of control groups says that there is no limit.
const unlimited = 1 << 60

// ownCounter stays open, since every shell command reads it twice.
var ownCounter = sync.OnceValue(func() *os.File { return counter(cgroup.Own) })

// Kills counts the processes that have been killed for lack of memory so far. It is zero if that is unknown.
// The kernel counts a kill before it sends the signal, so whoever sees a process die sees it counted.
func Kills() int {
	kills, _ := killsIn(ownCounter())
	return kills
}

// Limit is the computer's memory limit in bytes, or zero if it has none.
func Limit() int64 { return limit(cgroup.Own) }

func limit(tree cgroup.Tree) int64 {
	bytes := tree.Tightest("memory", "memory.max", "memory.limit_in_bytes")
	if bytes >= unlimited {
		return 0
	}
	return bytes
}

// counter opens the innermost file that counts kills, or returns nil.
func counter(tree cgroup.Tree) *os.File {
	for _, folder := range tree.Folders("memory") {
		for _, name := range []string{"memory.events", "memory.oom_control"} {
			file, err := os.Open(path.Join(folder, name))
			if err != nil {
				continue
			}
			if _, counts := killsIn(file); counts {
				return file
			}
			_ = file.Close()
		}
	}
	return nil
}

func killsIn(file *os.File) (kills int, ok bool) {
	var text [512]byte
	n, _ := file.ReadAt(text[:], 0) // a nil file reads as an empty one
	for line := range strings.Lines(string(text[:n])) {
		if count, found := strings.CutPrefix(line, "oom_kill "); found {
			kills, err := strconv.Atoi(strings.TrimSpace(count))
			return kills, err == nil
		}
	}
	return 0, false
}
