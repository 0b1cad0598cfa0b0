//go:build linux

package files

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"computer-mcp/internal/api"
)

func read(t *testing.T, content string, offset, limit int) (api.Reply, error) {
	t.Helper()
	p := newPlace(t)
	return p.Read(t.Context(), api.ReadFile{Path: put(t, p, "f.png", content), Offset: offset, Limit: limit})
}

func TestReadText(t *testing.T) {
	filler := strings.Repeat("x\n", 50_000)
	for name, c := range map[string]struct {
		content       string
		offset, limit int
		text, note    string
	}{
		"as it is":         {content: "\ufeffa\r\n\x1b[1m語\tb", text: "\ufeffa\r\n\x1b[1m語\tb"},
		"HTML named png":   {content: "<html></html>", text: "<html></html>"},
		"text about GIF":   {content: "GIF89a is old\n", text: "GIF89a is old\n"},
		"range":            {content: "1\n2\n3\n4\n", offset: 2, limit: 2, text: "2\n3\n", note: "lines 2 to 3; more follow from offset 4"},
		"range to the end": {content: "1\n2\n", offset: 2, limit: 1, text: "2\n"},
		"huge limit":       {content: "1\n2", offset: 2, limit: 1<<63 - 1, text: "2"},
		"UTF-16LE":         {content: "\xff\xfea\x00\n\x00\x9e\x8a", offset: 2, text: "語", note: "UTF-16LE"},
		"UTF-16BE":         {content: "\xfe\xff\x00a\xd8\x3d\xdc\x4d", text: "a👍", note: "UTF-16BE"},
		"Windows-1252":     {content: "\x80 caf\xe9", text: "€ café", note: "Windows-1252"},
		"late accent":      {content: filler + "caf\xe9\n", offset: 50_001, text: "café\n", note: "Windows-1252"},
		"across blocks":    {content: "ab" + strings.Repeat("語\n", 40_000), offset: 40_000, text: "語\n"},
		"a stray byte":     {content: "é語\xff\n", text: "é語\ufffd\n", note: "not UTF-8"},
	} {
		t.Run(name, func(t *testing.T) {
			reply, err := read(t, c.content, c.offset, c.limit)
			must(t, err)
			note := strings.Join(reply.Text[1:], "")
			if reply.Text[0] != c.text || !strings.Contains(note, c.note) || c.note == "" && note != "" || reply.Image != nil {
				t.Errorf("got %q, want %q and note %q", reply.Text, c.text, c.note)
			}
		})
	}
}

func TestReadEdges(t *testing.T) {
	if reply, err := read(t, "", 1, 0); err != nil || !strings.Contains(reply.Text[0], "is empty") {
		t.Errorf("empty file: %q, %v", reply.Text, err)
	}
	if reply, err := newPlace(t).Read(t.Context(), api.ReadFile{Path: "/proc/self/status"}); err != nil || !strings.HasPrefix(reply.Text[0], "Name:") {
		t.Errorf("file of size 0: %q, %v", reply.Text, err)
	}
	_, err := read(t, "1\n2\n", 3, 0)
	wantError(t, err, "offset 3", "2 lines")
	_, err = read(t, "1\n", -5, 0)
	wantError(t, err, "negative")
	for _, binary := range []string{"\x7fELF\x02\x00", "\xff\xfe\x00\x00a\x00\x00\x00", "\x1f\x8b\x08\x03\x02"} {
		_, err = read(t, binary, 0, 0)
		wantError(t, err, "binary", "shell", "file_transfer")
	}
}

func TestGapGivesTheOffsetToReadOnFrom(t *testing.T) {
	var content strings.Builder
	for i := 1; i <= 9000; i++ {
		fmt.Fprintf(&content, "語 %d\n", i)
	}
	reply, err := read(t, content.String(), 100, 0)
	must(t, err)
	m := regexp.MustCompile(`語 (\d+)\n\[\.\.\. \d+ bytes dropped; .* offset (\d+), .* in line (\d+):.*\]\n語 (\d+)\n`).FindStringSubmatch(reply.Text[0])
	if m == nil {
		t.Fatal("no note between whole lines")
	}
	before, _ := strconv.Atoi(m[1])
	if m[2] != strconv.Itoa(before+1) || m[3] != m[4] || !strings.HasSuffix(reply.Text[0], "語 9000\n") {
		t.Errorf("wrong numbers in %q", m[0])
	}
}

func TestReadOfOneHugeLineTakesFlatMemory(t *testing.T) {
	p := newPlace(t)
	path := put(t, p, "f", "a"+strings.Repeat("語", 4<<20))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	reply, err := p.Read(t.Context(), api.ReadFile{Path: path})
	runtime.ReadMemStats(&after)
	must(t, err)
	if text := reply.Text[0]; len(text) > 30_300 || !utf8.ValidString(text) || !strings.Contains(text, "offset 1, inside a long line") || len(reply.Text) > 1 {
		t.Errorf("got %d bytes and notes %q", len(text), reply.Text[1:])
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 2<<20 {
		t.Errorf("allocated %d bytes", used)
	}
}

func TestCancelledCallsChangeNothing(t *testing.T) {
	p := newPlace(t)
	path := put(t, p, "f", "a")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, listErr := p.List(ctx, api.Path{})
	_, readErr := p.Read(ctx, api.ReadFile{Path: path})
	_, writeErr := p.Write(ctx, api.WriteFile{Path: path})
	_, editErr := p.Edit(ctx, api.EditFile{Path: path, OldText: "a", NewText: "b"})
	for i, err := range []error{listErr, readErr, writeErr, editErr} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("call %d: %v", i, err)
		}
	}
	wantContent(t, path, "a")
	wantEntries(t, p.Cwd, 1)
}
