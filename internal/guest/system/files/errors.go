//go:build linux

package files

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"golang.org/x/sys/unix"
)

const otherTools = "use shell to work with it, or file_transfer to copy it to the host"

var errNoPath = errors.New("path is empty; name a file")

// failure words a system error, without the name of the call or of a temporary file.
func failure(verb, path string, err error) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if strings.ContainsRune(path, 0) {
		return fmt.Errorf("the path %q holds a NUL character; leave that out", path)
	}
	var errno unix.Errno
	if errors.As(err, &errno) {
		err = errno
	}
	advice := "look into it with shell"
	switch errno {
	case unix.EACCES, unix.EPERM:
		advice = "use shell with sudo"
	case unix.ENOSPC, unix.EDQUOT:
		advice = "free some space with shell and try again"
	case unix.EROFS:
		advice = "choose a place under ~"
	case unix.ENOTDIR:
		advice = "a part of the path is a file, so check it with list_files"
	case unix.ENAMETOOLONG:
		advice = "use a shorter name"
	}
	return fmt.Errorf("cannot %s %s: %w; %s", verb, path, err, advice)
}

func regular(path string, info fs.FileInfo) error {
	switch {
	case info.Mode().IsRegular():
		return nil
	case info.IsDir():
		return fmt.Errorf("%s is a folder, not a file; see what it holds with list_files", path)
	}
	return fmt.Errorf("%s is a %s, not a regular file; use shell on it, and file_transfer for what that saves to a file", path, kind(info.Mode()))
}

func kind(mode fs.FileMode) string {
	switch {
	case mode.IsDir():
		return "folder"
	case mode&fs.ModeSymlink != 0:
		return "link"
	case mode&fs.ModeNamedPipe != 0:
		return "pipe"
	case mode&fs.ModeSocket != 0:
		return "socket"
	case mode&fs.ModeDevice != 0:
		return "device"
	}
	return "file"
}
