//go:build unix

package docker

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// heldElsewhere tries to take the file's lock, which lasts until the file is closed.
func heldElsewhere(file *os.File) bool {
	return errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK)
}
