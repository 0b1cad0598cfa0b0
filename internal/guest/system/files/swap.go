//go:build linux

package files

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"computer-mcp/internal/wait"
)

var (
	errChanged = errors.New("another program keeps changing it")
	errInUse   = errors.New("another program has it open for writing, and would go on writing to the old copy")
)

func overtaken(err error) bool { return errors.Is(err, errChanged) || errors.Is(err, errInUse) }

// lateWriterLimit is the wait for a program that opened a file just as it was replaced.
const lateWriterLimit = 500 * time.Millisecond

// original is a file as an edit read it.
//
// Other programs take no lock that an edit could share. But the kernel grants a lease only on a file that nobody has
// open for writing, and holds back whoever opens it so until the lease ends. Only a file's owner gets one, and not on
// every file system. Without it, changes are still noticed, but an idle writer is not.
type original struct {
	file *os.File
	data []byte
}

// supersede renames the draft over the file, unless that would lose another program's writing.
func (o original) supersede(draft, path string) error {
	err := o.lease(unix.F_RDLCK)
	if errors.Is(err, unix.EAGAIN) {
		return errInUse
	}
	leased := err == nil
	defer func() { _ = o.lease(unix.F_UNLCK) }()
	if err := o.stillAt(path); err != nil {
		return err
	}
	if leased && o.awaited() {
		return errChanged
	}
	return os.Rename(draft, path)
}

func (o original) lease(kind int) error {
	_, err := unix.FcntlInt(o.file.Fd(), unix.F_SETLEASE, kind)
	return err
}

// awaited reports whether a writer is waiting for the lease to end.
func (o original) awaited() bool {
	kind, err := unix.FcntlInt(o.file.Fd(), unix.F_GETLEASE, 0)
	return err != nil || kind != unix.F_RDLCK
}

// stillAt compares bytes, since a file's times are too coarse to show every change.
func (o original) stillAt(path string) error {
	added, err := o.added(1)
	if err != nil {
		return err
	}
	was, err := o.file.Stat()
	if err != nil {
		return err
	}
	is, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && (len(added) > 0 || !os.SameFile(was, is)) {
		return errChanged
	}
	return err
}

// added returns up to that many of the bytes that have been appended. Any other change is errChanged.
func (o original) added(most int64) ([]byte, error) {
	now, err := io.ReadAll(io.NewSectionReader(o.file, 0, int64(len(o.data))+most))
	if err != nil {
		return nil, err
	}
	added, kept := bytes.CutPrefix(now, o.data)
	if !kept {
		return nil, errChanged
	}
	return added, nil
}

// carryOver serves a program that opened the file in the instant between the last check and the rename. What it
// appended to the old copy is appended to the new one. An error means that some of its writing may be lost.
func (o original) carryOver(path string) error {
	const most = 1 << 20
	closed := wait.Until(context.Background(), lateWriterLimit, func() bool { return !errors.Is(o.lease(unix.F_RDLCK), unix.EAGAIN) })
	added, err := o.added(most)
	if len(added) > 0 {
		err = appendTo(path, added)
	}
	if err == nil && (!closed || len(added) == most) {
		return errInUse
	}
	return err
}

func appendTo(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
