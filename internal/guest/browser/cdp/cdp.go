// Package cdp speaks the Chrome DevTools Protocol. Callers declare only the fields that they read, so
// that a newer Chromium's additions do no harm.
package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"slices"
	"sync"

	"github.com/coder/websocket"

	"computer-mcp/internal/guest/system/crash"
)

// maxMessage bounds what is kept of one message from the browser. A page decides how large that is.
const maxMessage = 128 << 20

// Params are a command's parameters.
type Params map[string]any

// Event is a notification. Session is empty for the browser's own.
type Event struct {
	Session string
	Method  string
	Params  json.RawMessage
}

// Error is the browser's refusal of a command.
type Error struct {
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

var (
	// ErrClosed means that the connection has ended.
	ErrClosed = errors.New("the connection to the browser was lost")
	// ErrTooLarge means that a command's answer was dropped for its size. The connection is as good as before.
	ErrTooLarge = errors.New("the browser's answer is too large")
)

type message struct {
	ID      int64           `json:"id"`
	Session string          `json:"sessionId"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   *Error          `json:"error"`

	tooLarge bool
}

type command struct {
	ID      int64  `json:"id"`
	Session string `json:"sessionId,omitempty"`
	Method  string `json:"method"`
	Params  Params `json:"params,omitempty"`
}

// Conn is one connection to a browser, shared by all its sessions. Only its own goroutine writes to the socket,
// so a browser that stops reading holds up no caller and none of their locks.
type Conn struct {
	socket *websocket.Conn
	limit  int64
	done   chan struct{}
	queued chan struct{} // wakes the writer

	mu      sync.Mutex
	lastID  int64
	outbox  []command
	pending map[int64]chan message
}

// Dial connects. Events are handled in order on the reading goroutine, so handle may Send but not Call.
func Dial(ctx context.Context, url string, handle func(Event)) (*Conn, error) {
	return dial(ctx, url, maxMessage, handle)
}

func dial(ctx context.Context, url string, limit int64, handle func(Event)) (*Conn, error) {
	socket, _, err := websocket.Dial(ctx, url, nil) //nolint:bodyclose // the library does
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1) // the library's own limit would close the socket
	c := &Conn{socket: socket, limit: limit, done: make(chan struct{}), queued: make(chan struct{}, 1), pending: map[int64]chan message{}}
	crash.Go(func() { c.read(handle) })
	crash.Go(c.write)
	return c, nil
}

// Done is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Close ends the connection.
func (c *Conn) Close() { _ = c.socket.CloseNow() }

// Send issues a command and ignores its answer. It never waits. Nothing may change params afterwards.
func (c *Conn) Send(session, method string, params Params) {
	c.enqueue(command{Session: session, Method: method, Params: params}, nil)
}

// Call issues a command and decodes its answer into result, unless that is nil.
func (c *Conn) Call(ctx context.Context, session, method string, params Params, result any) error {
	answer := make(chan message, 1)
	id := c.enqueue(command{Session: session, Method: method, Params: params}, answer)
	defer c.forget(id)
	select {
	case m := <-answer:
		switch {
		case m.tooLarge:
			return ErrTooLarge
		case m.Error != nil:
			return fmt.Errorf("%s: %w", method, m.Error)
		case result == nil:
			return nil
		}
		return json.Unmarshal(m.Result, result)
	case <-c.done:
		return ErrClosed
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (c *Conn) enqueue(next command, answer chan message) (id int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	next.ID = c.lastID
	c.outbox = append(c.outbox, next)
	if answer != nil {
		c.pending[next.ID] = answer
	}
	select {
	case c.queued <- struct{}{}:
	default:
	}
	return next.ID
}

// forget also withdraws the command if it has not gone out, so that it cannot run long after its call gave up.
func (c *Conn) forget(id int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.pending, id)
	c.outbox = slices.DeleteFunc(c.outbox, func(waiting command) bool { return waiting.ID == id })
}

func (c *Conn) dequeue() (next command, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.outbox) == 0 {
		return command{}, false
	}
	next = c.outbox[0]
	c.outbox = slices.Delete(c.outbox, 0, 1)
	return next, true
}

func (c *Conn) write() {
	defer c.Close()
	for {
		next, ok := c.dequeue()
		if !ok {
			select {
			case <-c.queued:
				continue
			case <-c.done:
				return
			}
		}
		data, err := json.Marshal(next)
		if err != nil {
			c.deliver(message{ID: next.ID, Error: &Error{Message: err.Error()}})
		} else if c.socket.Write(context.Background(), websocket.MessageText, data) != nil {
			return
		}
	}
}

func (c *Conn) read(handle func(Event)) {
	defer close(c.done)
	defer c.Close()
	for {
		m, err := c.receive()
		switch {
		case err != nil:
			return
		case m.ID != 0:
			c.deliver(m)
		case m.Method != "":
			crash.Contain(func() { handle(Event{Session: m.Session, Method: m.Method, Params: m.Params}) })
		}
	}
}

// receive returns the zero message for one that is of no use.
func (c *Conn) receive() (m message, err error) {
	_, reader, err := c.socket.Reader(context.Background())
	if err != nil {
		return m, err
	}
	data, err := io.ReadAll(io.LimitReader(reader, c.limit+1))
	if err != nil {
		return m, err
	}
	if int64(len(data)) <= c.limit {
		if json.Unmarshal(data, &m) != nil {
			return message{}, nil //nolint:nilerr // the connection is still good
		}
		return m, nil
	}
	// Chromium begins an answer with its id, and an event with its method.
	start := string(data[:min(len(data), 64)])
	if _, err := fmt.Sscanf(start, `{"id":%d`, &m.ID); err != nil {
		log.Printf("dropped a DevTools event for its size: %q", start)
	}
	m.tooLarge = true
	_, err = io.Copy(io.Discard, reader)
	return m, err
}

func (c *Conn) deliver(m message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if answer := c.pending[m.ID]; answer != nil {
		delete(c.pending, m.ID)
		answer <- m
	}
}
