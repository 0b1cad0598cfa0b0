package mcp

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	mcpgo "github.com/mark3labs/mcp-go/mcp"

	"computer-mcp/internal/api"
	"computer-mcp/internal/args"
)

const (
	// maxContent leaves room for the envelope under Claude Desktop's limit of 1 MB.
	maxContent = 980_000
	// maxImage is in base64, and leaves room for the text beside it.
	maxImage = 940_000
	// worstEscape is the most bytes that JSON spends on one byte of text.
	worstEscape = len(`\u0000`)
)

// rawImage has encoding/json write the base64, which it would otherwise search for characters to escape.
type rawImage struct {
	mcpgo.ImageContent
	Data []byte `json:"data"`
}

// result builds every tool result. The note on ignored arguments comes last, so that the blocks before it
// keep their fixed places.
func result(reply api.Reply, err error, ignored []string) *mcpgo.CallToolResult {
	if err != nil {
		reply = api.TextReply(explain(err))
	}
	// Model APIs reject an empty text block.
	blocks := slices.DeleteFunc(slices.Clone(reply.Text), func(text string) bool { return text == "" })
	imageSize := base64.StdEncoding.EncodedLen(len(reply.Image))
	if imageSize > maxImage {
		imageSize = 0
		blocks = append(blocks, "The image is too large to send. Make a smaller copy with shell, and read that.")
	}
	if len(blocks) == 0 && imageSize == 0 {
		blocks = []string{"(empty)"}
	}

	out := &mcpgo.CallToolResult{IsError: err != nil}
	for _, text := range blocks {
		out.Content = append(out.Content, mcpgo.NewTextContent(fit(text, (maxContent-imageSize)/len(blocks))))
	}
	if imageSize > 0 {
		out.Content = append(out.Content, rawImage{mcpgo.NewImageContent("", reply.ImageType), reply.Image})
	}
	if len(ignored) > 0 {
		out.Content = append(out.Content, mcpgo.NewTextContent(args.IgnoredNote(ignored)))
	}
	return out
}

// fit drops the middle of a text that would take more than room bytes as JSON.
func fit(text string, room int) string {
	size := len(text)
	for _, r := range text {
		switch {
		case r == '"' || r == '\\' || r == '\n' || r == '\t':
			size++
		case r < ' ' || r == '\u2028' || r == '\u2029' || r == '\ufffd':
			size += worstEscape - 1
		}
	}
	if size <= room {
		return text
	}
	keep := room / worstEscape / 2
	head, tail := strings.ToValidUTF8(text[:keep], ""), strings.ToValidUTF8(text[len(text)-keep:], "")
	return fmt.Sprintf("%s\n[%d bytes left out; ask for less at a time]\n%s", head, len(text)-len(head)-len(tail), tail)
}
