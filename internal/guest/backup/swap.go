//go:build linux

package backup

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"computer-mcp/internal/api"
)

// workFolder is in home, since only within one volume does a rename move files. The names in it say how far a
// restore has got, so that one which is killed at any point can be finished. The 1 is the version of that layout.
const (
	workFolder = ".computer-mcp-restore-1"

	idFile   = "id"
	draft    = "draft"    // is being unpacked, and counts for nothing
	ready    = "ready"    // is the new home, whole; the old one's entries are moving to old
	arriving = "arriving" // is the same once they have; its entries are moving to home
	old      = "old"
	givenUp  = "given-up"
)

// rename is replaced by tests, to fail or stop at each step.
var rename = os.Rename

func (h Home) work(name string) string { return filepath.Join(h.Path, workFolder, name) }

func (h Home) has(name string) bool {
	_, err := os.Lstat(h.work(name))
	return err == nil
}

// HasLeftovers reports whether there is anything to swap or clear.
func (h Home) HasLeftovers() bool { return h.has("") }

// Due reports whether a restore has been committed, and is not yet in place.
func (h Home) Due() bool { return h.has(ready) || h.has(arriving) }

// RestoreID returns that of the staged restore.
func (h Home) RestoreID() string {
	id, _ := os.ReadFile(h.work(idFile))
	return string(id)
}

// Commit makes the staged home the one that Swap puts in place. It needs root, as all that follows does.
func (h Home) Commit() error {
	if err := rename(h.work(filepath.Join(draft, api.BackupHome)), h.work(ready)); err != nil {
		return err
	}
	_ = h.sync() // it is due by now; at worst a power loss takes that back
	return nil
}

// Swap puts a committed home in place, from wherever an earlier try ended. Nothing else may be using home. After
// an error the old home is back, unless the restore is still Due.
func (h Home) Swap() error {
	err := h.forward()
	if err == nil {
		return nil
	}
	if undoErr := h.back(); undoErr != nil {
		return fmt.Errorf("%w, and then %w; nothing is lost, but the files are divided between home and %s", err, undoErr, h.work(""))
	}
	return err
}

func (h Home) forward() error {
	if h.has(ready) {
		if err := moveEntries(h.Path, h.work(old)); err != nil {
			return err
		}
		if err := rename(h.work(ready), h.work(arriving)); err != nil {
			return err
		}
	}
	if !h.has(arriving) {
		return nil
	}
	info, err := os.Stat(h.work(arriving))
	if err == nil {
		err = moveEntries(h.work(arriving), h.Path)
	}
	if err != nil {
		return err
	}
	// Some volumes do not let their top folder be changed.
	owner := info.Sys().(*syscall.Stat_t)
	_, _ = os.Chown(h.Path, int(owner.Uid), int(owner.Gid)), os.Chmod(h.Path, info.Mode())
	return os.Remove(h.work(arriving))
}

func (h Home) back() error {
	if h.has(arriving) {
		if err := moveEntries(h.Path, h.work(arriving)); err != nil {
			return err
		}
		if err := rename(h.work(arriving), h.work(ready)); err != nil {
			return err
		}
	}
	if err := moveEntries(h.work(old), h.Path); err != nil {
		return err
	}
	return rename(h.work(ready), h.work(givenUp))
}

func moveEntries(from, to string) error {
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		if err == nil && entry.Name() != workFolder {
			err = rename(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()))
		}
	}
	return err
}

// Clear removes a draft, or the home that a restore has replaced.
func (h Home) Clear() error {
	if h.Due() {
		return errors.New("another restore is about to take effect; try again when it has")
	}
	if h.HasLeftovers() {
		_ = h.sync() // so that the renames outlast the old files
	}
	return os.RemoveAll(h.work(""))
}
