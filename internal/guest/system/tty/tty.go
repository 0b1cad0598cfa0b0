//go:build linux

// Package tty is a terminal with no window: a pseudo-terminal, and an emulator that keeps its screen.
package tty

import (
	"errors"
	"os"
	"os/exec"
	"sync"
	"syscall"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"computer-mcp/internal/guest/system/crash"
)

// The terminal's size, in characters.
const (
	Columns = 120
	Rows    = 40
)

// MaxLine is the most bytes that the kernel takes in a line for a program that reads by lines. It drops the rest silently.
const MaxLine = 4095

// maxQueued is above what the kernel holds of a program's output.
const maxQueued = 128 << 10

// Terminal is safe for concurrent use.
type Terminal struct {
	// Keyboard takes what is typed. A write that does not fit waits, and honours deadlines.
	Keyboard *os.File

	master syscall.RawConn
	// The program's side stays open here too, since only it shows whether input has been read.
	slave  *os.File
	output func([]byte)

	mu         sync.Mutex // held from reading output until it has been drawn and passed on
	emulator   *vt.Emulator
	last       Screen // once the emulator has gone
	buffer     []byte
	cursorKeys bool // whether the program has asked for the arrow keys' other codes
	shownRows  int  // how many rows were above the cursor at the last Look
}

// Open returns a terminal that passes all that is written to it on to output as well.
func Open(output func([]byte)) (*Terminal, error) {
	master, slave, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = master.Close() }()
	t := &Terminal{slave: slave, output: output, buffer: make([]byte, 32<<10)}
	if err := t.connect(master); err != nil {
		_ = slave.Close()
		return nil, err
	}
	emulator := t.newEmulator()
	t.emulator = emulator
	crash.Go(func() { t.answer(emulator) })
	crash.Go(t.pump)
	return t, nil
}

// connect takes a copy of the master that does not block, which the library's does.
func (t *Terminal) connect(master *os.File) error {
	modes, err := t.modes()
	if err != nil {
		return err
	}
	modes.Iflag |= unix.IUTF8
	size := &pty.Winsize{Rows: Rows, Cols: Columns}
	if err := errors.Join(pty.Setsize(master, size), unix.IoctlSetTermios(int(t.slave.Fd()), unix.TCSETS, modes)); err != nil {
		return err
	}
	fd, err := unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return err
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		return errors.Join(err, unix.Close(fd))
	}
	t.Keyboard = os.NewFile(uintptr(fd), "terminal")
	t.master, err = t.Keyboard.SyscallConn()
	return err
}

// Attach makes this the command's terminal. The command must be started in a session of its own.
func (t *Terminal) Attach(cmd *exec.Cmd) {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = t.slave, t.slave, t.slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setctty: true}
	cmd.Env = append(cmd.Env, "TERM=xterm-256color")
}

// Name is the path by which programs have the terminal open.
func (t *Terminal) Name() string { return t.slave.Name() }

// answer passes on the emulator's replies to questions, such as where the cursor is. The emulator waits for each
// to be taken, so one that does not fit is dropped.
func (t *Terminal) answer(emulator *vt.Emulator) {
	reply := make([]byte, 256)
	for {
		n, err := emulator.Read(reply)
		if err != nil {
			return
		}
		_ = t.master.Control(func(fd uintptr) { _, _ = unix.Write(int(fd), reply[:n]) })
	}
}

func (t *Terminal) pump() {
	for open := true; open; {
		err := t.master.Read(func(fd uintptr) bool {
			_, err := t.readOnce(fd)
			open = err == nil || errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR)
			return !errors.Is(err, unix.EAGAIN)
		})
		open = open && err == nil
	}
}

func (t *Terminal) readOnce(fd uintptr) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.emulator == nil {
		return 0, os.ErrClosed
	}
	n, err := unix.Read(int(fd), t.buffer)
	if n <= 0 {
		return 0, errors.Join(err, os.ErrClosed)
	}
	crash.Contain(func() { _, _ = t.emulator.Write(adapt(t.buffer[:n])) })
	t.output(t.buffer[:n])
	return n, nil
}

// CatchUp returns once all that has been written or echoed so far is on the screen.
func (t *Terminal) CatchUp() {
	_ = t.master.Control(func(fd uintptr) {
		for total := 0; total < maxQueued; {
			n, err := t.readOnce(fd)
			if err != nil {
				return
			}
			total += n
		}
	})
}

// Unread reports whether input waits for the program. A line that has no Enter yet does not, unless the terminal is Raw.
func (t *Terminal) Unread() (waits bool) {
	t.onSlave(func(fd int) {
		polled := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
		_, _ = unix.Poll(polled, 0)
		waits = polled[0].Revents&unix.POLLIN != 0
	})
	return waits
}

// Raw reports whether the program takes each key as it comes, and not whole lines.
func (t *Terminal) Raw() bool {
	modes, err := t.modes()
	return err == nil && modes.Lflag&unix.ICANON == 0
}

// Echoes reports whether the kernel shows what is typed.
func (t *Terminal) Echoes() bool {
	modes, err := t.modes()
	return err == nil && modes.Lflag&unix.ECHO != 0
}

// HidesLine reports whether the program reads a line with no echo, as for a password.
func (t *Terminal) HidesLine() bool {
	modes, err := t.modes()
	return err == nil && modes.Lflag&(unix.ICANON|unix.ECHO) == unix.ICANON
}

func (t *Terminal) modes() (modes *unix.Termios, err error) {
	err = os.ErrClosed
	t.onSlave(func(fd int) { modes, err = unix.IoctlGetTermios(fd, unix.TCGETS) })
	return modes, err
}

func (t *Terminal) onSlave(use func(fd int)) {
	if raw, err := t.slave.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { use(int(fd)) })
	}
}

// Close hangs the terminal up. Its last screen can still be looked at.
func (t *Terminal) Close() {
	t.CatchUp()
	t.mu.Lock()
	t.last = t.screen()
	_ = t.emulator.Close()
	t.emulator, t.buffer = nil, nil
	t.mu.Unlock()
	_ = t.Keyboard.Close()
	_ = t.slave.Close()
}
