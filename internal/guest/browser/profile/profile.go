// Package profile carries bookmarks and preferences from each screen's Chromium profile to later ones.
//
// Both are flattened into maps. A profile keeps the maps that it had at the last look, so only what changed
// there is merged, and two screens' additions both survive.
package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"sync"

	"computer-mcp/internal/guest/system/files"
	"computer-mcp/internal/guest/system/store"
)

type (
	object = map[string]any
	flat   map[string]json.RawMessage
)

// state is what is carried over. A nil map is one that could not be read.
type state struct {
	Preferences flat `json:"preferences"`
	Bookmarks   flat `json:"bookmarks"`
}

// Profiles is the folder of the screens' profiles.
type Profiles struct {
	Dir string
	mu  sync.Mutex
}

// Path is the profile of a screen.
func (p *Profiles) Path(screen int) string {
	return filepath.Join(p.Dir, fmt.Sprintf("screen-%d", screen))
}

func stateFile(dir, name string) *store.File[state] {
	return &store.File[state]{Path: filepath.Join(dir, name), Version: 1}
}

const (
	sharedFile = "shared.json"
	lastLook   = "last-shared.json"
)

// Prepare brings a profile whose browser is not running up to date with all the others. A profile that has
// no preferences yet starts from those in the defaults file.
func (p *Profiles) Prepare(screen int, defaults string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	var initial object
	text, err := os.ReadFile(defaults)
	if err != nil {
		return err
	}
	if err := decode(text, &initial); err != nil {
		return fmt.Errorf("%s: %w", defaults, err)
	}
	shared, err := p.collect()
	if err == nil && shared.Preferences == nil {
		shared.Preferences = flattenPreferences(initial)
		err = stateFile(p.Dir, sharedFile).Save(shared)
	}
	if err != nil {
		return err
	}
	dir := p.Path(screen)
	preferences, preferencesErr := readJSON(dir, "Preferences")
	bookmarks, bookmarksErr := readJSON(dir, "Bookmarks")
	had, hadErr := stateFile(dir, lastLook).Load()
	if err := errors.Join(preferencesErr, bookmarksErr, hadErr); err != nil {
		return err // what cannot be opened must not be replaced
	}
	if preferences == nil {
		preferences, had.Preferences = initial, nil
	}
	if bookmarks == nil {
		had.Bookmarks = nil
	}
	applyPreferences(preferences, had.Preferences, shared.Preferences)
	if !equal(flattenPreferences(preferences), had.Preferences) {
		err = writeJSON(dir, "Preferences", preferences)
	}
	if !equal(shared.Bookmarks, had.Bookmarks) {
		err = errors.Join(err, writeJSON(dir, "Bookmarks", buildBookmarks(shared.Bookmarks)))
	}
	if now := read(dir); err == nil && (!equal(now.Preferences, had.Preferences) || !equal(now.Bookmarks, had.Bookmarks)) {
		err = stateFile(dir, lastLook).Save(now)
	}
	return err
}

// Collect merges the profiles' changes now, so that they count in the order in which browsers closed.
func (p *Profiles) Collect() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	_, err := p.collect()
	return err
}

func (p *Profiles) collect() (state, error) {
	file := stateFile(p.Dir, sharedFile)
	shared, err := file.Load()
	if err != nil {
		return shared, err
	}
	looked, _ := filepath.Glob(filepath.Join(p.Dir, "screen-*", lastLook))
	for _, path := range looked {
		dir := filepath.Dir(path)
		before, err := stateFile(dir, lastLook).Load()
		if err != nil {
			continue // that profile's own Prepare reports it
		}
		now := read(dir)
		preferences := merge(&shared.Preferences, before.Preferences, &now.Preferences)
		bookmarks := merge(&shared.Bookmarks, before.Bookmarks, &now.Bookmarks)
		if !preferences && !bookmarks {
			continue
		}
		if err := file.Save(shared); err != nil {
			return shared, err
		}
		if err := stateFile(dir, lastLook).Save(now); err != nil {
			return shared, err
		}
	}
	return shared, nil
}

func read(dir string) state {
	preferences, _ := readJSON(dir, "Preferences")
	bookmarks, _ := readJSON(dir, "Bookmarks")
	return state{flattenPreferences(preferences), flattenBookmarks(bookmarks)}
}

// merge applies the difference between before and now to shared, and reports whether there was any.
func merge(shared *flat, before flat, now *flat) bool {
	if *now == nil {
		*now = before
	}
	if *shared == nil {
		*shared = flat{}
	}
	for key, value := range *now {
		if !bytes.Equal(before[key], value) {
			(*shared)[key] = value
		}
	}
	for key := range before {
		if (*now)[key] == nil {
			delete(*shared, key)
		}
	}
	return !equal(before, *now)
}

func equal(a, b flat) bool {
	return maps.EqualFunc(a, b, func(x, y json.RawMessage) bool { return bytes.Equal(x, y) })
}

// decode keeps numbers as written, since Chromium tells 1 from 1.0.
func decode(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}

// readJSON returns nil for a file that is missing or corrupt, and an error too for one that cannot be opened.
func readJSON(dir, name string) (content object, err error) {
	text, err := store.Read(filepath.Join(dir, "Default", name))
	if decode(text, &content) != nil {
		return nil, err
	}
	return content, nil
}

func writeJSON(dir, name string, content object) error {
	text, err := json.Marshal(content)
	if err == nil {
		err = os.MkdirAll(filepath.Join(dir, "Default"), 0o700)
	}
	if err != nil {
		return err
	}
	return files.WriteAtomic(filepath.Join(dir, "Default", name), text, 0o600)
}
