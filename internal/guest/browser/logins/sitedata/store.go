package sitedata

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"computer-mcp/internal/guest/system/store"
)

const (
	maxBytes = 128 << 20
	// smallFile is the least that a file counts for, which bounds their number too. Logins and logouts fit in it.
	smallFile = 16 << 10
)

// Store is the shared data of all origins: a folder with a file for each area, read when a browser first opens it.
type Store struct {
	dir   string
	limit int64

	mu      sync.Mutex
	areas   map[Area]*shared
	members []*Member

	saving sync.Mutex
	sizes  map[string]fs.FileInfo // by file name; nil until the first save
}

// shared is an area in memory. Store.mu guards it.
type shared struct {
	record
	file  store.File[record]
	saved int64 // the revision that needs no saving
}

// NewStore returns the store in that folder.
func NewStore(dir string) *Store { return &Store{dir: dir, limit: maxBytes, areas: map[Area]*shared{}} }

func fileName(area string) string {
	hash := sha256.Sum256([]byte(area))
	return fmt.Sprintf("%x.json", hash[:16])
}

// load needs mu.
func (s *Store) load(area Area) (*shared, error) {
	if sh := s.areas[area]; sh != nil {
		return sh, nil
	}
	sh := &shared{file: store.File[record]{Path: filepath.Join(s.dir, fileName(area.String())), Version: 1}}
	var err error
	if sh.record, err = sh.file.Load(); err != nil {
		return nil, err
	}
	if sh.Entries == nil {
		sh.record = newRecord(area)
	}
	sh.saved = sh.Revision
	s.areas[area] = sh
	return sh, nil
}

func (s *Store) others(than *Member) []*Member {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.members), func(m *Member) bool { return m == than })
}

// Flush saves the data as the open browsers have it now.
func (s *Store) Flush(ctx context.Context) {
	var replicas []*replica
	for _, m := range s.others(nil) {
		m.mu.Lock()
		replicas = slices.AppendSeq(replicas, maps.Values(m.replicas))
		m.mu.Unlock()
	}
	catchUp(ctx, replicas)
	s.saveAll()
}

// HoldFiles keeps the files as they are until release is called.
func (s *Store) HoldFiles() (release func()) {
	s.saving.Lock()
	return s.saving.Unlock
}

func (s *Store) saveAll() {
	s.mu.Lock()
	all := slices.Collect(maps.Values(s.areas))
	s.mu.Unlock()
	for _, sh := range all {
		s.save(sh)
	}
}

func (s *Store) save(sh *shared) {
	s.saving.Lock()
	defer s.saving.Unlock()
	s.mu.Lock()
	if sh.saved == sh.Revision {
		s.mu.Unlock()
		return
	}
	content := sh.record
	content.Entries, sh.saved = maps.Clone(sh.Entries), sh.Revision
	s.mu.Unlock()
	if err := sh.file.Save(content); err != nil {
		log.Printf("%s is shared in memory only: %v", content.Area, err)
		// After a restart, the older file would overrule the newer profiles.
		_ = os.Remove(sh.file.Path)
	}
	s.measure(sh.file.Path)
	s.trim()
}

func (s *Store) measure(path string) {
	paths := []string{path}
	if s.sizes == nil {
		s.sizes = map[string]fs.FileInfo{}
		paths, _ = filepath.Glob(filepath.Join(s.dir, "*.json"))
	}
	for _, path := range paths {
		delete(s.sizes, filepath.Base(path))
		if info, err := os.Stat(path); err == nil {
			s.sizes[info.Name()] = info
		}
	}
}

// trim forgets the areas that have gone longest without a change, large ones before small. Profiles keep their copies.
func (s *Store) trim() {
	var total int64
	for _, info := range s.sizes {
		total += max(info.Size(), smallFile)
	}
	if total <= s.limit {
		return
	}
	rank := func(info fs.FileInfo) int {
		if info.Size() > smallFile {
			return 0
		}
		return 1
	}
	for _, info := range slices.SortedFunc(maps.Values(s.sizes), func(a, b fs.FileInfo) int {
		return cmp.Or(rank(a)-rank(b), a.ModTime().Compare(b.ModTime()))
	}) {
		if total <= s.limit {
			return
		}
		total -= max(info.Size(), smallFile)
		s.forget(info.Name())
	}
}

func (s *Store) forget(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.sizes, name)
	_ = os.Remove(filepath.Join(s.dir, name))
	for area, sh := range s.areas {
		if filepath.Base(sh.file.Path) == name {
			sh.record = newRecord(area)
			sh.saved = sh.Revision
		}
	}
}
