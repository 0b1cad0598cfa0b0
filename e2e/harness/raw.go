package harness

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"time"
)

// Raw is a server spoken to line by line, for what an SDK would hide or refuse to send.
type Raw struct {
	Process *os.Process
	Stdin   io.WriteCloser
	// Seen is every message received so far, in order.
	Seen []Message

	t     T
	lines chan []byte
	exit  error // set before lines is closed
}

// Message is a line from the server.
type Message struct {
	ID     int
	Method string
	Error  *struct{ Message string }
	Result struct {
		IsError bool
		Content []struct{ Text string }
	}
}

// NewRaw starts a server and initializes it, using id 1, under protocol 2025-06-18.
func (c *Computer) NewRaw(t T, settings ...string) *Raw {
	t.Helper()
	cmd := c.Command(settings)
	stdin, err := cmd.StdinPipe()
	if err != nil {
		t.Fatalf("%v", err)
	}
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatalf("starting the server: %v", err)
	}
	r := &Raw{Process: cmd.Process, Stdin: stdin, t: t, lines: make(chan []byte, 1000)}
	go func() {
		defer close(r.lines)
		for in := bufio.NewReader(stdout); ; {
			line, err := in.ReadBytes('\n')
			if err != nil {
				r.exit = cmd.Wait()
				return
			}
			r.lines <- line
		}
	}()
	t.Cleanup(func() {
		_ = stdin.Close()
		_ = r.Wait() // the test may have killed it
	})
	r.Send(Args{"id": 1, "method": "initialize", "params": Args{
		"protocolVersion": "2025-06-18", "capabilities": Args{}, "clientInfo": Args{"name": "raw", "version": "1"},
	}})
	r.Response(1)
	r.Send(Args{"method": "notifications/initialized"})
	return r
}

// Send writes a message, adding its "jsonrpc" member.
func (r *Raw) Send(message Args) {
	r.t.Helper()
	message["jsonrpc"] = "2.0"
	if err := json.NewEncoder(r.Stdin).Encode(message); err != nil {
		r.t.Fatalf("writing to the server: %v", err)
	}
}

// Begin sends a tool call, with its id as its progress token, and does not wait.
func (r *Raw) Begin(id int, tool string, args Args) {
	r.t.Helper()
	r.Send(Args{"id": id, "method": "tools/call", "params": Args{"name": tool, "arguments": args, "_meta": Args{"progressToken": id}}})
}

// Response reads up to the response with this id, which must be a result.
func (r *Raw) Response(id int) Reply {
	r.t.Helper()
	for r.receive() {
		m := r.Seen[len(r.Seen)-1]
		if m.ID != id {
			continue
		}
		if m.Error != nil {
			r.t.Fatalf("request %d: protocol error: %s", id, m.Error.Message)
		}
		reply := Reply{IsError: m.Result.IsError, t: r.t}
		for _, block := range m.Result.Content {
			reply.Blocks = append(reply.Blocks, block.Text)
		}
		return reply
	}
	r.t.Fatalf("the server exited (%v) without answering request %d", r.exit, id)
	return Reply{}
}

// StartSession starts a session on a computer whose image is built, using id 2, and returns the session's id.
func (r *Raw) StartSession() string {
	r.t.Helper()
	r.Begin(2, "start_computer", Args{"title": "Raw test"})
	text := r.Response(2).Text()
	match := startReply.FindStringSubmatch(text)
	if match == nil {
		r.t.Fatalf("start_computer: %s", text)
	}
	return match[1]
}

// Wait reads the remaining messages and returns how the server exited.
func (r *Raw) Wait() error {
	r.t.Helper()
	for r.receive() {
	}
	return r.exit
}

func (r *Raw) receive() bool {
	r.t.Helper()
	select {
	case line, open := <-r.lines:
		if !open {
			return false
		}
		var m Message
		if err := json.Unmarshal(line, &m); err != nil {
			r.t.Fatalf("the server wrote %.200q: %v", line, err)
		}
		r.Seen = append(r.Seen, m)
	case <-time.After(patience):
		_ = r.Process.Kill()
		r.t.Fatalf("the server neither wrote nor exited")
	}
	return true
}
