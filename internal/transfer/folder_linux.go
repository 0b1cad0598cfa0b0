package transfer

import (
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// write lands a file that has no name until it is whole, so that not even a kill leaves part of it behind.
func (f *folder) write(name string, replace bool, fill func(*os.File) error, modified time.Time) error {
	dir := int(f.file.Fd())
	fd, err := unix.Openat(dir, ".", unix.O_WRONLY|unix.O_TMPFILE|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return f.writeNamed(name, fill, modified)
	}
	file := os.NewFile(uintptr(fd), name)
	defer func() { _ = file.Close() }()
	if err := fill(file); err != nil {
		return err
	}
	self := "/proc/self/fd/" + strconv.Itoa(fd)
	if err := unix.UtimesNano(self, times(modified)); err != nil {
		return err
	}
	link := func(name string) error { return unix.Linkat(unix.AT_FDCWD, self, dir, name, unix.AT_SYMLINK_FOLLOW) }
	if replace {
		return f.publish(name, link)
	}
	return link(name)
}

func (f *folder) setLinkTime(name string, modified time.Time) {
	_ = unix.UtimesNanoAt(int(f.file.Fd()), name, times(modified), unix.AT_SYMLINK_NOFOLLOW)
}

func times(modified time.Time) []unix.Timespec {
	spec, _ := unix.TimeToTimespec(modified)
	return []unix.Timespec{{Nsec: unix.UTIME_OMIT}, spec}
}
