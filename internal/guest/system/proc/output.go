//go:build linux

package proc

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"reflect"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"computer-mcp/internal/guest/system/crash"
)

// linger is how long a pipe that a descendant still holds is read after the leader's exit. It lets a
// filter, as in `exec > >(tee log)`, pass on the last lines.
const linger = 30 * time.Millisecond

var buffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// output stands in for the pipes of os/exec, whose Wait either waits for every descendant or closes
// the pipe under them.
type output struct {
	r, w      *os.File
	to        io.Writer
	delivered chan struct{}
}

type outputs []*output

func pipeOutputs(cmd *exec.Cmd) (outputs, error) {
	var all outputs
	for _, stream := range []*io.Writer{&cmd.Stdout, &cmd.Stderr} {
		if _, isFile := (*stream).(*os.File); isFile || *stream == nil {
			continue
		}
		if len(all) > 0 && reflect.ValueOf(*stream).Comparable() && all[0].to == *stream {
			*stream = all[0].w
			continue
		}
		r, w, err := os.Pipe()
		if err != nil {
			return all, err
		}
		all = append(all, &output{r: r, w: w, to: *stream, delivered: make(chan struct{})})
		*stream = w
	}
	return all, nil
}

func (all outputs) abandon() {
	for _, o := range all {
		_ = o.r.Close()
		_ = o.w.Close()
	}
}

func (all outputs) begin() {
	for _, o := range all {
		_ = o.w.Close()
		crash.Go(o.pump)
	}
}

func (all outputs) finish() {
	deadline := time.Now().Add(linger)
	for _, o := range all {
		_ = o.r.SetReadDeadline(deadline) // fails if the pipe has ended already
	}
	for _, o := range all {
		<-o.delivered
	}
}

func (o *output) pump() {
	defer func() { _ = o.r.Close() }()
	if errors.Is(o.deliver(o.r), os.ErrDeadlineExceeded) {
		// On a busy machine the deadline can pass with the leader's last words still in the pipe.
		_ = o.r.SetReadDeadline(time.Time{})
		_ = o.deliver(io.LimitReader(o.r, Pending(o.r)))
	}
	o.to = nil
	close(o.delivered)
	_, _ = io.Copy(io.Discard, o.r)
}

// deliver goes on when the writer fails, since the child would otherwise block.
func (o *output) deliver(r io.Reader) error {
	buffer := buffers.Get().(*[32 << 10]byte)
	defer buffers.Put(buffer)
	for {
		n, err := r.Read(buffer[:])
		if n > 0 {
			crash.Contain(func() { _, _ = o.to.Write(buffer[:n]) })
		}
		if err != nil {
			return err
		}
	}
}

// Pending returns how many bytes wait in a pipe, given either of its ends.
func Pending(pipe *os.File) int64 {
	var n uint32
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { n, _ = unix.IoctlGetUint32(int(fd), unix.TIOCINQ) })
	}
	return int64(n)
}
