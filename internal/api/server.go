package api

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"runtime/debug"
	"strings"
)

// Request is one call as the daemon sees it.
type Request[Body any] struct {
	Session string
	// Script is nil for a call of the agent's.
	Script *Script
	Body   Body
	// Stream is what follows the frame, for an operation that has one.
	Stream io.ReadCloser
	// Opened is set by the handler when the call opens a screen.
	Opened *ScreenOpened
}

// Server is the daemon's half of the protocol.
type Server struct {
	mux   http.ServeMux
	hello Hello
}

// NewServer returns a server that answers OpHello with its operations and the further features given.
func NewServer(version string, features ...string) *Server {
	s := &Server{hello: Hello{Version: version, Features: features}}
	Handle(s, OpHello, func(context.Context, *Request[None]) (Hello, error) { return s.hello, nil })
	return s
}

// Handle registers an operation. It is called before Serve.
func Handle[In, Out any](s *Server, op Op[In, Out], handler func(context.Context, *Request[In]) (Out, error)) {
	route(s, op, func(w http.ResponseWriter, r *http.Request, request *Request[In], err error) {
		var response Out
		if err == nil {
			err = Guard(string(op), func() (err error) {
				response, err = handler(r.Context(), request)
				return err
			})
		}
		respond(w, envelope{Opened: request.Opened}, &response, err)
	})
}

// route passes serve each request of an operation, or the error in decoding it.
func route[In, Out any](s *Server, op Op[In, Out], serve func(http.ResponseWriter, *http.Request, *Request[In], error)) {
	s.hello.Features = append(s.hello.Features, string(op))
	s.mux.HandleFunc("POST /"+string(op), func(w http.ResponseWriter, r *http.Request) {
		request := Request[In]{Stream: r.Body}
		head, err := decodeFrame(r.Body, &request.Body)
		request.Session, request.Script = head.Session, head.Script
		serve(w, r, &request, err)
	})
}

// Guard turns a panic into that call's error.
func Guard(op string, run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("panic in %s: %v\n%s", op, cause, debug.Stack())
			// One that was passed on from another goroutine has that one's stack after its first line.
			brief, _, _ := strings.Cut(fmt.Sprint(cause), "\n")
			err = fmt.Errorf("%s hit a bug in the computer (%s); try again, and see `computer-mcp logs` if it repeats", op, brief)
		}
	}()
	return run()
}

func respond(w http.ResponseWriter, head envelope, body any, err error) {
	var frame net.Buffers
	if err == nil {
		frame, err = encodeFrame(head, body)
	}
	if err != nil {
		head.Error = &Error{Message: err.Error()}
		frame, _ = encodeFrame(head, nil)
	}
	_, _ = frame.WriteTo(w) // a failed write means that the caller has gone
}

// Serve answers calls on the listener until it is closed.
func (s *Server) Serve(l net.Listener) error {
	server := http.Server{Handler: &s.mux, Protocols: plainHTTP2(), HTTP2: tuning()}
	server.Protocols.SetHTTP1(true) // for tunnels
	return server.Serve(l)
}

func plainHTTP2() *http.Protocols {
	var p http.Protocols
	p.SetUnencryptedHTTP2(true)
	return &p
}

func tuning() *http.HTTP2Config {
	return &http.HTTP2Config{
		MaxConcurrentStreams:          1000,
		MaxReadFrameSize:              256 << 10,
		MaxReceiveBufferPerStream:     2 << 20,
		MaxReceiveBufferPerConnection: 4<<20 - 1,
	}
}
