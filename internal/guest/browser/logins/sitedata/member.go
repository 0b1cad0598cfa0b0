package sitedata

import (
	"context"
	"errors"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/conc"

	"computer-mcp/internal/guest/system/store"
	"computer-mcp/internal/wait"
)

const (
	// catchUpLimit bounds the wait for another browser's latest changes, and for a closing one's last.
	catchUpLimit = 2 * time.Second
	// afterLeaving is when an origin is read after its last page has gone. Nothing announces what a page writes as
	// it unloads, and the next page should load first.
	afterLeaving = 700 * time.Millisecond
	// cheap is the size up to which an area is read again at every page load. Nothing announces Clear-Site-Data.
	cheap = 256 << 10
)

// ErrUncopyable is what Read wraps for an IndexedDB that is too large, or holds a value that cannot leave its browser.
var ErrUncopyable = errors.New("it cannot be copied")

// Browser is a browser's storage.
type Browser interface {
	Read(ctx context.Context, area Area) (Items, error)
	// Write turns an area that has some items into one that has those wanted, as another tab would.
	Write(ctx context.Context, area Area, has, want Items) error
}

// Member keeps one browser in step with the store: at once for the origins that it has open, and for others
// when it is about to open them.
type Member struct {
	store   *Store
	browser Browser
	profile string
	life    context.Context //nolint:containedctx // of the work that the browser's events start
	stop    context.CancelFunc

	saving sync.Mutex
	file   store.File[map[string]mark]

	mu       sync.Mutex
	marks    map[string]mark // by area
	replicas map[Area]*replica
	open     map[string]bool // by origin
}

// mark says that a profile takes part in a record.
type mark struct {
	Epoch int64 `json:"epoch"`
	// Revision is what the profile holds. It is stored only after an orderly exit: a browser that is killed goes
	// back to whatever it last wrote to disk.
	Revision int64 `json:"revision,omitempty"`
}

// Join returns the member for a browser that has just started on the profile in that folder, and has no page yet.
func (s *Store) Join(browser Browser, profile string) *Member {
	m := &Member{
		store: s, browser: browser, profile: profile, replicas: map[Area]*replica{}, open: map[string]bool{}, marks: map[string]mark{},
		file: store.File[map[string]mark]{Path: filepath.Join(profile, "site-data.json"), Version: 1},
	}
	m.life, m.stop = context.WithCancel(context.Background())
	marks, err := m.file.Load()
	if err != nil {
		log.Printf("a profile's site data is taken as never shared: %v", err)
	}
	maps.Copy(m.marks, marks)
	if len(marks) > 0 {
		m.saveMarks(false)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.members = append(s.members, m)
	return m
}

// Leave takes the browser's last changes, if it still answers, and saves the store.
func (m *Member) Leave() {
	m.mu.Lock()
	replicas := slices.Collect(maps.Values(m.replicas))
	m.open = map[string]bool{}
	m.mu.Unlock()
	catchUp(m.life, replicas)
	m.stop()
	m.store.saveAll()
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	m.store.members = slices.DeleteFunc(m.store.members, func(other *Member) bool { return other == m })
}

// Exited says that the browser, after Leave, has written its profile and ended.
func (m *Member) Exited() {
	m.mu.Lock()
	maps.DeleteFunc(m.marks, func(area string, _ mark) bool {
		_, err := os.Stat(filepath.Join(m.store.dir, fileName(area)))
		return errors.Is(err, os.ErrNotExist)
	})
	m.mu.Unlock()
	m.saveMarks(true)
}

func (m *Member) saveMarks(revisions bool) {
	m.saving.Lock()
	defer m.saving.Unlock()
	m.mu.Lock()
	marks := maps.Clone(m.marks)
	m.mu.Unlock()
	for area, known := range marks {
		if !revisions {
			marks[area] = mark{Epoch: known.Epoch}
		}
	}
	if err := m.file.Save(marks); err != nil {
		log.Print(err)
	}
}

// replica needs mu.
func (m *Member) replica(area Area) *replica {
	if m.replicas[area] == nil {
		m.replicas[area] = &replica{member: m, area: area, turn: wait.NewLock(), pace: gather}
	}
	return m.replicas[area]
}

// Prepare brings an origin up to date before the browser opens it. That costs nothing if it is up to date already.
func (m *Member) Prepare(ctx context.Context, origin string) error {
	var elsewhere []*replica
	for _, other := range m.store.others(m) {
		other.mu.Lock()
		for _, kind := range kinds {
			if r := other.replicas[Area{origin, kind}]; r != nil {
				elsewhere = append(elsewhere, r)
			}
		}
		other.mu.Unlock()
	}
	catchUp(ctx, elsewhere)
	errs := make([]error, len(kinds))
	var wg conc.WaitGroup
	for i, kind := range kinds {
		m.mu.Lock()
		r := m.replica(Area{origin, kind})
		m.mu.Unlock()
		if !r.knownCurrent() {
			wg.Go(func() { errs[i] = r.sync(ctx, ifBehind) })
		}
	}
	wg.Wait()
	return errors.Join(errs...)
}

// catchUp takes in the changes that have been announced but not yet read.
func catchUp(ctx context.Context, replicas []*replica) {
	ctx, cancel := context.WithTimeout(ctx, catchUpLimit)
	defer cancel()
	var wg conc.WaitGroup
	for _, r := range replicas {
		if r.announced() {
			wg.Go(func() { _ = r.sync(ctx, ifAnnounced) })
		}
	}
	wg.Wait()
}

// Opened says that a page or worker of the origin has started. From now on it gets changes at once.
func (m *Member) Opened(origin string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.open[origin] = true
	for _, kind := range kinds {
		r := m.replica(Area{origin, kind})
		r.unsure = r.unsure || r.size <= cheap
		r.schedule(r.pace)
	}
}

// Closed says that the origin's last page has gone.
func (m *Member) Closed(origin string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.open, origin)
	for _, kind := range kinds {
		r := m.replica(Area{origin, kind})
		// With no page to ask, a reading costs a process. An origin that stores nothing is not worth one.
		r.unsure = kind == Local && r.size > 0
		r.schedule(afterLeaving)
	}
}

// Changed says that something in an area has just changed. For localStorage, it names the key, or none if all were cleared.
func (m *Member) Changed(area Area, key string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.replica(area)
	r.news.add(key)
	r.schedule(r.pace)
}

// wake says that another browser has changed an area.
func (m *Member) wake(area Area) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.open[area.Origin] {
		m.replica(area).schedule(0)
	}
}
