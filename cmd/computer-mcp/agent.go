package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	protocol "github.com/mark3labs/mcp-go/mcp"

	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/settings"
	"computer-mcp/internal/version"
	"computer-mcp/mcp"
)

type object = map[string]any

// agent is the demo's MCP client, joined by pipes to a server in this process.
type agent struct {
	client  *client.Client
	served  chan struct{}
	session string
}

type reply struct {
	text      string
	image     []byte
	imageType string
}

func newAgent(ctx context.Context, computer *backend.Computer, s settings.Settings) (*agent, error) {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	a := &agent{client: client.NewClient(transport.NewIO(clientIn, clientOut, nil)), served: make(chan struct{})}
	go func() {
		defer close(a.served)
		err := mcp.Serve(ctx, serverIn, serverOut, computer, s)
		_ = serverIn.CloseWithError(err)
		_ = serverOut.Close()
	}()
	var hello protocol.InitializeRequest
	hello.Params.ClientInfo = protocol.Implementation{Name: "computer-mcp demo", Version: version.Version}
	err := a.client.Start(ctx)
	if err == nil {
		_, err = a.client.Initialize(ctx, hello)
	}
	if err != nil {
		a.close()
		return nil, fmt.Errorf("connecting to the MCP server failed: %w", err)
	}
	return a, nil
}

// close ends the server's input, and waits while it ends its session.
func (a *agent) close() {
	_ = a.client.Close()
	<-a.served
}

// start begins a session and returns the viewer link.
func (a *agent) start(ctx context.Context, title string) (string, error) {
	r, err := a.call(ctx, "start_computer", "start the computer and a session", object{"title": title})
	if err != nil {
		return "", err
	}
	a.session = r.field("session")
	if a.session == "" {
		return "", fmt.Errorf("the computer is not ready; run the demo again. It said:\n%s", r.text)
	}
	return r.field("viewer"), nil
}

// call runs a tool in the session and prints a line about it.
func (a *agent) call(ctx context.Context, tool, purpose string, arguments object) (reply, error) {
	if a.session != "" {
		arguments["session"] = a.session
	}
	began := time.Now()
	result, err := a.client.CallTool(ctx, protocol.CallToolRequest{Params: protocol.CallToolParams{Name: tool, Arguments: arguments}})
	if ctx.Err() != nil {
		return reply{}, errors.New("the demo was interrupted")
	}
	if err != nil {
		return reply{}, fmt.Errorf("%s failed: %w", tool, err)
	}
	var r reply
	for _, content := range result.Content {
		switch block := content.(type) {
		case protocol.TextContent:
			r.text += block.Text + "\n"
		case protocol.ImageContent:
			r.imageType = block.MIMEType
			if r.image, err = base64.StdEncoding.DecodeString(block.Data); err != nil {
				return reply{}, fmt.Errorf("%s returned a broken image: %w", tool, err)
			}
		}
	}
	if result.IsError {
		return reply{}, fmt.Errorf("%s failed: %s", tool, strings.TrimSpace(r.text))
	}
	fmt.Printf("%-15s %5d ms  %s\n", tool, time.Since(began).Milliseconds(), purpose)
	return r, nil
}

// field returns the value of a "name: value" line.
func (r reply) field(name string) string {
	for line := range strings.Lines(r.text) {
		if value, found := strings.CutPrefix(line, name+": "); found {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func (r reply) activeWindow() string {
	var observation struct{ ActiveWindow string }
	if start := strings.Index(r.text, "\n{"); start >= 0 {
		_ = json.NewDecoder(strings.NewReader(r.text[start:])).Decode(&observation) // no title fails the caller's check
	}
	return observation.ActiveWindow
}
