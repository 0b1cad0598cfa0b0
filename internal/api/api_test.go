package api

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
)

// serve returns a client of the server, and a channel that gets each stream that the client dials.
func serve(t *testing.T, s *Server) (*Client, <-chan net.Conn) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = s.Serve(l) }()
	streams := make(chan net.Conn, 10)
	c := NewClient(func(context.Context) (net.Conn, error) {
		conn, err := net.Dial("tcp", l.Addr().String())
		streams <- conn
		return conn, err
	})
	t.Cleanup(func() { c.Close(); _ = l.Close() })
	return c, streams
}

func TestBytesTravelBothWays(t *testing.T) {
	s := NewServer("1")
	Handle(s, OpWriteFile, func(_ context.Context, r *Request[WriteFile]) (Reply, error) {
		return Reply{Text: []string{r.Session, r.Body.Path}, Image: r.Body.Content}, nil
	})
	c, _ := serve(t, s)
	content := bytes.Repeat([]byte{0, 255}, MaxWriteBytes/2)
	reply, err := Call(t.Context(), c, OpWriteFile, "id", WriteFile{Path: "p", Content: content})
	if err != nil || strings.Join(reply.Text, " ") != "id p" || !bytes.Equal(reply.Image, content) {
		t.Fatalf("got %q and %d bytes, %v", reply.Text, len(reply.Image), err)
	}
	if _, err := Call(t.Context(), c, OpWriteFile, "id", WriteFile{Content: make([]byte, MaxFrame)}); !errors.Is(err, errFrameSize) {
		t.Fatalf("oversized: %v", err)
	}
	if _, err := Call(t.Context(), c, OpShell, "id", Shell{}); !errors.Is(err, ErrUnsupported) {
		t.Fatalf("unknown operation: %v", err)
	}
}

func TestAFailedCallStillReportsItsScreen(t *testing.T) {
	s := NewServer("1")
	Handle(s, OpObserve, func(_ context.Context, r *Request[Observe]) (Reply, error) {
		r.Opened = &ScreenOpened{Screen: 3}
		panic("oops")
	})
	c, _ := serve(t, s)
	opened := 0
	c.OnScreenOpened = func(o ScreenOpened) { opened = o.Screen }
	_, err := Call(t.Context(), c, OpObserve, "id", Observe{})
	if reported, ok := errors.AsType[*Error](err); !ok || !strings.Contains(reported.Message, "oops") || opened != 3 {
		t.Fatalf("error %v, screen %d", err, opened)
	}
}

func TestADroppedStreamFailsItsCallOnceAndIsRedialled(t *testing.T) {
	s, running, cancelled := NewServer("1"), make(chan struct{}), make(chan struct{})
	var calls atomic.Int32
	Handle(s, OpShell, func(ctx context.Context, _ *Request[Shell]) (Reply, error) {
		if calls.Add(1) == 1 {
			close(running)
			<-ctx.Done()
			close(cancelled)
		}
		return TextReply("ran"), nil
	})
	c, streams := serve(t, s)
	go func() { <-running; _ = (<-streams).Close() }()
	if _, err := Call(t.Context(), c, OpShell, "id", Shell{}); !errors.Is(err, ErrDropped) {
		t.Fatalf("error %v", err)
	}
	<-cancelled
	if _, err := Call(t.Context(), c, OpShell, "id", Shell{}); err != nil || calls.Load() != 2 {
		t.Fatalf("%d calls, %v", calls.Load(), err)
	}
}

func TestMalformedFramesAreErrors(t *testing.T) {
	for _, frame := range []string{"", "\x00\x00\x00\x09\x00\x00\x00\x00{}", "\xff\xff\xff\xff\xff\xff\xff\xff", "\x00\x00\x00\x01\x00\x00\x00\x00{"} {
		if _, err := decodeFrame(strings.NewReader(frame), &Reply{}); err == nil {
			t.Errorf("%q was accepted", frame)
		}
	}
}

func TestASendAloneHasAStreamOfItsOwnIfTheDaemonTakesOne(t *testing.T) {
	for streamsWanted, features := range map[int][]string{1: nil, 2: {FeatureNetwork}} {
		s := NewServer("1", features...)
		Handle(s, OpUpload, func(_ context.Context, r *Request[Upload]) (Copied, error) {
			n, err := io.Copy(io.Discard, r.Stream)
			return Copied{Path: r.Session + r.Body.Path, Bytes: n}, err
		})
		c, streams := serve(t, s)
		content := make([]byte, 3<<20+1)
		copied, err := SendAlone(t.Context(), c, OpUpload, "id", Upload{Path: "/p"}, bytes.NewReader(content))
		if err != nil || copied.Path != "id/p" || copied.Bytes != int64(len(content)) || len(streams) != streamsWanted {
			t.Errorf("with %q: %+v on %d streams, %v", features, copied, len(streams), err)
		}
		broken := io.MultiReader(bytes.NewReader(content), iotest.ErrReader(errors.New("unreadable")))
		if _, err := SendAlone(t.Context(), c, OpUpload, "id", Upload{}, broken); !errors.Is(err, ErrDropped) {
			t.Errorf("with %q, a source that failed gave %v", features, err)
		}
	}
}
