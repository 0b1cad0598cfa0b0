package stdio

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
)

type requestKey struct{}

// Notify sends a notification about the request that ctx belongs to, unless that has been answered or cancelled.
func Notify(ctx context.Context, method string, params any) {
	if r, ok := ctx.Value(requestKey{}).(*request); ok {
		r.conn.send(r.ctx, map[string]any{"jsonrpc": mcp.JSONRPC_VERSION, "method": method, "params": params})
	}
}

// send writes a message if ctx is still live when its turn comes.
func (c *Conn) send(ctx context.Context, message any) {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.write(ctx, message)
}

func (c *Conn) write(ctx context.Context, message any) {
	if message == nil || ctx.Err() != nil {
		return
	}
	if err := c.out.Encode(plain(message)); err != nil {
		c.end(err)
	}
}

// plain strips a tool result of its MarshalJSON method, whose output encoding/json would scan and copy again.
// For a screenshot that takes several times as long as the encoding itself.
func plain(message any) any {
	type bareResult mcp.CallToolResult
	type bareResponse mcp.JSONRPCResponse
	if response, ok := message.(mcp.JSONRPCResponse); ok {
		if result, ok := response.Result.(*mcp.CallToolResult); ok {
			response.Result = (*bareResult)(result)
			return bareResponse(response)
		}
	}
	return message
}

// failure answers a message that the server could not. A tool call gets a result, since the model may never
// see a protocol error.
func failure(m message, code int, text string) mcp.JSONRPCMessage {
	if m.id.IsNil() || m.method != string(mcp.MethodToolsCall) {
		return mcp.NewJSONRPCError(m.id, code, text, nil)
	}
	result := mcp.NewToolResultError(text)
	result.ResultType = mcp.ResultTypeComplete
	return mcp.NewJSONRPCResultResponse(m.id, result)
}
