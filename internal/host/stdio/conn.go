// Package stdio carries MCP over a pair of streams. Unlike mcp-go's own transport it runs any number of calls
// at once, sends nothing for a cancelled request or after a result, bounds its input, and stops in bounded time.
package stdio

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"runtime/debug"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

// Handler answers a message, or returns nil. It is MCPServer.HandleMessage.
type Handler func(context.Context, json.RawMessage) mcp.JSONRPCMessage

// Conn is the server's end of one connection.
type Conn struct {
	handle Handler
	ctx    context.Context
	cancel context.CancelFunc
	ended  chan error

	writing sync.Mutex
	out     *json.Encoder

	mu       sync.Mutex
	closing  bool
	requests map[string]*request
	running  sync.WaitGroup
}

type request struct {
	conn   *Conn
	ctx    context.Context
	cancel context.CancelFunc
}

// Start serves the streams until Close.
func Start(in io.Reader, out io.Writer, handle Handler) *Conn {
	c := &Conn{handle: handle, ended: make(chan error, 1), out: json.NewEncoder(out), requests: map[string]*request{}}
	c.out.SetEscapeHTML(false)
	c.ctx, c.cancel = context.WithCancel(context.Background())
	go c.read(bufio.NewReaderSize(in, 64<<10))
	return c
}

// Ended delivers nil at the end of input, or the error that broke either stream.
func (c *Conn) Ended() <-chan error { return c.ended }

// Close takes no more requests, gives the running ones the grace to be answered, and cancels the rest.
func (c *Conn) Close(grace time.Duration) {
	defer c.cancel()
	c.mu.Lock()
	c.closing = true
	c.mu.Unlock()
	idle := make(chan struct{})
	go func() {
		c.running.Wait()
		close(idle)
	}()
	select {
	case <-idle:
	case <-time.After(grace):
	}
}

func (c *Conn) end(err error) {
	if errors.Is(err, io.EOF) {
		err = nil
	}
	select {
	case c.ended <- err:
	default:
	}
}

func (c *Conn) read(in *bufio.Reader) {
	for c.ctx.Err() == nil {
		m, err := readMessage(in)
		if !c.takeBatch(m) {
			c.take(m, c.write)
		}
		if err != nil {
			c.end(err)
			return
		}
	}
}

// delivery gets a message's response, or nil, while the writing lock is held. If ctx has ended, it must not be sent.
type delivery func(ctx context.Context, response any)

// take deals with one message, and calls deliver once.
func (c *Conn) take(m message, deliver delivery) {
	var response mcp.JSONRPCMessage
	switch {
	case m.refusal != "":
		response = failure(m, mcp.INVALID_REQUEST, m.refusal)
	case len(m.body) == 0:
	case !m.hasID && m.method == string(mcp.MethodNotificationCancelled):
		c.cancelRequest(m.body)
	case m.id.IsNil() || m.method == string(mcp.MethodInitialize): // what follows may depend on these
		response = c.answer(c.ctx, m)
	case m.method == string(mcp.MethodSubscriptionsListen):
		response = failure(m, mcp.METHOD_NOT_FOUND, "This server has nothing to subscribe to.")
	default:
		var begun bool
		if begun, response = c.begin(m, deliver); begun {
			return
		}
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	deliver(c.ctx, response)
}

// begin runs a request in the background, unless the connection is closing or the id is in use.
func (c *Conn) begin(m message, deliver delivery) (begun bool, refusal mcp.JSONRPCMessage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closing {
		return false, nil
	}
	if c.requests[m.id.String()] != nil {
		return false, failure(message{}, mcp.INVALID_REQUEST, "A request with that id is still running.")
	}
	r := &request{conn: c}
	r.ctx, r.cancel = context.WithCancel(context.WithValue(c.ctx, requestKey{}, r))
	c.requests[m.id.String()] = r
	c.running.Go(func() { c.run(r, m, deliver) })
	return true, nil
}

func (c *Conn) run(r *request, m message, deliver delivery) {
	response := c.answer(r.ctx, m)
	c.writing.Lock()
	defer c.writing.Unlock()
	// The id is free before the client can see the response, and the context ends before the next writer's turn.
	c.mu.Lock()
	delete(c.requests, m.id.String())
	c.mu.Unlock()
	deliver(r.ctx, response)
	r.cancel()
}

func (c *Conn) answer(ctx context.Context, m message) (response mcp.JSONRPCMessage) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Printf("panic in %s: %v\n%s", m.method, cause, debug.Stack())
			response = failure(m, mcp.INTERNAL_ERROR, fmt.Sprintf("The server hit a bug (%v). Try again.", cause))
		}
	}()
	response = c.handle(ctx, m.body)
	failed, ok := response.(mcp.JSONRPCError)
	if !ok {
		return response
	}
	if failed.ID.IsNil() {
		failed.ID = m.id
	}
	// mcp-go has other codes for JSON that is no request.
	if code := failed.Error.Code; code == mcp.PARSE_ERROR && json.Valid(m.body) || code == mcp.METHOD_NOT_FOUND && m.method == "" {
		return failure(message{id: m.id}, mcp.INVALID_REQUEST, "The message is not a JSON-RPC request.")
	}
	return failed
}

func (c *Conn) cancelRequest(body []byte) {
	var notification struct {
		Params struct {
			RequestID mcp.RequestId `json:"requestId"`
		} `json:"params"`
	}
	if json.Unmarshal(body, &notification) != nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if r := c.requests[notification.Params.RequestID.String()]; r != nil {
		r.cancel()
	}
}
