package harness

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // for Picture
	_ "image/png"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Reply is a tool's result.
type Reply struct {
	IsError   bool
	Blocks    []string // the text blocks
	Image     []byte   // nil if none came
	ImageType string
	t         T
}

// Observation is the JSON that comes with a screenshot.
type Observation struct {
	FrameID       any
	CapturedAt    time.Time
	Width, Height int
	Cursor        image.Point
	ActiveWindow  string
}

func newReply(result *mcp.CallToolResult) (Reply, error) {
	reply := Reply{IsError: result.IsError}
	if result.StructuredContent != nil {
		return reply, errors.New("the result has structuredContent")
	}
	for _, block := range result.Content {
		switch block := block.(type) {
		case *mcp.TextContent:
			reply.Blocks = append(reply.Blocks, block.Text)
		case *mcp.ImageContent:
			reply.Image, reply.ImageType = block.Data, block.MIMEType
		default:
			return reply, fmt.Errorf("the result has a block of type %T", block)
		}
	}
	return reply, nil
}

// Text joins the text blocks with newlines.
func (r Reply) Text() string { return strings.Join(r.Blocks, "\n") }

// OK fails the test if the reply is a tool error.
func (r Reply) OK() Reply {
	r.t.Helper()
	if r.IsError {
		r.t.Fatalf("tool error: %.2000s", r.Text())
	}
	return r
}

// Contains fails the test unless the reply holds all the texts.
func (r Reply) Contains(texts ...string) Reply {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.Text(), text) {
			r.t.Fatalf("want %q in:\n%.2000s", text, r.Text())
		}
	}
	return r
}

// Stdout is that part of a shell reply, without the final newlines.
func (r Reply) Stdout() string {
	r.t.Helper()
	_, rest, _ := strings.Cut(r.Contains("\n--- stdout ---\n", "\n--- stderr ---").Text(), "\n--- stdout ---\n")
	return strings.TrimRight(rest[:strings.LastIndex(rest, "--- stderr ---")], "\n")
}

// Picture decodes the image, which must be there and be of its stated type.
func (r Reply) Picture() image.Image {
	r.t.Helper()
	picture, format, err := image.Decode(bytes.NewReader(r.Image))
	if err != nil || r.ImageType != "image/"+format {
		r.t.Fatalf("want an image, got %d bytes of %q labelled %q (%v) with:\n%.2000s", len(r.Image), format, r.ImageType, err, r.Text())
	}
	return picture
}

// Observation parses the JSON that follows the status line.
func (r Reply) Observation() Observation {
	r.t.Helper()
	var seen Observation
	_, rest, _ := strings.Cut(r.Text(), "\n{")
	if err := json.NewDecoder(strings.NewReader("{" + rest)).Decode(&seen); err != nil {
		r.t.Fatalf("want an observation (%v) in:\n%.2000s", err, r.Text())
	}
	return seen
}
