//go:build linux

package handover

import (
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type given struct {
	giver    *net.UnixConn
	taken    net.Conn
	to, from *os.File // the engine's ends
	ended    chan error
}

func give(t *testing.T) given {
	address := &net.UnixAddr{Name: filepath.Join(t.TempDir(), "s")}
	l := Listener{must(net.ListenUnix("unix", address))}
	t.Cleanup(func() { _ = l.Close() })
	_ = must(net.DialUnix("unix", nil, address)).Close() // one that gives nothing
	in, to, inErr := os.Pipe()
	from, out, outErr := os.Pipe()
	must(0, errors.Join(inErr, outErr))
	g := given{giver: must(net.DialUnix("unix", nil, address)), to: to, from: from, ended: make(chan error, 1)}
	go func() { g.ended <- errors.Join(Give(g.giver, in, out), in.Close(), out.Close()) }()
	g.taken = must(l.Accept())
	return g
}

func TestBytesPassBothWaysUntilTheTakerCloses(t *testing.T) {
	g := give(t)
	must(g.to.WriteString("question"))
	must(0, g.to.Close())
	question := must(io.ReadAll(g.taken))
	must(io.WriteString(g.taken, "answer"))
	must(0, g.taken.Close())
	if answer, err := must(io.ReadAll(g.from)), <-g.ended; string(question) != "question" || string(answer) != "answer" || err != nil {
		t.Errorf("got %q and %q, %v", question, answer, err)
	}
}

func TestADeadlineEndsOneReadAndTheGiversEndAllOfThem(t *testing.T) {
	g := give(t)
	must(0, g.taken.SetDeadline(time.Now().Add(time.Millisecond)))
	_, err := g.taken.Read(make([]byte, 1))
	if late, ok := errors.AsType[*net.OpError](err); !ok || !late.Timeout() {
		t.Errorf("a deadline gave %#v", err)
	}
	must(0, g.taken.SetDeadline(time.Time{}))
	must(0, g.giver.Close())
	if _, err := g.taken.Read(make([]byte, 1)); err == nil || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("the giver's end gave %v", err)
	}
	if rest := must(io.ReadAll(g.from)); len(rest) > 0 {
		t.Errorf("the engine got %q", rest)
	}
}
