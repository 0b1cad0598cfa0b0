package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"computer-mcp/internal/api"
)

func TestResultsAreBounded(t *testing.T) {
	image := func(size int, text string) api.Reply {
		return api.Reply{Text: []string{text}, Image: make([]byte, size), ImageType: "image/png"}
	}
	ignored := slices.Repeat([]string{strings.Repeat("\x01", 60)}, 5000)
	for name, c := range map[string]struct {
		reply     api.Reply
		err       error
		want      string
		wantImage bool
	}{
		"long text":        {reply: api.TextReply(strings.Repeat("語", 1e6)), want: "語\\n["},
		"escaped text":     {reply: api.TextReply(strings.Repeat("\x00", 2e5), strings.Repeat(`"`, 6e5)), want: "left out"},
		"long error":       {reply: image(10, ""), err: errors.New(strings.Repeat("x", 2e6)), want: `"isError":true`},
		"image and text":   {reply: image(700_000, strings.Repeat("x", 1e5)), want: "left out", wantImage: true},
		"oversized image":  {reply: image(800_000, "a"), want: "too large"},
		"nothing":          {reply: api.TextReply(""), want: "(empty)"},
		"unknown argument": {reply: api.TextReply("a"), want: "and 4990 more"},
	} {
		text, err := json.Marshal(result(c.reply, c.err, ignored))
		if err != nil || len(text) > 990_000 || !bytes.Contains(text, []byte(c.want)) ||
			bytes.Contains(text, []byte("mimeType")) != c.wantImage || bytes.Contains(text, []byte("structuredContent")) {
			t.Errorf("%s: got %d bytes, %v: %.200s", name, len(text), err, text)
		}
	}
}

func TestTextThatFitsIsUntouched(t *testing.T) {
	if text := strings.Repeat("line\n", 100_000); fit(text, maxContent) != text {
		t.Error("the text was cut")
	}
}
