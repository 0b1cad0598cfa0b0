//go:build linux

// Package handover gives the daemon another process's input and output as a connection, so that no process copies between them.
package handover

import (
	"errors"
	"io"
	"net"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"computer-mcp/internal/guest/system/crash"
)

const (
	pipeSize  = 1 << 20
	giveLimit = 10 * time.Second
)

// Give passes both files to a Listener, and returns when it has closed them. It closes them when the caller ends.
func Give(to *net.UnixConn, in, out *os.File) error {
	if _, _, err := to.WriteMsgUnix([]byte{0}, unix.UnixRights(int(in.Fd()), int(out.Fd())), nil); err != nil {
		return err
	}
	_, err := io.Copy(io.Discard, to)
	return err
}

// Listener accepts what Give passes.
type Listener struct{ *net.UnixListener }

// Accept passes over a caller that gives nothing.
func (l Listener) Accept() (net.Conn, error) {
	for {
		giver, err := l.AcceptUnix()
		if err != nil {
			return nil, err
		}
		files := receive(giver)
		if len(files) == 2 {
			c := &conn{Conn: giver, in: files[0], out: files[1]}
			crash.Go(func() {
				_, _ = io.Copy(io.Discard, giver)
				_ = c.Close()
			})
			return c, nil
		}
		for _, file := range files {
			_ = file.Close()
		}
		_ = giver.Close()
	}
}

func receive(giver *net.UnixConn) (files []*os.File) {
	_ = giver.SetReadDeadline(time.Now().Add(giveLimit))
	defer func() { _ = giver.SetReadDeadline(time.Time{}) }()
	control := make([]byte, unix.CmsgSpace(2*4))
	_, length, _, _, _ := giver.ReadMsgUnix(make([]byte, 1), control)
	messages, _ := unix.ParseSocketControlMessage(control[:length])
	for _, message := range messages {
		fds, _ := unix.ParseUnixRights(&message)
		for _, fd := range fds {
			_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETPIPE_SZ, pipeSize) // it may be a socket
			_ = unix.SetNonblock(fd, true)                                 // for deadlines, and so that Close ends a read
			files = append(files, os.NewFile(uintptr(fd), "stream"))
		}
	}
	return files
}

type conn struct {
	net.Conn // to the giver
	in, out  *os.File
}

func (c *conn) Read(p []byte) (int, error)  { return asNetwork(c.in.Read(p)) }
func (c *conn) Write(p []byte) (int, error) { return asNetwork(c.out.Write(p)) }

// asNetwork makes an error a net.Error, by which net/http tells a deadline from a failure.
func asNetwork(n int, err error) (int, error) {
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return n, &net.OpError{Op: failure.Op, Net: "pipe", Err: failure.Err}
	}
	return n, err
}

func (c *conn) Close() error { return errors.Join(c.in.Close(), c.out.Close(), c.Conn.Close()) }

func (c *conn) SetReadDeadline(t time.Time) error  { return c.in.SetReadDeadline(t) }
func (c *conn) SetWriteDeadline(t time.Time) error { return c.out.SetWriteDeadline(t) }
func (c *conn) SetDeadline(t time.Time) error {
	return errors.Join(c.SetReadDeadline(t), c.SetWriteDeadline(t))
}
