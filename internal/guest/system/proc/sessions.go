//go:build linux

package proc

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"computer-mcp/internal/guest/system/crash"
)

// sweepEvery is far less than the kernel takes to come round to the same process id.
const sweepEvery = 500 * time.Millisecond

// members lists the processes in each one's session, zombies included, with one pass over /proc.
func members(processes []*Process) (map[*Process][]int, error) {
	bySession := make(map[int]*Process, len(processes))
	reaped := make(map[*Process]bool, len(processes))
	for _, p := range processes {
		if !p.emptied.Load() {
			bySession[p.pid], reaped[p] = p, p.reaped.Load()
		}
	}
	if len(bySession) == 0 {
		return nil, nil
	}
	dir, err := os.Open("/proc")
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	names, err := dir.Readdirnames(0)
	if err != nil {
		return nil, err
	}
	found := map[*Process][]int{}
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			if session, err := unix.Getsid(pid); err == nil && bySession[session] != nil {
				found[bySession[session]] = append(found[bySession[session]], pid)
			}
		}
	}
	for p, pids := range found {
		// The kernel gives a number out again only when no session has it.
		if reaped[p] && slices.Contains(pids, p.pid) {
			p.emptied.Store(true)
			delete(found, p)
		}
	}
	return found, nil
}

// sweeper notices when the sessions of reaped leaders are empty. It works in batches on a timer, so
// that a short command costs no pass over /proc.
type sweeper struct {
	mu     sync.Mutex
	misses map[*Process]int
}

var leftovers = sweeper{misses: map[*Process]int{}}

func (s *sweeper) watch(p *Process) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.misses) == 0 {
		crash.AfterFunc(sweepEvery, s.sweep)
	}
	s.misses[p] = 0
}

func (s *sweeper) sweep() {
	s.mu.Lock()
	watched := slices.Collect(maps.Keys(s.misses))
	s.mu.Unlock()
	found, err := members(watched)

	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range watched {
		switch {
		case err != nil || len(found[p]) > 0:
			s.misses[p] = 0
		case s.misses[p] == 0: // one pass can miss a process that forks and exits under it
			s.misses[p]++
		default:
			p.emptied.Store(true)
			p.group.forget(p)
			delete(s.misses, p)
		}
	}
	if len(s.misses) > 0 {
		crash.AfterFunc(sweepEvery, s.sweep)
	}
}
