// Package store keeps the daemon's own files in the home volume. Each carries the version of its format.
package store

import (
	"cmp"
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
	"computer-mcp/internal/guest/system/home"
)

// Path returns where a stored file or folder of that name lives.
func Path(name string) string { return filepath.Join(api.Home, ".computer-mcp", name) }

// File is a JSON file that only its user can read.
type File[Data any] struct {
	Path    string
	Version int

	unread error // of the last Load
}

type stored[Data any] struct {
	Version int  `json:"version"`
	Data    Data `json:"data"`
}

// Load returns the file's data, or the zero value if there is none. A file that is corrupt, or in
// a format that this program does not know, is set aside so that the next Save does not destroy it.
// A file that cannot be opened may be sound, so it stays where it is, and that is an error.
func (f *File[Data]) Load() (Data, error) {
	data, err := f.load()
	f.unread = err
	return data, err
}

func (f *File[Data]) load() (Data, error) {
	var none Data
	text, err := Read(f.Path)
	if text == nil {
		return none, err
	}
	var content stored[Data]
	err = json.Unmarshal(text, &content)
	if err == nil && content.Version != f.Version {
		err = fmt.Errorf("its format is version %d, not %d", content.Version, f.Version)
	}
	if err == nil {
		return content.Data, nil
	}
	aside := f.Path + ".unreadable-" + time.Now().UTC().Format("20060102T150405.000")
	log.Printf("%s cannot be used (%v); moving it to %s", f.Path, err, aside)
	return none, explain(os.Rename(f.Path, aside))
}

// Read returns a stored file's bytes, which are nil if it is missing. An error names the fix.
func Read(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, explain(err)
	}
	return text, nil
}

func explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrPermission):
		return cmp.Or(home.Locked(),
			fmt.Errorf("%w. Nothing is lost; run `sudo chown -R %s: %[3]s && chmod -R u+rwX %[3]s` in shell, and try again", err, api.User, Path("")))
	}
	return fmt.Errorf("%w. The file is left as it is; mend or remove it through shell, and try again", err)
}

// Save replaces the file atomically, unless the last Load failed.
func (f *File[Data]) Save(data Data) error {
	if f.unread != nil {
		return f.unread
	}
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
