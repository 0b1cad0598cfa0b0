package main

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestMeter(t *testing.T) {
	var screen, detail bytes.Buffer
	if err := png.Encode(&screen, image.NewGray(image.Rect(0, 0, 1280, 800))); err != nil {
		t.Fatal(err)
	}
	if err := jpeg.Encode(&detail, image.NewGray(image.Rect(0, 0, 75, 20)), nil); err != nil {
		t.Fatal(err)
	}
	text := func(s string) mcp.Content { return &mcp.TextContent{Text: s} }
	for name, c := range map[string]struct {
		arguments string
		reply     []mcp.Content
		want      cost
	}{
		"bytes, not letters": {`{}`, []mcp.Content{text("éééé")}, cost{calls: 1, textTokens: 2, argumentTokens: 1}},
		"rounded up once":    {`{}`, []mcp.Content{text("ab"), text("c"), text("de")}, cost{calls: 1, textTokens: 2, argumentTokens: 1}},
		"layout is free":     {"{\n    \"a\": \"b  c\"\n}", nil, cost{calls: 1, argumentTokens: 3}},
		"images by pixels": {`{}`, []mcp.Content{&mcp.ImageContent{Data: screen.Bytes()}, &mcp.ImageContent{Data: detail.Bytes()}},
			cost{calls: 1, images: 2, imageTokens: 1366 + 2, argumentTokens: 1}},
	} {
		if got, err := meter(c.arguments, &mcp.CallToolResult{Content: c.reply}); err != nil || got != c.want {
			t.Errorf("%s: got %+v, %v, want %+v", name, got, err, c.want)
		}
	}
	for _, block := range []mcp.Content{&mcp.ImageContent{Data: []byte("no image")}, &mcp.AudioContent{}} {
		if _, err := meter(`{}`, &mcp.CallToolResult{Content: []mcp.Content{block}}); err == nil {
			t.Errorf("a %T that cannot be measured was free", block)
		}
	}
}

func TestTableSumsTheTasksThatWereBegun(t *testing.T) {
	got := table([]*task{
		{Name: "done", begun: true, cost: cost{1, 2, 3, 4, 5}},
		{Name: "failed", begun: true, cost: cost{10, 20, 30, 40, 50}},
		{Name: "unchecked", begun: true},
		{Name: "left"},
	}, map[string]string{"done": "", "failed": "no file", "left": "no page"})
	want := "done yes 1 2 3 4 7 5 failed no 10 20 30 40 70 50 unchecked no 0 0 0 0 0 0 total 1/3 11 22 33 44 77 55 " +
		"failed: no file unchecked: not begun: 1 of 4"
	if !strings.HasSuffix(strings.Join(strings.Fields(got), " "), want) {
		t.Errorf("got:\n%s", got)
	}
}
