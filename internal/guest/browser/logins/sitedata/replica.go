package sitedata

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"path/filepath"
	"time"

	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/guest/system/store"
	"computer-mcp/internal/wait"
)

const (
	// gather lets the writes of one login arrive together.
	gather = 150 * time.Millisecond
	// perByte makes a large area wait longer, so that a restless one does not fill a core. For localStorage, slowest caps that.
	perByte = time.Second / (2 << 20)
	slowest = time.Second
	// restApart is how many times as long as it took to read an IndexedDB that takes no part is then left alone.
	restApart = 50
	syncLimit = 20 * time.Second
	// retries is how often a failed sync is repeated with no new cause.
	retries = 3
)

// replica is one browser's copy of an area.
type replica struct {
	member *Member
	area   Area

	turn      wait.Lock // held for a sync; guards this group
	has       Items     // at the last look; nil if that is not known
	attempted Items     // what a write that failed since then was to leave
	refused   mark      // the record at the last failed write
	refusals  int       // how often in a row that one has failed
	looked    time.Time
	marked    bool // its mark is on disk

	// Member.mu guards the rest.
	epoch     int64 // of the record that has goes with
	news      news
	unsure    bool // it may have changed unannounced
	apart     bool // it is an IndexedDB with content of its own, which takes no part
	size      int
	pace      time.Duration
	due       time.Time // of the next sync, if one is scheduled
	restUntil time.Time
	failures  int
}

// news is what a browser has announced of an area, by time.
type news struct {
	latest  time.Time
	keys    map[string]time.Time
	cleared time.Time
}

func (n *news) add(key string) {
	n.latest = time.Now()
	if key == "" {
		n.cleared = n.latest
		return
	}
	if n.keys == nil {
		n.keys = map[string]time.Time{}
	}
	n.keys[key] = n.latest
}

// dropBefore leaves what a reading that began at that time may have missed.
func (n *news) dropBefore(start time.Time) {
	maps.DeleteFunc(n.keys, func(_ string, at time.Time) bool { return !at.After(start) })
	if !n.cleared.After(start) {
		n.cleared = time.Time{}
	}
	if !n.latest.After(start) {
		n.latest = time.Time{}
	}
}

func (r *replica) announced() bool {
	r.member.mu.Lock()
	defer r.member.mu.Unlock()
	return !r.news.latest.IsZero() && !r.apart
}

// behind needs Store.mu and Member.mu.
func (r *replica) behind(sh *shared) bool {
	decides := len(sh.Entries) > 0 || r.area.Kind == Local && sh.Complete
	return decides && !r.apart && r.member.marks[sh.Area].Revision != sh.Revision
}

// knownCurrent spares a page load the wait for a sync that is under way.
func (r *replica) knownCurrent() bool {
	m := r.member
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	m.mu.Lock()
	defer m.mu.Unlock()
	sh := m.store.areas[r.area]
	return sh != nil && sh.Epoch == r.epoch && !r.behind(sh)
}

// schedule sees to it that a sync starts within the delay, or after its rest. It needs Member.mu.
func (r *replica) schedule(delay time.Duration) {
	delay = max(delay, time.Until(r.restUntil))
	m, due := r.member, time.Now().Add(delay)
	if !r.due.IsZero() && r.due.Sub(due) < time.Millisecond {
		return
	}
	r.due = due
	crash.Go(func() {
		select {
		case <-m.life.Done():
			return
		case <-time.After(delay):
		}
		// While a sync is under way this one stays scheduled, so that no more pile up.
		if r.turn.Acquire(m.life) != nil {
			return
		}
		r.turn.Release()
		m.mu.Lock()
		current := r.due.Equal(due)
		if current {
			r.due = time.Time{}
		}
		m.mu.Unlock()
		if current {
			r.run()
		}
	})
}

