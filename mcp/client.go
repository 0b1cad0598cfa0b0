package mcp

import (
	"context"
	"regexp"
	"sync/atomic"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"
)

// client is what the MCP client has said about itself.
type client struct {
	introduced atomic.Pointer[mcpgo.Implementation]
}

// name comes with each request from protocol 2026-07-28 on, and with initialize before that.
func (c *client) name(ctx context.Context) string {
	if request := mcpserver.RequestProtocolInfoFromContext(ctx); request != nil && request.ClientInfo != nil {
		return request.ClientInfo.Name
	}
	if info := c.introduced.Load(); info != nil {
		return info.Name
	}
	return ""
}

var vsCode = regexp.MustCompile(`(?i)^(visual studio code|vs ?code|code - oss)`)

// maxShortSide is the size past which the client would shrink an image and so make clicks miss, or zero.
func (c *client) maxShortSide(ctx context.Context) int {
	if vsCode.MatchString(c.name(ctx)) {
		return 768
	}
	return 0
}
