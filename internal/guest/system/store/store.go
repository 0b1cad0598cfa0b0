// Package store keeps the daemon's own files in the home volume. Each carries the version of its format.
package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/system/files"
)

// Path returns where a stored file or folder of that name lives.
func Path(name string) string { return filepath.Join(api.Home, ".computer-mcp", name) }

// File is a JSON file that only its user can read.
type File[Data any] struct {
	Path    string
	Version int
}

type stored[Data any] struct {
	Version int  `json:"version"`
	Data    Data `json:"data"`
}

// Load returns the file's data, or the zero value if there is none. A file that is corrupt, or in
// a format that this program does not know, is set aside so that the next Save does not destroy it.
func (f File[Data]) Load() Data {
	var content stored[Data]
	text, err := os.ReadFile(f.Path)
	if err == nil {
		err = json.Unmarshal(text, &content)
	}
	if err == nil && content.Version != f.Version {
		err = fmt.Errorf("its format is version %d, not %d", content.Version, f.Version)
	}
	if err == nil {
		return content.Data
	}
	if !errors.Is(err, fs.ErrNotExist) {
		aside := f.Path + ".unreadable-" + time.Now().UTC().Format("20060102T150405.000")
		log.Printf("%s cannot be read (%v); moving it to %s", f.Path, err, aside)
		_ = os.Rename(f.Path, aside)
	}
	var none Data
	return none
}

// Save replaces the file atomically.
func (f File[Data]) Save(data Data) error {
	text, err := json.Marshal(stored[Data]{f.Version, data})
	if err == nil {
		err = os.MkdirAll(filepath.Dir(f.Path), 0o700)
	}
	if err == nil {
		err = files.WriteAtomic(f.Path, text, 0o600)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be saved: %w", f.Path, err)
	}
	return nil
}
