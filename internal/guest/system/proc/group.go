//go:build linux

package proc

import (
	"errors"
	"maps"
	"os/exec"
	"slices"
	"sync"
)

// ErrKilled is what a Group's Start returns after its Kill.
var ErrKilled = errors.New("the session or its screen has ended")

// Group is a set of processes that end together, with whatever they leave behind in their sessions.
// The zero value is ready to use.
type Group struct {
	// starting is held for reading across a start, so that Kill misses none and starts run in parallel.
	starting sync.RWMutex
	killed   bool

	mu        sync.Mutex
	processes map[*Process]struct{}
}

// Start is the package's Start, for a process that ends with the group. A nil group tracks nothing.
func (g *Group) Start(cmd *exec.Cmd, options ...Option) (*Process, error) {
	if g == nil {
		return Start(cmd, options...)
	}
	g.starting.RLock()
	defer g.starting.RUnlock()
	if g.killed {
		return nil, ErrKilled
	}
	p, err := start(cmd, g, options)
	if err != nil {
		return nil, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.processes == nil {
		g.processes = map[*Process]struct{}{}
	}
	if !p.emptied.Load() {
		g.processes[p] = struct{}{}
	}
	return p, nil
}

// Kill ends every process of the group, and makes later starts fail.
func (g *Group) Kill() {
	g.starting.Lock()
	g.killed = true
	g.starting.Unlock()
	killSessions(g.tracked())
}

func (g *Group) tracked() []*Process {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Collect(maps.Keys(g.processes))
}

func (g *Group) forget(p *Process) {
	if g == nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.processes, p)
}
