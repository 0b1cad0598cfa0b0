package stdio

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
)

// maxBatch bounds the responses that are held until the last is ready.
const maxBatch = 100

// takeBatch reports whether the message is a batch, which MCP 2025-03-26 allows. Its members run side by side,
// and one array answers those that are neither notifications nor cancelled.
func (c *Conn) takeBatch(m message) bool {
	var members []json.RawMessage
	if !bytes.HasPrefix(m.body, []byte("[")) || json.Unmarshal(m.body, &members) != nil {
		return false
	}
	if len(members) == 0 || len(members) > maxBatch {
		c.send(c.ctx, failure(message{}, mcp.INVALID_REQUEST, fmt.Sprintf("A batch holds 1 to %d messages.", maxBatch)))
		return true
	}
	var responses []any
	left := len(members)
	for _, text := range members {
		member, _ := readMessage(bufio.NewReader(bytes.NewReader(text)))
		c.take(member, func(ctx context.Context, response any) {
			if response != nil && ctx.Err() == nil {
				responses = append(responses, plain(response))
			}
			if left--; left == 0 && responses != nil {
				c.write(c.ctx, responses)
			}
		})
	}
	return true
}
