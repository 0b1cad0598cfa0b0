package transfer

import (
	"archive/tar"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// folder is a folder that a copy is landing in.
type folder struct {
	root  *os.Root
	file  *os.File // the same folder, for system calls that os.Root lacks
	path  string
	entry string // its name in the archive
	isNew bool
	names map[string]string // that have landed, by folded form

	// These are applied last, since filling a folder needs write permission and changes its time.
	mode     fs.FileMode
	modified time.Time
}

func openFolder(path string) (*folder, error) {
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, err
	}
	return (&folder{root: root, path: path}).opened()
}

func (f *folder) opened() (*folder, error) {
	var err error
	if f.file, err = f.root.Open("."); err != nil {
		_ = f.root.Close()
	}
	return f, err
}

// enter opens a subfolder, which it makes unless old describes one. One that was there keeps its own mode.
func (f *folder) enter(name string, header *tar.Header, old fs.FileInfo) (_ *folder, err error) {
	sub := &folder{
		path: filepath.Join(f.path, name), entry: header.Name, isNew: old == nil,
		mode: fs.FileMode(header.Mode).Perm(), modified: header.ModTime,
	}
	if old == nil {
		err = f.root.Mkdir(name, 0o700)
	} else {
		sub.mode = old.Mode()
		if sub.mode&0o700 != 0o700 {
			_ = f.root.Chmod(name, sub.mode|0o700)
		}
	}
	if err == nil {
		sub.root, err = f.root.OpenRoot(name)
	}
	if err != nil {
		return nil, err
	}
	return sub.opened()
}

func (f *folder) close() error {
	if f.entry != "" {
		// Either fails on a folder that somebody else owns, whose files have landed all the same.
		_ = f.root.Chtimes(".", time.Time{}, f.modified)
		_ = f.root.Chmod(".", f.mode)
	}
	return errors.Join(f.file.Close(), f.root.Close())
}

// collision returns why a name cannot land beside an earlier one, or "".
func (f *folder) collision(name string, rules Rules) string {
	if !rules.FoldsCase {
		return ""
	}
	folded := Fold(name)
	earlier, seen := f.names[folded]
	if !seen {
		if f.names == nil {
			f.names = map[string]string{}
		}
		f.names[folded] = name
		return ""
	}
	// A Mac's volume may or may not ignore case.
	a, _ := f.root.Lstat(earlier)
	if b, _ := f.root.Lstat(name); !rules.Windows && (a == nil || b == nil || !os.SameFile(a, b)) {
		return ""
	}
	return "its name collides here with " + earlier
}

// publish has create make an entry under a temporary name, then renames that.
func (f *folder) publish(name string, create func(temporary string) error) error {
	temporary := ".computer-mcp-" + rand.Text()
	err := create(temporary)
	if err == nil {
		err = f.root.Rename(temporary, name)
	}
	if err != nil {
		_ = f.root.Remove(temporary)
	}
	return err
}

func (f *folder) link(name string, header *tar.Header, replace bool) error {
	create := func(name string) error {
		err := f.root.Symlink(header.Linkname, name)
		if err == nil {
			f.setLinkTime(name, header.ModTime)
		}
		return err
	}
	if replace {
		return f.publish(name, create)
	}
	return create(name)
}

// writeNamed lands a file by way of a temporary one.
func (f *folder) writeNamed(name string, fill func(*os.File) error, modified time.Time) error {
	return f.publish(name, func(temporary string) error {
		file, err := f.root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		if err := errors.Join(fill(file), file.Close()); err != nil {
			return err
		}
		return f.root.Chtimes(temporary, time.Time{}, modified)
	})
}
