// Package tunnel carries many connections over one stream, opened from either end. It joins the daemon to a
// server, and to the gateway.
package tunnel

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math"
	"net"
	"time"

	"github.com/libp2p/go-yamux/v5"
)

// answerLimit is within how long the other end must say what a connection is for, or whether it takes one.
const answerLimit = 20 * time.Second

// Link is one end of a stream. Its connections each start with a request of type R. It is safe for concurrent use.
type Link[R any] struct{ session *yamux.Session }

// New takes the stream over. The end that dialled it says so.
func New[R any](stream net.Conn, dialled bool) *Link[R] {
	config := yamux.DefaultConfig()
	// The other end may be hostile. These bound the memory that it can have this one hold.
	config.MaxIncomingStreams, config.InitialStreamWindowSize, config.MaxStreamWindowSize = 256, 4<<20, 4<<20
	// A computer may be paused for any time, and both kinds of stream are closed when an end goes.
	config.EnableKeepAlive, config.ConnectionWriteTimeout = false, 24*time.Hour
	config.MaxMessageSize, config.WriteCoalesceDelay, config.LogOutput = chunk+1<<10, 0, io.Discard
	start := yamux.Server
	if dialled {
		start = yamux.Client
	}
	session, err := start(stream, config, nil)
	if err != nil {
		panic(err) // the configuration is constant
	}
	return &Link[R]{session}
}

// Close ends the stream and its connections.
func (l *Link[R]) Close() { _ = l.session.Close() }

// Closed reports whether the stream has ended.
func (l *Link[R]) Closed() bool { return l.session.IsClosed() }

// Refused is the other end's reason for not taking a connection.
type Refused string

func (r Refused) Error() string { return string(r) }

// Open returns a connection once the other end has taken it.
func (l *Link[R]) Open(ctx context.Context, request R) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	stream, err := l.session.OpenStream(ctx)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = stream.Reset() })()
	var refused Refused
	if err = send(stream, request); err == nil {
		err = receive(stream, &refused)
	}
	if err == nil && refused != "" {
		err = refused
	}
	if err != nil {
		_ = stream.Close()
		return nil, err
	}
	return stream, nil
}

// Handler takes a connection by returning what to do with it, which may be nil. The connection is closed after that.
type Handler[R any] func(R) (use func(net.Conn), err error)

// Serve answers the other end's connections until the stream ends. Spawn starts a goroutine.
func (l *Link[R]) Serve(spawn func(func()), handle Handler[R]) {
	defer l.Close()
	for stream, err := l.session.AcceptStream(); err == nil; stream, err = l.session.AcceptStream() {
		spawn(func() { answer(stream, handle) })
	}
}

func answer[R any](stream *yamux.Stream, handle Handler[R]) {
	defer func() { _ = stream.Close() }()
	var request R
	_ = stream.SetReadDeadline(time.Now().Add(answerLimit))
	if receive(stream, &request) != nil {
		return
	}
	_ = stream.SetReadDeadline(time.Time{})
	use, err := handle(request)
	if err != nil {
		_ = send(stream, err.Error())
		return
	}
	_ = send(stream, "") // if this fails, so does the use, which then cleans up
	if use != nil {
		use(stream)
	}
}

// A message is a 16-bit length and that much JSON.
func send(to io.Writer, message any) error {
	text, err := json.Marshal(message)
	if err != nil || len(text) > math.MaxUint16 {
		return errors.Join(errors.New("the message cannot be sent"), err)
	}
	_, err = to.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(text))), text...))
	return err
}

func receive(from io.Reader, message any) error {
	var length uint16
	if err := binary.Read(from, binary.BigEndian, &length); err != nil {
		return err
	}
	text := make([]byte, length)
	if _, err := io.ReadFull(from, text); err != nil {
		return err
	}
	return json.Unmarshal(text, message)
}
