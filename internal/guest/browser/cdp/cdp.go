// Package cdp speaks the Chrome DevTools Protocol. Callers declare only the fields that they read, so
// that a newer Chromium's additions do no harm.
package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/coder/websocket"
)

// maxMessage bounds one message from the browser.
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

// ErrClosed means that the browser has gone.
var ErrClosed = errors.New("the browser has closed")

type message struct {
	ID      int64           `json:"id"`
	Session string          `json:"sessionId"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   *Error          `json:"error"`
}

// Conn is one connection to a browser, shared by all its sessions.
type Conn struct {
	socket *websocket.Conn
	done   chan struct{}

	mu      sync.Mutex
	lastID  int64
	pending map[int64]chan message
}

// Dial connects. Events are handled in order on the reading goroutine, so handle may Send but not Call.
func Dial(ctx context.Context, url string, handle func(Event)) (*Conn, error) {
	socket, _, err := websocket.Dial(ctx, url, nil)
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(maxMessage)
	c := &Conn{socket: socket, done: make(chan struct{}), pending: map[int64]chan message{}}
	go c.read(handle)
	return c, nil
}

func (c *Conn) read(handle func(Event)) {
	defer close(c.done)
	defer func() { _ = c.socket.CloseNow() }()
	for {
		_, data, err := c.socket.Read(context.Background())
		if err != nil {
			return
		}
		var m message
		if json.Unmarshal(data, &m) != nil {
			continue
		}
		if m.ID == 0 {
			handle(Event{Session: m.Session, Method: m.Method, Params: m.Params})
			continue
		}
		c.mu.Lock()
		if reply := c.pending[m.ID]; reply != nil {
			reply <- m
		}
		c.mu.Unlock()
	}
}

// Done is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Close ends the connection.
func (c *Conn) Close() { _ = c.socket.CloseNow() }

// Send issues a command and ignores its answer.
func (c *Conn) Send(session, method string, params Params) {
	_ = c.write(c.nextID(), session, method, params)
}

// Call issues a command and decodes its answer into result, unless that is nil.
func (c *Conn) Call(ctx context.Context, session, method string, params Params, result any) error {
	id, reply := c.nextID(), make(chan message, 1)
	c.mu.Lock()
	c.pending[id] = reply
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.pending, id)
	}()
	if err := c.write(id, session, method, params); err != nil {
		return ErrClosed
	}
	select {
	case m := <-reply:
		if m.Error != nil {
			return fmt.Errorf("%s: %w", method, m.Error)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(m.Result, result)
	case <-c.done:
		return ErrClosed
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (c *Conn) nextID() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	return c.lastID
}

// write has a deadline of its own: the socket closes when a write's context ends, so it is not the caller's.
func (c *Conn) write(id int64, session, method string, params Params) error {
	data, err := json.Marshal(struct {
		ID      int64  `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  Params `json:"params,omitempty"`
	}{id, session, method, params})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	return c.socket.Write(ctx, websocket.MessageText, data)
}
