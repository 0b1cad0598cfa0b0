package daemon

import (
	"cmp"
	"errors"
	"log"
	"sync"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/system/store"
)

// bootGrace is the least time that the server which started the computer gets to ask for its session.
const bootGrace = 10 * time.Second

var errIdle = errors.New("there was no session and no watched screen for STOP_AFTER")

type stopSetting struct {
	After time.Duration `json:"after"`
}

// idleStop decides when an unused computer stops.
type idleStop struct {
	file store.File[stopSetting]

	mu      sync.Mutex
	limit   time.Duration // negative for never
	quiet   time.Duration
	used    bool
	stopped bool
}

func loadIdleStop(path string) *idleStop {
	file := store.File[stopSetting]{Path: path, Version: 1}
	setting, err := file.Load()
	if err != nil {
		log.Print(err) // the next session brings its own
	}
	return &idleStop{file: file, limit: cmp.Or(setting.After, api.DefaultStopAfter)}
}

// admit starts the wait again, with a new limit unless that is zero. It reports false if it is too late.
func (i *idleStop) admit(limit time.Duration) bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.stopped {
		return false
	}
	i.quiet, i.used = 0, true
	if limit != 0 && limit != i.limit {
		i.limit = limit
		if err := i.file.Save(stopSetting{limit}); err != nil {
			log.Print(err) // the limit still holds for this run
		}
	}
	return true
}

// stopAfter makes the computer stop if work succeeds. No session is admitted meanwhile.
func (i *idleStop) stopAfter(work func() error) error {
	i.mu.Lock()
	defer i.mu.Unlock()
	err := work()
	i.stopped = i.stopped || err == nil
	return err
}

// advance lets time pass, and reports whether the computer must stop.
func (i *idleStop) advance(elapsed time.Duration, busy bool) bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.quiet += elapsed
	if busy {
		i.quiet = 0
	}
	// One tick more, so that a session is never admitted and then stopped before it is listed.
	if i.limit > 0 && i.quiet > max(i.limit, elapsed) && (i.used || i.quiet > bootGrace) {
		i.stopped = true
	}
	return i.stopped
}

func (d *daemon) busy() bool {
	for number := 1; number <= api.MaxScreens; number++ {
		if d.viewer.Watched(number) {
			return true
		}
	}
	return d.starting.Load() > 0 || d.moving.Load() > 0 || len(d.sessions.Live()) > 0
}