func (r *replica) run() {
	m := r.member
	ctx, cancel := context.WithTimeout(m.life, syncLimit)
	defer cancel()
	err := r.sync(ctx, ifAnyCause)
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case err == nil || m.life.Err() != nil:
		r.failures = 0
	case r.failures < retries:
		r.failures++
		r.schedule(slowest)
	default:
		r.failures = 0
		log.Printf("%s is not in step with the other screens: %v", r.area, err)
	}
}

// occasion says what makes a sync worth reading the browser.
type occasion int

const (
	ifBehind occasion = iota
	ifAnnounced
	ifAnyCause
)

// sync merges the browser's changes into the record, then gives the browser what it lacks.
func (r *replica) sync(ctx context.Context, when occasion) error {
	if err := r.turn.Acquire(ctx); err != nil {
		return err
	}
	defer r.turn.Release()
	sh, needed, err := r.begin(when)
	if !needed {
		return err
	}
	m, start := r.member, time.Now()
	now, err := m.browser.Read(ctx, r.area)
	if err != nil && !errors.Is(err, ErrUncopyable) {
		return err
	}
	result := r.merge(sh, now, start, err)
	if result.changed {
		for _, other := range m.store.others(m) {
			other.wake(r.area)
		}
		crash.Go(func() { m.store.save(sh) })
	}
	if result.want == nil {
		return nil
	}
	return r.write(ctx, result, when)
}

