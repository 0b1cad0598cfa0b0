//go:build linux

package files

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"computer-mcp/internal/api"
)

func TestEdit(t *testing.T) {
	for name, c := range map[string]struct {
		content, old, fresh, want string
		all                       bool
	}{
		"plain":           {"a b c", "b", "語", "a 語 c", false},
		"delete":          {"a\nb\n", "a\n", "", "b\n", false},
		"all":             {"aaa a", "a", "aa", "aaaaaa aa", true},
		"CRLF":            {"a\r\nb\r\nc\r\n", "a\nb", "1\n2\n3", "1\r\n2\r\n3\r\nc\r\n", false},
		"CRLF given":      {"a\r\nb\r\n", "a\r\nb", "1\r\n2\n3", "1\r\n2\r\n3\r\n", false},
		"CRLF for LF":     {"a\nb\n", "a\r\nb", "a\r\nc", "a\nc\n", false},
		"CRLF last line":  {"a\r\nb", "b", "b\nc", "a\r\nb\r\nc", false},
		"from a line end": {"a\r\nb", "\nb", "", "a", false},
		"drop CRs":        {"a\r\nb\r\n", "\r", "", "a\nb\n", true},
		"mixed":           {"x\r\nx\nx\r\n", "x", "1\n2", "1\r\n2\r\n1\n2\n1\r\n2\r\n", true},
		"across mixed":    {"a\r\nb\nc\r\n", "a\nb\nc", "1\n2\n3", "1\r\n2\n3\r\n", false},
		"CR alone":        {"a\rb\r", "a\nb", "1\n2", "1\r2\r", false},
		"BOM":             {"\ufeffa\n", "a", "b", "\ufeffb\n", false},
		"BOM copied":      {"\ufeffa\n", "\ufeffa", "b", "\ufeffb\n", false},
		"UTF-16LE":        {"\xff\xfea\x00\r\x00\n\x00", "a\n", "語\n", "\xff\xfe\x9e\x8a\r\x00\n\x00", false},
		"UTF-16BE":        {"\xfe\xff\x00a", "a", "👍", "\xfe\xff\xd8\x3d\xdc\x4d", false},
		"Windows-1252":    {"caf\xe9 \x81 x", "café", "5 €", "5 \x80 \x81 x", false},
		"stray byte":      {"é語\xff a", "a", "ü", "é語\xff ü", false},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPlace(t)
			path := put(t, p, "f", c.content)
			must(t, os.Chmod(path, 0o750))
			_, err := p.Edit(t.Context(), api.EditFile{Path: "f", OldText: c.old, NewText: c.fresh, ReplaceAll: c.all})
			must(t, err)
			wantContent(t, path, c.want)
			wantMode(t, path, 0o750)
		})
	}
}

func TestEditErrorsSayWhere(t *testing.T) {
	const code = "package a\n\nfunc main() {\n\tprintln(1)\n}\n"
	for name, c := range map[string]struct{ content, old, fresh, want string }{
		"several":        {"a\r\nb\r\na\r\n", "a", "x", "2 matches, at lines 1, 3"},
		"many":           {strings.Repeat("a\n", 50), "a", "x", "50 matches, at lines 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, ...;"},
		"overlapping":    {"aaa", "aa", "x", "2 matches, at line 1"},
		"indentation":    {code, "main() {\n    println(1)\n}", "x", `at line 3, but line 4 reads "\tprintln(1)"`},
		"differs later":  {code, "func main() {\n\tprintln(2)\n}", "x", `close to the text at line 3, but line 4 reads`},
		"nothing close":  {code, "zebra crossing", "x", "nothing is close"},
		"only spaces":    {code, "   ", "x", "not found"},
		"empty":          {code, "", "x", "old_text is empty"},
		"same":           {code, "main", "main", "the same"},
		"unencodable":    {"caf\xe9", "caf", "語", "Windows-1252 has no '語'"},
		"binary":         {"a\x00", "a", "b", "binary"},
		"damaged UTF-16": {"\xff\xfea\x00\x00\xd8", "a", "b", "not valid UTF-16LE"},
		"too large":      {strings.Repeat("x", api.MaxWriteBytes+1), "x", "y", "10 MB"},
		"grows too much": {"a b", "a", strings.Repeat("x", api.MaxWriteBytes+1), "10 MB"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPlace(t)
			path := put(t, p, "f", c.content)
			_, err := p.Edit(t.Context(), api.EditFile{Path: "f", OldText: c.old, NewText: c.fresh})
			wantError(t, err, path, c.want)
			wantContent(t, path, c.content)
		})
	}
}

func TestConcurrentEditsAllLand(t *testing.T) {
	p := newPlace(t)
	var before strings.Builder
	for i := range 20 {
		fmt.Fprintf(&before, "todo %d\n", i)
	}
	path := put(t, p, "f", before.String())
	must(t, os.Symlink("f", p.Resolve("link")))
	var wg sync.WaitGroup
	for i := range 20 {
		wg.Go(func() {
			name := []string{"f", "link"}[i%2]
			reply, err := p.Edit(t.Context(), api.EditFile{Path: name, OldText: fmt.Sprintf("todo %d\n", i), NewText: fmt.Sprintf("done %d\n", i)})
			if want := fmt.Sprintf("edited %s: replaced 1 match, at line %d", p.Resolve(name), i+1); err != nil || reply.Text[0] != want {
				t.Errorf("got %q, %v, want %q", reply.Text, err, want)
			}
		})
	}
	wg.Wait()
	wantContent(t, path, strings.ReplaceAll(before.String(), "todo", "done"))
}
