//go:build linux

// Package files lists, reads, writes and edits files for an agent, and words the replies.
package files

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// Place is where a session stands.
type Place struct {
	Home, Cwd string
	// MaxShortSide bounds the shorter side of images. Zero is no bound.
	MaxShortSide int
}

// Resolve makes a path absolute: ~ is home, and a relative path starts at the working folder. As for a
// command, .. after a link leads to the parent of the link's target.
func (p Place) Resolve(path string) string {
	at := p.Cwd
	switch {
	case path == "~" || strings.HasPrefix(path, "~/"):
		at, path = p.Home, path[1:]
	case filepath.IsAbs(path):
		at = "/"
	}
	for {
		before, after, up := strings.Cut("/"+path+"/", "/../")
		at = filepath.Join(at, before)
		if !up {
			return at
		}
		if _, err := os.Readlink(at); err == nil {
			target, _ := filepath.EvalSymlinks(at)
			at = cmp.Or(target, at)
		}
		at, path = filepath.Dir(at), strings.TrimRight(after, "/")
	}
}

// Existing resolves a path that must exist. The information is that of a link's target.
func (p Place) Existing(path string) (string, fs.FileInfo, error) {
	path = p.Resolve(path)
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil, missing(path)
	}
	if err != nil {
		return "", nil, failure("open", path, err)
	}
	return path, info, nil
}

// Folder resolves a path that must be a folder which commands can run in.
func (p Place) Folder(path string) (string, error) {
	path, info, err := p.Existing(path)
	if err != nil {
		return "", err
	}
	if !info.IsDir() {
		return "", fmt.Errorf("%s is a %s, not a folder; give a folder such as %s", path, kind(info.Mode()), filepath.Dir(path))
	}
	if err := unix.Access(path, unix.X_OK); err != nil {
		return "", failure("enter", path, err)
	}
	return path, nil
}

// open opens a regular file. Anything else is refused unopened, since opening a pipe or a device can
// block or have effects.
func (p Place) open(path string) (*os.File, fs.FileInfo, error) {
	if path == "" {
		return nil, nil, errNoPath
	}
	path, info, err := p.Existing(path)
	if err == nil {
		err = regular(path, info)
	}
	if err != nil {
		return nil, nil, err
	}
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY, 0)
	if err != nil {
		return nil, nil, failure("read", path, err)
	}
	return file, info, nil
}
