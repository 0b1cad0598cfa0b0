package main

import (
	"context"
	"os/exec"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// peerCommand is chrome-devtools-mcp, for the browser of screen $n.
const peerCommand = "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1 /opt/computer/node_modules/.bin/chrome-devtools-mcp " +
	"--no-usage-statistics --no-performance-crux --no-page-id-routing --browserUrl=http://127.0.0.1:$((9221 + n))"

// peer is chrome-devtools-mcp on the session's browser, reached as our daemon is: over one exec stream.
type peer struct {
	rig
	client *mcp.ClientSession
}

func (r rig) newPeer() peer {
	cmd := exec.Command("docker", "exec", "-i", r.computer.Name, "bash", "-c", "n="+r.session.Shell("echo ${DISPLAY#:}")+"; "+peerCommand)
	client, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(context.Background(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		r.t.Fatalf("starting chrome-devtools-mcp: %v", err)
	}
	r.t.Cleanup(func() { _ = client.Close() })
	return peer{r, client}
}

func (p peer) call(tool string, arguments args) string {
	if arguments == nil {
		arguments = args{}
	}
	result, err := p.client.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		p.t.Fatalf("the peer's %s: %v", tool, err)
	}
	var text strings.Builder
	for _, block := range result.Content {
		if block, ok := block.(*mcp.TextContent); ok {
			text.WriteString(block.Text)
		}
	}
	if result.IsError {
		p.t.Fatalf("the peer's %s: %s", tool, &text)
	}
	return text.String()
}

// clickThen times a click on table.html's Count button, and then another tool.
func (p peer) clickThen(tool string) sampler {
	uid := p.match(`uid=(\S+) button "Count"`, p.call("take_snapshot", nil))[1]
	return func() float64 {
		return timed(func() {
			p.call("click", args{"uid": uid})
			p.call(tool, nil)
		})
	}
}
