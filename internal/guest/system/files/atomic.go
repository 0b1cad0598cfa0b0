//go:build linux

package files

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// WriteAtomic replaces path with a file of exactly this content and mode. A reader, or a start after
// a power loss, finds the old file or the new one. The folder must exist.
func WriteAtomic(path string, data []byte, mode fs.FileMode) error {
	return replace(context.Background(), path, data, func(file *os.File) error { return file.Chmod(mode) }, os.Rename)
}

// like gives a new file the mode and, as far as we may, the owner of the one it replaces.
func like(old fs.FileInfo) func(*os.File) error {
	if old == nil {
		return nil
	}
	return func(file *os.File) error {
		if stat, ok := old.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
			_ = file.Chown(-1, int(stat.Gid))
		}
		return file.Chmod(old.Mode())
	}
}

// replace leaves the mode to the umask when setMode is nil.
func replace(ctx context.Context, path string, data []byte, setMode func(*os.File) error, rename func(draft, path string) error) error {
	dir := filepath.Dir(path)
	mode := fs.FileMode(0o666)
	if setMode != nil {
		mode = 0o600
	}
	temporary := filepath.Join(dir, ".tmp-"+rand.Text())
	file, name, err := draft(temporary, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err == nil && setMode != nil {
		err = setMode(file) // after the write, which would clear a setuid bit
	}
	if err == nil {
		err = file.Sync()
	}
	if err == nil {
		err = name()
	}
	if err = errors.Join(err, file.Close(), ctx.Err()); err == nil {
		err = rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
		return err
	}
	// The file is in place by now, and some folders can be written to but not opened or synced.
	if folder, err := openFolder(dir); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
	return nil
}

// draft makes a file that appears at path only when name is called, so that a kill leaves no part of it behind.
// On a file system that cannot do that, it is there from the start.
func draft(path string, mode fs.FileMode) (file *os.File, name func() error, err error) {
	file, err = os.OpenFile(filepath.Dir(path), os.O_WRONLY|unix.O_TMPFILE, mode)
	if err != nil {
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		return file, func() error { return nil }, err
	}
	return file, func() error {
		return unix.Linkat(unix.AT_FDCWD, fmt.Sprintf("/proc/self/fd/%d", file.Fd()), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
	}, nil
}
