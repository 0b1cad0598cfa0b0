// Package kept stores the output of a session's commands in files that ordinary tools can read, within limits.
package kept

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"unicode/utf8"
)

// Limits bounds a folder.
type Limits struct {
	// File is how much of its end a finished file holds. One that is being written grows to twice that.
	File int64
	// Bytes and Files bound the finished files together. The oldest go first.
	Bytes int64
	Files int
}

// Usual is a session's limits.
var Usual = Limits{File: 10 << 20, Bytes: 200 << 20, Files: 500}

var errRemoved = errors.New("its file has been removed")

// Folder is safe for concurrent use. It is made on disk when its first file is.
type Folder struct {
	Path   string
	Limits Limits

	mu       sync.Mutex
	removed  bool
	finished []*File
	size     int64
}

// Create starts a file. A failure, then or later, shows in the file's Check.
func (f *Folder) Create(name string) *File {
	file := &File{Path: filepath.Join(f.Path, name), folder: f}
	file.open, file.err = f.create(file.Path)
	return file
}

func (f *Folder) create(path string) (*os.File, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.removed {
		return nil, errRemoved
	}
	if err := os.MkdirAll(f.Path, 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o600)
}

// Remove deletes the folder for good.
func (f *Folder) Remove() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.removed = true
	_ = os.RemoveAll(f.Path)
}

func (f *Folder) finish(file *File) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.finished, f.size = append(f.finished, file), f.size+file.size
	for f.size > f.Limits.Bytes || len(f.finished) > f.Limits.Files {
		_ = os.Remove(f.finished[0].Path)
		f.finished, f.size = f.finished[1:], f.size-f.finished[0].size
	}
}

// File holds the end of a text. It is not safe for concurrent use.
type File struct {
	Path string

	folder        *Folder
	open          *os.File
	dropped, size int64
	err           error
}

// Write never fails, so that a full disk does not stop the command.
func (f *File) Write(p []byte) (int, error) {
	if f.err == nil {
		f.fail(f.add(p))
	}
	return len(p), nil
}

func (f *File) add(p []byte) error {
	_, err := f.open.Write(p)
	f.size += int64(len(p))
	if err == nil && f.size >= 2*f.folder.Limits.File {
		return f.trim()
	}
	return err
}

// fail gives the space back, since a file that stops short would pass for the whole output.
func (f *File) fail(err error) {
	if err != nil {
		f.err = err
		_ = f.open.Close()
		_ = os.Remove(f.Path)
	}
}

// Close finishes the file, which may be removed from then on to make room.
func (f *File) Close() {
	if f.err == nil && f.size > f.folder.Limits.File {
		f.fail(f.trim())
	}
	if f.err == nil {
		_ = f.open.Close()
		f.folder.finish(f)
	}
}

// trim moves the end to a new file, so that a reader of the old one is not disturbed.
func (f *File) trim() error {
	from, err := f.boundary(f.size - f.folder.Limits.File)
	if err != nil {
		return err
	}
	draft, err := f.folder.create(f.Path + ".new")
	if err != nil {
		return err
	}
	old := f.open
	defer func() { _ = old.Close() }()
	f.open, f.dropped, f.size = draft, f.dropped+from, f.size-from
	if _, err = old.Seek(from, io.SeekStart); err == nil {
		_, err = io.Copy(draft, old)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	// A rename over a file makes ext4 write the new one out at once, which would wear the disk for as long as a flood lasts.
	_ = os.Remove(f.Path)
	return os.Rename(draft.Name(), f.Path)
}

// boundary returns the start of a line soon after the offset, or else that of a character.
func (f *File) boundary(offset int64) (int64, error) {
	near := make([]byte, min(4096, f.size-offset-1))
	if _, err := f.open.ReadAt(near, offset); err != nil {
		return 0, err
	}
	at := bytes.IndexByte(near, '\n') + 1
	for at < len(near) && !utf8.RuneStart(near[at]) {
		at++
	}
	return offset + int64(at), nil
}

// Whole reports whether the file still has the beginning of the text.
func (f *File) Whole() bool { return f.dropped == 0 }

// Check says why the file cannot be read, if so.
func (f *File) Check() error {
	if f.err != nil {
		return f.err
	}
	if _, err := os.Stat(f.Path); err != nil {
		return errRemoved
	}
	return nil
}

// CopyFrom writes what is left of the text from that offset in it.
func (f *File) CopyFrom(offset int64, to io.Writer) error {
	file, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	_, err = io.Copy(to, io.NewSectionReader(file, max(0, offset-f.dropped), f.size))
	return err
}
