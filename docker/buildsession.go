package docker

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
)

const (
	// sessionAddress begins an address that BuildKit fetches through the session.
	sessionAddress = "http://buildkit-session/computer-mcp-"

	healthMethod = "/grpc.health.v1.Health/Check"
	uploadMethod = "/moby.upload.v1.Upload/Pull"
	uploadPiece  = 32 << 10

	grpcOK            = "0"
	grpcDenied        = "7"
	grpcUnimplemented = "12"
)

// buildSession is a connection on which BuildKit makes gRPC calls to us. It carries the build context, which
// Engine 26 on the containerd image store does not take from the build's request.
type buildSession struct {
	id      string
	archive []byte
	conn    net.Conn
}

func (e *engine) openSession(ctx context.Context, archive []byte) (*buildSession, error) {
	s := &buildSession{id: strings.ToLower(rand.Text()), archive: archive}
	var err error
	s.conn, err = hijack(ctx, func() (net.Conn, error) {
		return e.DialHijack(ctx, "/session", "h2c", http.Header{
			"X-Docker-Expose-Session-Uuid":        {s.id},
			"X-Docker-Expose-Session-Grpc-Method": {healthMethod, uploadMethod},
		})
	})
	if err != nil {
		return nil, err
	}
	server := &http.Server{Handler: s, Protocols: new(http.Protocols), ErrorLog: log.New(io.Discard, "", 0)}
	server.Protocols.SetUnencryptedHTTP2(true)
	_ = server.Serve(&oneConn{conn: s.conn}) // which returns at once, and leaves the connection served
	return s, nil
}

// context is the address of the archive. BuildKit would take two builds with one address for the same.
func (s *buildSession) context() string { return sessionAddress + s.id }

func (s *buildSession) close() { _ = s.conn.Close() }

func (s *buildSession) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/grpc")
	send := func(m protobuf) {
		_, _ = w.Write(append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(m))), m...)) // the build reports a lost session
	}
	status := grpcOK
	switch method := r.URL.Path; {
	case method == healthMethod:
		send(protobuf{1<<3 | wireNumber, 1}) // serving
	case method == uploadMethod:
		for piece := range slices.Chunk(s.archive, uploadPiece) {
			send(protobuf{}.with(1, piece))
		}
	case strings.HasPrefix(method, "/moby.filesync.v1.Auth/"):
		// Kept from the registry, BuildKit uses the engine's copy of a base. A newer one would void every cached layer.
		status = grpcDenied
	default:
		status = grpcUnimplemented
	}
	w.Header().Set(http.TrailerPrefix+"Grpc-Status", status)
}

// oneConn is a listener that has one connection to give.
type oneConn struct {
	conn  net.Conn
	given sync.Once
}

func (l *oneConn) Accept() (conn net.Conn, err error) {
	err = net.ErrClosed
	l.given.Do(func() { conn, err = l.conn, nil })
	return conn, err
}

func (l *oneConn) Addr() net.Addr { return l.conn.LocalAddr() }
func (*oneConn) Close() error     { return nil }
