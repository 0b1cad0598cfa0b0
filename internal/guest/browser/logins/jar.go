package logins

import (
	"context"
	"log"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/conc"

	"computer-mcp/internal/guest/system/store"
)

const (
	// A deletion is remembered for far longer than any browser lags behind.
	deletionsKept = 10 * time.Minute
	// lazySave is how long a mere change of expiry may go unsaved. Many sites make one with every response.
	lazySave = 30 * time.Second
)

// Jar is the shared set of cookies.
type Jar struct {
	file store.File[stored]

	mu      sync.Mutex
	entries map[key]entry // nil until it is loaded
	members []*Member
	unsaved bool
	urgent  bool // what is unsaved includes a new value or a deletion

	saving sync.Mutex
	saved  time.Time
}

type stored struct {
	Cookies []Cookie `json:"cookies"`
}

type entry struct {
	Cookie
	gone    bool
	changed time.Time // when a browser last changed its value
}

// NewJar returns the jar that is stored at the path. It takes members only once Load has succeeded.
func NewJar(path string) *Jar { return &Jar{file: store.File[stored]{Path: path, Version: 1}} }

// Load reads the stored cookies, unless that is done. After an error it can be called again.
func (j *Jar) Load() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.entries != nil {
		return nil
	}
	content, err := j.file.Load()
	if err != nil {
		return err
	}
	j.entries = map[key]entry{}
	for _, c := range content.Cookies {
		j.entries[c.key()] = entry{Cookie: c}
	}
	return nil
}

// change is how a browser's cookie differs from what it was at the last look. Either side may be nil.
type change struct {
	before, after *Cookie
	at            time.Time
}

// merge takes one browser's changes, and wakes the others if any counted. Only changes are ever merged, so
// a copy that is merely stale overwrites nothing.
func (j *Jar) merge(from *Member, changes map[key]change) {
	j.mu.Lock()
	defer j.mu.Unlock()
	counted := false
	for k, c := range changes {
		old, known := j.entries[k]
		switch {
		case c.before != nil && c.after != nil && c.before.Value == c.after.Value:
			// A renewed expiry must not bring back a token that has since been rotated or deleted.
			if !known || old.gone || old.Value != c.after.Value {
				continue
			}
			j.entries[k] = entry{Cookie: *c.after, changed: old.changed}
		case c.at.Before(old.changed):
			continue
		case c.after == nil:
			j.entries[k], j.urgent = entry{gone: true, changed: c.at}, true
		default:
			j.entries[k], j.urgent = entry{Cookie: *c.after, changed: c.at}, true
		}
		counted, j.unsaved = true, true
	}
	for _, m := range j.members {
		if counted && m != from {
			m.wake()
		}
	}
}

// current returns the live cookies, and drops what has expired.
func (j *Jar) current() map[key]Cookie {
	j.mu.Lock()
	defer j.mu.Unlock()
	now, live := time.Now(), make(map[key]Cookie, len(j.entries))
	for k, e := range j.entries {
		if !e.gone && !e.expired(now) {
			live[k] = e.Cookie
		} else if now.Sub(e.changed) > deletionsKept {
			delete(j.entries, k)
		}
	}
	return live
}

// save writes what is unsaved, unless that can wait and force is off.
func (j *Jar) save(force bool) {
	j.saving.Lock()
	defer j.saving.Unlock()
	j.mu.Lock()
	due := j.unsaved && (force || j.urgent || time.Since(j.saved) > lazySave)
	if due {
		j.unsaved, j.urgent = false, false
	}
	j.mu.Unlock()
	if !due {
		return
	}
	j.saved = time.Now()
	if err := j.file.Save(stored{slices.Collect(maps.Values(j.current()))}); err != nil {
		log.Printf("logins are kept in memory only: %v", err)
		j.mu.Lock()
		defer j.mu.Unlock()
		j.unsaved = true
	}
}

// Flush saves the cookies as the open browsers have them now.
func (j *Jar) Flush(ctx context.Context) {
	time.Sleep(announcementLag)
	j.catchUp(ctx)
	j.save(true)
}

// HoldFile keeps the file as it is until release is called.
func (j *Jar) HoldFile() (release func()) {
	j.saving.Lock()
	return j.saving.Unlock
}

// catchUp takes in what the open browsers have not yet passed on, without waiting long for a stuck one.
func (j *Jar) catchUp(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	j.mu.Lock()
	members := slices.Clone(j.members)
	j.mu.Unlock()
	var wg conc.WaitGroup
	for _, m := range members {
		wg.Go(func() { _ = m.sync(ctx) })
	}
	wg.Wait()
}
