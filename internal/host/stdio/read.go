package stdio

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
)

const (
	// maxLine admits a 10 MiB file of which every byte is escaped as \u00XX.
	maxLine   = 64 << 20
	maxDepth  = 64
	maxValues = 100_000
)

// message is one line of input.
type message struct {
	id      mcp.RequestId // nil in a notification, and where none could be found
	hasID   bool          // also one that is null or malformed
	method  string
	body    []byte
	refusal string // why the body must not be parsed
}

// readMessage reads a line. The last one may come together with an error.
func readMessage(r *bufio.Reader) (message, error) {
	var (
		shape  outline
		pieces [][]byte
		size   int
	)
	err := bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) {
		var piece []byte
		piece, err = r.ReadSlice('\n')
		shape.scan(piece)
		size = min(size+len(piece), maxLine+1)
		if size <= maxLine {
			pieces = append(pieces, bytes.Clone(piece))
		} else {
			pieces = nil
		}
	}
	m := message{method: shape.methodName(), hasID: shape.id != nil}
	if json.Unmarshal(shape.id, &m.id) != nil {
		m.id = mcp.RequestId{}
	}
	switch {
	case size > maxLine:
		m.refusal = fmt.Sprintf("The request is larger than %d MiB. Send less at a time.", maxLine>>20)
	case shape.deepest > maxDepth:
		m.refusal = fmt.Sprintf("The request is nested more than %d deep. Follow the tool's schema.", maxDepth)
	case shape.values > maxValues:
		m.refusal = fmt.Sprintf("The request holds more than %d values. Send less at a time.", maxValues)
	default:
		m.body = bytes.TrimSpace(bytes.Join(pieces, nil))
	}
	return m, err
}
