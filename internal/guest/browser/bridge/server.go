package bridge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"sync/atomic"
)

// maxLine bounds one message from the server. A longer one is dropped.
const maxLine = 24 << 20

type message struct {
	Version string          `json:"jsonrpc"`
	ID      int64           `json:"id,omitempty"`
	Method  string          `json:"method,omitempty"`
	Params  any             `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *failure        `json:"error,omitempty"`
}

type failure struct {
	Message string `json:"message"`
}

// server is an MCP server on a pair of pipes. Its output is written to it.
type server struct {
	in      io.WriteCloser
	closed  chan struct{}
	lastID  atomic.Int64
	pending sync.Map // id to chan message
	line    []byte
}

func newServer(in io.WriteCloser) *server { return &server{in: in, closed: make(chan struct{})} }

func (s *server) close() {
	_ = s.in.Close()
	close(s.closed)
}

func (s *server) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		if len(s.line) < maxLine {
			s.line = append(s.line, piece...)
		}
		if !bytes.HasSuffix(piece, []byte("\n")) {
			break
		}
		s.deliver(s.line)
		s.line = nil
	}
	return len(p), nil
}

func (s *server) deliver(line []byte) {
	var m message
	switch err := json.Unmarshal(line, &m); {
	case err == nil && m.Method == "":
		s.answer(m.ID, m)
	case err != nil && len(line) >= maxLine:
		// Its id was cut off, so any call might be waiting for it.
		tooLong := message{Error: &failure{"a DevTools result was over 24 MB and was dropped, so this call may have run; " +
			"ask for less, or pass filePath to save the result"}}
		for id := range s.pending.Range {
			s.answer(id.(int64), tooLong)
		}
	}
}

func (s *server) answer(id int64, m message) {
	if reply, ok := s.pending.LoadAndDelete(id); ok {
		reply.(chan message) <- m
	}
}

func (s *server) send(m message) error {
	m.Version = "2.0"
	return json.NewEncoder(s.in).Encode(m) // in one write, which a file does not interleave with others
}

func (s *server) request(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error) {
	id, reply := s.lastID.Add(1), make(chan message, 1)
	s.pending.Store(id, reply)
	defer s.pending.Delete(id)
	if err := s.send(message{ID: id, Method: method, Params: params}); err != nil {
		return nil, err
	}
	select {
	case m := <-reply:
		if m.Error != nil {
			return nil, errors.New(m.Error.Message)
		}
		return m.Result, nil
	case <-s.closed:
		return nil, errors.New("the DevTools bridge stopped; call start_chrome_devtools")
	case <-ctx.Done():
		_ = s.send(message{Method: "notifications/cancelled", Params: map[string]int64{"requestId": id}})
		return nil, context.Cause(ctx)
	}
}
