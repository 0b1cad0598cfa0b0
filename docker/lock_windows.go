package docker

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// heldElsewhere tries to take the file's lock, which lasts until the file is closed.
func heldElsewhere(file *os.File) bool {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped))
	return errors.Is(err, windows.ERROR_LOCK_VIOLATION)
}
