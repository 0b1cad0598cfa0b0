package docker

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/docker/docker/pkg/stdcopy"

	"computer-mcp/internal/api"
)

func TestStreamIsExactAndOutlivesTheDial(t *testing.T) {
	f := newFixture(t)
	f.start()
	ctx, cancel := context.WithCancel(t.Context())
	conn := need(f.server().Dial(ctx))(t)
	defer func() { _ = conn.Close() }()
	cancel()
	sent, received := make([]byte, 8<<20), make([]byte, 8<<20)
	need(rand.Read(sent))(t)
	go func() { _, _ = conn.Write(sent) }()
	need(io.ReadFull(conn, received))(t)
	if !bytes.Equal(sent, received) {
		t.Error("the bytes changed on the way")
	}
	f.stop()
	if _, err := conn.Read(received); err == nil {
		t.Error("the stream outlived the container")
	}
}

func TestDialStartsNothing(t *testing.T) {
	f := newFixture(t)
	if _, err := f.server().Dial(t.Context()); !errors.Is(err, api.ErrNotRunning) || f.box() != nil {
		t.Fatalf("missing: %v", err)
	}
	f.start()
	check(t, f.engine.ContainerPause(t.Context(), f.name))
	_, err := f.server().Dial(t.Context())
	wantError(t, err, "docker unpause "+f.name)
	_, err = f.server().Start(t.Context(), nil)
	wantError(t, err, "docker unpause "+f.name)
	check(t, f.engine.ContainerUnpause(t.Context(), f.name))
	f.stop()
	if _, err := f.server().Dial(t.Context()); !errors.Is(err, api.ErrNotRunning) || f.box().State.Running {
		t.Errorf("stopped: %v", err)
	}
}

func TestExecConn(t *testing.T) {
	piece := func(stream stdcopy.StdType, text string) string {
		var framed strings.Builder
		need(stdcopy.NewStdWriter(&framed, stream).Write([]byte(text)))(t)
		return framed.String()
	}
	hello := piece(stdcopy.Stdout, "hel") + piece(stdcopy.Stdout, "") + piece(stdcopy.Stdout, "lo")
	for name, c := range map[string]struct{ stream, output, failure string }{
		"plain":     {hello, "hello", ""},
		"stderr":    {piece(stdcopy.Stderr, "no ") + hello + piece(stdcopy.Stderr, "socket\n"), "hello", "no socket"},
		"flood":     {piece(stdcopy.Stderr, strings.Repeat("x", 9000)), "", strings.Repeat("x", maxComplaint)},
		"cut short": {hello[:len(hello)-1], "hell", "unexpected EOF"},
		"unframed":  {"OCI runtime", "", `the engine sent "OCI runt" in place of a stream header`},
	} {
		for _, source := range []io.Reader{strings.NewReader(c.stream), iotest.OneByteReader(strings.NewReader(c.stream))} {
			output, err := io.ReadAll(&execConn{frames: bufio.NewReader(source)})
			var failure string
			if err != nil {
				failure = err.Error()
			}
			if string(output) != c.output || failure != c.failure {
				t.Errorf("%s: got %q, %v", name, output, err)
			}
		}
	}
}
