// Package bridge runs the chrome-devtools-mcp package against one browser, and calls its tools.
package bridge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/guest/system/proc"
)

const program = "/opt/computer/node_modules/.bin/chrome-devtools-mcp"

// Config says how a bridge runs.
type Config struct {
	Port    int // the browser's, for DevTools
	Env     []string
	Scratch string // for its temporary files
	Idle    time.Duration
	Group   *proc.Group
}

// Bridge is a running chrome-devtools-mcp. It stops itself when it has not been called for Config.Idle.
type Bridge struct {
	config  Config
	process *proc.Process
	server  *server

	mu    sync.Mutex
	calls int
	idle  *time.Timer
}

// Start starts a bridge and attaches it to the browser.
func Start(ctx context.Context, c Config) (*Bridge, error) {
	cmd := exec.Command(program, fmt.Sprintf("--browserUrl=http://127.0.0.1:%d", c.Port), "--no-usage-statistics",
		"--no-performance-crux", "--no-page-id-routing", "--workspace=/")
	cmd.Env = append(slices.Clone(c.Env), "TMPDIR="+c.Scratch,
		"CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1", "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1", "CHROME_DEVTOOLS_MCP_NO_CONFIG_DISCOVERY=1")
	stdin, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	var stderr proc.Tail
	b := &Bridge{config: c, server: newServer(requests)}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, b.server, &stderr
	b.process, err = c.Group.Start(cmd)
	_ = stdin.Close()
	if err != nil {
		_ = requests.Close()
		return nil, err
	}
	crash.Go(func() {
		<-b.process.Done()
		b.server.close()
	})
	b.idle = crash.AfterFunc(c.Idle, b.Stop)
	if err = b.initialise(ctx); err != nil {
		b.Stop()
		return nil, fmt.Errorf("chrome-devtools-mcp did not start (%w); try again. Its last output:\n%s", err, stderr.String())
	}
	return b, nil
}

func (b *Bridge) initialise(ctx context.Context) error {
	hello := `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"computerd","version":"1"}}`
	if _, err := b.Request(ctx, "initialize", json.RawMessage(hello)); err != nil {
		return err
	}
	if err := b.server.send(message{Method: "notifications/initialized"}); err != nil {
		return err
	}
	// It attaches on its first call, and collects console messages and requests from then on. A page that shows
	// a dialog holds that call up, which is no reason to fail.
	limited, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	result, err := b.Request(limited, "tools/call", json.RawMessage(`{"name":"list_pages","arguments":{}}`))
	if errors.Is(err, context.DeadlineExceeded) {
		return context.Cause(ctx)
	}
	if err != nil {
		return err
	}
	return attached(result)
}

var errUnattached = errors.New("it could not connect to the browser")

// attached reads the first tool's result, in which a failure to connect comes. Other failures are one page's.
func attached(result json.RawMessage) error {
	var outcome struct{ IsError bool }
	if err := json.Unmarshal(result, &outcome); err != nil {
		return err
	}
	if outcome.IsError && bytes.Contains(result, []byte("Could not connect")) {
		return errUnattached
	}
	return nil
}

// Request makes one MCP request, and returns its result.
func (b *Bridge) Request(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error) {
	b.Touch(1)
	defer b.Touch(-1)
	return b.server.request(ctx, method, params)
}

// Touch counts as a use, and changes the number of calls that are running.
func (b *Bridge) Touch(calls int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.calls += calls
	if b.calls > 0 || !b.Running() {
		b.idle.Stop()
	} else {
		b.idle.Reset(b.config.Idle)
	}
}

// Interrupt stops the bridge if a call is running, since cancelling one does not stop its tool.
func (b *Bridge) Interrupt() {
	b.mu.Lock()
	busy := b.calls > 0
	b.mu.Unlock()
	if busy {
		b.Stop()
	}
}

// Port is the DevTools port that it is attached to.
func (b *Bridge) Port() int { return b.config.Port }

// Running reports whether the bridge has not stopped. It is false for nil.
func (b *Bridge) Running() bool { return b != nil && b.process.ExitCode() < 0 }

// Stop ends the bridge. The browser and its pages stay.
func (b *Bridge) Stop() { b.process.Kill() }