// begin loads the record, and works out what is known of the browser's copy without reading it.
func (r *replica) begin(when occasion) (sh *shared, needed bool, err error) {
	m := r.member
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	if sh, err = m.store.load(r.area); err != nil {
		return nil, false, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	known, untouched := m.marks[sh.Area], sh.Revision == sh.Epoch
	if r.epoch != sh.Epoch {
		r.epoch, r.has, r.marked = sh.Epoch, nil, known.Epoch == sh.Epoch
		switch {
		case known == mark{sh.Epoch, sh.Revision}:
			r.has = sh.wanted(nil)
		case r.area.Kind == Indexed && untouched && sh.Withdrawn == "":
			// Screens that open a new site together must all take part, whichever of them stores first.
			r.has, m.marks[sh.Area] = Items{}, mark{Epoch: sh.Epoch}
		}
	}
	behind, announced := r.behind(sh), !r.news.latest.IsZero()
	switch when {
	case ifBehind:
		return sh, behind, nil
	case ifAnnounced:
		return sh, announced, nil
	default:
		return sh, announced || r.unsure || behind && m.open[r.area.Origin], nil
	}
}

// merged is the outcome of a merge.
type merged struct {
	changed  bool  // the record has
	want     Items // nil if the browser takes no part
	mark     mark  // for when the browser has what is wanted
	newcomer bool  // the profile has never taken part in the record
	stored   bool  // the record is worth a file
}

func (r *replica) merge(sh *shared, now Items, start time.Time, uncopyable error) merged {
	m := r.member
	m.store.mu.Lock()
	defer m.store.mu.Unlock()
	m.mu.Lock()
	defer m.mu.Unlock()
	if r.epoch != sh.Epoch {
		r.epoch, r.has, r.marked = sh.Epoch, nil, false
	}
	revision, newcomer := sh.Revision, m.marks[sh.Area].Epoch != sh.Epoch
	takesPart := r.area.Kind == Local || r.takesPart(sh, now, newcomer, uncopyable)
	r.apart = !takesPart && (uncopyable != nil || now.hasRecords())
	if takesPart && newcomer && r.area.Kind == Indexed {
		m.marks[sh.Area] = mark{Epoch: sh.Epoch} // what it stores from now on is a change
	}
	if r.attempted != nil && r.has != nil {
		r.has = afterFailedWrite(r.has, r.attempted, now, r.area.Kind)
	}
	r.attempted = nil
	l := look{news: r.news, before: r.has, now: now, since: r.looked}
	if l.since.IsZero() {
		l.since = time.Unix(0, 1) // before any change that was announced
	}
	switch {
	case !takesPart:
		r.has, r.news, r.unsure, r.size = nil, news{}, false, 0
		r.restUntil = time.Now().Add(restApart * time.Since(start))
		return merged{changed: sh.Revision != revision}
	case r.area.Kind == Local:
		sh.mergeLocal(l)
	default:
		sh.mergeIndexed(l)
	}
	sh.forgetOldDeletions()
	r.has, r.looked, r.unsure, r.size = now, start, false, now.size()
	r.pace = gather + time.Duration(r.size)*perByte
	if r.area.Kind == Local {
		r.pace = min(r.pace, slowest)
	}
	r.news.dropBefore(start)
	return merged{
		changed: sh.Revision != revision, want: sh.wanted(now), mark: mark{sh.Epoch, sh.Revision},
		newcomer: newcomer, stored: len(sh.Entries) > 0,
	}
}

// takesPart decides whether a browser's IndexedDB is shared. Records refer to each other, so it is all or nothing:
// two unrelated sets are never mixed, and a set that cannot be copied whole is withdrawn whole.
func (r *replica) takesPart(sh *shared, now Items, newcomer bool, uncopyable error) bool {
	profile := filepath.Base(r.member.profile)
	switch {
	case uncopyable != nil:
		if !newcomer {
			log.Printf("%s stays on its screen: %v", r.area, uncopyable)
			sh.record = newRecord(r.area)
			sh.Withdrawn = profile
		}
		return false
	case sh.Withdrawn == profile:
		sh.Withdrawn, r.has = "", Items{}
		sh.Revision++
		return true
	default:
		return sh.Withdrawn == "" && (!newcomer || !now.hasRecords() || maps.Equal(now, sh.wanted(nil)))
	}
}

// write gives the browser what it lacks, if that is of any use now. Otherwise it stays behind.
func (r *replica) write(ctx context.Context, result merged, when occasion) error {
	m := r.member
	m.mu.Lock()
	open := m.open[r.area.Origin]
	m.mu.Unlock()
	if !maps.Equal(r.has, result.want) {
		// A failed write is announced as a change, and would be tried for ever.
		hopeless := r.refused == result.mark && r.refusals > retries
		if when != ifBehind && (!open || hopeless) {
			return nil
		}
		if err := r.replace(ctx, result); err != nil {
			return err
		}
	}
	r.has = result.want
	m.mu.Lock()
	m.marks[r.area.String()], r.size = result.mark, r.has.size()
	m.mu.Unlock()
	if result.stored && !r.marked {
		r.marked = true
		crash.Go(func() { m.saveMarks(false) })
	}
	return nil
}

func (r *replica) replace(ctx context.Context, result merged) error {
	if result.newcomer && r.area.Kind == Local && r.refused.Epoch != result.mark.Epoch {
		if err := r.setAside(result.want); err != nil {
			return err
		}
	}
	err := r.member.browser.Write(ctx, r.area, r.has, result.want)
	if err != nil {
		if r.refused != result.mark {
			r.refused, r.refusals = result.mark, 0
		}
		r.attempted = result.want
		r.refusals++
	}
	return err
}

// setAside keeps the values that a profile had before it took part, and is about to lose.
func (r *replica) setAside(want Items) error {
	type replaced struct {
		Origin string               `json:"origin"`
		Items  [][2]json.RawMessage `json:"items"`
	}
	content := replaced{Origin: r.area.Origin}
	for key, value := range r.has {
		if want[key] != value {
			content.Items = append(content.Items, [2]json.RawMessage{json.RawMessage(key), json.RawMessage(value)})
		}
	}
	if content.Items == nil {
		return nil
	}
	name := fmt.Sprintf("%d.json", time.Now().UnixNano())
	file := store.File[replaced]{Path: filepath.Join(r.member.profile, "replaced-local-storage", name), Version: 1}
	return file.Save(content)
}
