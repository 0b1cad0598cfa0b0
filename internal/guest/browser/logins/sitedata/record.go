// Package sitedata keeps one localStorage and one IndexedDB per origin for all the browsers that share them.
// Both are handled as items with keys, and what passes between browsers is the change of an item.
package sitedata

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
)

// Kind is a kind of storage.
type Kind string

// The kinds that are shared.
const (
	Local   Kind = "localStorage"
	Indexed Kind = "indexedDB"
)

var kinds = []Kind{Local, Indexed}

// Area is one origin's own storage of one kind. What its frames store under other sites is no part of it.
type Area struct {
	Origin string
	Kind   Kind
}

func (a Area) String() string { return string(a.Kind) + " " + a.Origin }

// Items is the content of an area. No value is empty. In localStorage, keys and values are JSON strings as the
// browser wrote them, because they need not be valid Unicode. In IndexedDB, a key has up to three lines:
// a database, for its schema; then an object store, for its key generator; then a record's key.
type Items map[string]string

// Database returns the key of the schema that an IndexedDB item falls under.
func Database(key string) string {
	name, _, _ := strings.Cut(key, "\n")
	return name
}

func (items Items) hasRecords() bool {
	for key := range items {
		if strings.Count(key, "\n") == 2 {
			return true
		}
	}
	return false
}

func (items Items) size() (bytes int) {
	for key, value := range items {
		bytes += len(key) + len(value)
	}
	return bytes
}

// deletionsKept bounds the deletions that a record remembers by key.
const deletionsKept = 1000

// record is the shared state of an area, as it is stored. Its times are Unix nanoseconds.
type record struct {
	Area string `json:"area"`
	// Epoch is when the record began. What a browser knew of an earlier one says nothing about this one.
	Epoch    int64            `json:"epoch"`
	Revision int64            `json:"revision"`
	Entries  map[string]entry `json:"entries"`
	// Complete means that a key with no entry has been deleted. Otherwise it may just never have been seen.
	Complete bool `json:"complete,omitempty"`
	// Withdrawn is the profile whose IndexedDB can no longer be copied. Only that one can begin the record again.
	Withdrawn string `json:"withdrawn,omitempty"`
}

type entry struct {
	Value string `json:"value,omitempty"` // empty for a deletion
	// Changed is zero for an item that was only found in a profile. That fills gaps in others, and replaces nothing.
	Changed int64 `json:"changed,omitempty"`
}

func (e entry) found() bool { return e.Value != "" && e.Changed == 0 }

func newRecord(area Area) record {
	now := time.Now().UnixNano()
	return record{Area: area.String(), Epoch: now, Revision: now, Entries: map[string]entry{}, Complete: area.Kind == Indexed}
}

func (r *record) set(key string, e entry) {
	r.Entries[key] = e
	r.Revision++
}

// change takes an item that has gone from one value to another in some browser. If another browser has changed it
// too, the later of them wins.
func (r *record) change(key, before, after string, at time.Time) {
	old, known := r.Entries[key]
	if known && old.Value == after || old.Value != before && at.UnixNano() < old.Changed {
		return
	}
	r.set(key, entry{Value: after, Changed: max(at.UnixNano(), old.Changed+1)})
}

// clear deletes all that was there at that time, even what only a closed profile holds.
func (r *record) clear(at time.Time, except Items) {
	for key, e := range r.Entries {
		if except[key] == "" && e.Changed < at.UnixNano() {
			r.change(key, e.Value, "", at)
		}
	}
	if !r.Complete {
		r.Complete = true
		r.Revision++
	}
}

func (r *record) forgetOldDeletions() {
	var deleted []string
	for key, e := range r.Entries {
		if e.Value == "" {
			deleted = append(deleted, key)
		}
	}
	if len(deleted) <= deletionsKept {
		return
	}
	slices.SortFunc(deleted, func(a, b string) int { return cmp.Compare(r.Entries[a].Changed, r.Entries[b].Changed) })
	for _, key := range deleted[:len(deleted)-deletionsKept/2] {
		delete(r.Entries, key)
	}
	r.Complete = true
}

// wanted returns what a browser that has these items should have.
func (r *record) wanted(has Items) Items {
	want := Items{}
	for key, e := range r.Entries {
		if e.found() && has[key] != "" {
			want[key] = has[key]
		} else if e.Value != "" {
			want[key] = e.Value
		}
	}
	return want
}

// look is one reading of a browser's area, with what the browser announced before it.
type look struct {
	news
	before Items // at the last look; nil if that is not known
	now    Items
	since  time.Time // of the last look
}

// afterFailedWrite returns what a browser had, corrected for as much of a write as was done. That much must not
// pass for a page's changes. A database may also have been deleted, and not yet built again.
func afterFailedWrite(had, attempted, now Items, kind Kind) Items {
	corrected := maps.Clone(had)
	for _, key := range Differing(had, now) {
		schema := Database(key)
		if now[key] == attempted[key] || kind == Indexed && now[schema] == "" && had[schema] != attempted[schema] {
			corrected[key] = now[key]
		}
	}
	return corrected
}

// Differing returns the keys whose values are not the same in both.
func Differing(a, b Items) []string {
	all := maps.Clone(a)
	if all == nil {
		all = Items{}
	}
	maps.Copy(all, b)
	return slices.DeleteFunc(slices.Collect(maps.Keys(all)), func(key string) bool { return a[key] == b[key] })
}

func (r *record) mergeLocal(l look) {
	if !l.cleared.IsZero() {
		r.clear(l.cleared, l.now)
	}
	if l.before == nil {
		// The profile may be out of date in any way, so only what a page was heard to do is a change.
		for key, at := range l.keys {
			r.change(key, "", l.now[key], at)
		}
	} else {
		for _, key := range Differing(l.before, l.now) {
			at, announced := l.keys[key]
			if announced || l.now[key] == "" || !r.Entries[key].found() {
				r.change(key, l.before[key], l.now[key], cmp.Or(at, l.cleared, l.since))
			}
		}
	}
	for key, value := range l.now {
		if _, known := r.Entries[key]; !known && !r.Complete {
			r.set(key, entry{Value: value})
		}
	}
}

func (r *record) mergeIndexed(l look) {
	if l.before == nil {
		return
	}
	keys, at := Differing(l.before, l.now), cmp.Or(l.latest, l.since)
	for _, key := range keys {
		if key == Database(key) {
			r.change(key, l.before[key], l.now[key], at)
		}
	}
	for _, key := range keys {
		// A record that was written for another schema does not belong under this one.
		if schema := Database(key); key != schema && r.Entries[schema].Value == l.now[schema] {
			r.change(key, l.before[key], l.now[key], at)
		}
	}
	for key, e := range r.Entries {
		if e.Value != "" && r.Entries[Database(key)].Value == "" {
			r.change(key, e.Value, "", at)
		}
	}
}
