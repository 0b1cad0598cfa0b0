package docker

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
)

// The engine puts a header before each piece of output: the stream's number, three zeros and the length.
const (
	headerSize   = 8
	stdoutStream = 1
	lastStream   = 3 // 2 is stderr, and 3 the engine's own errors
	maxComplaint = 2048
)

// execConn reads a command's stdout straight into the caller's buffer. What the command wrote to stderr
// becomes the error at the end of the stream.
type execConn struct {
	net.Conn
	frames    *bufio.Reader
	stream    byte
	left      int64 // bytes of the current piece
	complaint []byte
}

func (c *execConn) Read(p []byte) (int, error) {
	for len(p) > 0 {
		if c.left == 0 {
			if err := c.nextPiece(); err != nil {
				return 0, c.explain(err)
			}
			continue
		}
		n, err := c.frames.Read(p[:min(int64(len(p)), c.left)])
		c.left -= int64(n)
		if c.stream == stdoutStream {
			return n, c.explain(err)
		}
		c.complaint = append(c.complaint, p[:min(n, maxComplaint-len(c.complaint))]...)
		if err != nil {
			return 0, c.explain(err)
		}
	}
	return 0, nil
}

// nextPiece peeks, so that a read deadline within a header loses nothing.
func (c *execConn) nextPiece() error {
	header, err := c.frames.Peek(headerSize)
	if err != nil {
		return err
	}
	if header[0] > lastStream {
		return fmt.Errorf("the engine sent %q in place of a stream header", header)
	}
	c.stream, c.left = header[0], int64(binary.BigEndian.Uint32(header[4:]))
	_, err = c.frames.Discard(headerSize)
	return err
}

func (c *execConn) explain(err error) error {
	var network net.Error
	if err == nil || errors.As(err, &network) && network.Timeout() {
		return err
	}
	if complaint := bytes.TrimSpace(c.complaint); len(complaint) > 0 {
		return errors.New(string(complaint))
	}
	if errors.Is(err, io.EOF) && c.left > 0 {
		return io.ErrUnexpectedEOF
	}
	return err
}
