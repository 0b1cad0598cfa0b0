package transfer

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
)

// Land makes a new file of exactly size bytes from the reader, whole or not at all.
func Land(path string, r io.Reader, size int64) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	dir, err := openFolder(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { _ = dir.close() }()
	err = dir.write(filepath.Base(path), false, func(file *os.File) error {
		if _, err := io.CopyN(file, r, size); err != nil {
			return err
		}
		return file.Chmod(0o644)
	}, time.Now())
	if err != nil {
		return fmt.Errorf("%s was not written: %w", path, err)
	}
	return nil
}

// WritePrivate puts a file that only its user can read at the path, in place of any that is there. Whatever
// goes wrong, a power loss included, the path has the old file or the whole new one.
func WritePrivate(path string, fill func(*os.File) error) error {
	dir, err := openFolder(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { _ = dir.close() }()
	err = dir.write(filepath.Base(path), true, func(file *os.File) error {
		if err := fill(file); err != nil {
			return err
		}
		return file.Sync()
	}, time.Now())
	if err == nil {
		_ = dir.file.Sync() // not every system can
	}
	return err
}
