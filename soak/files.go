package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"computer-mcp/e2e/harness"
)

// content stands for a file's text. The zero value is a missing file.
type content struct{ version, lines int }

func (c content) heading() string { return fmt.Sprintf("version %d\n", c.version) }

func (c content) text() string { return c.heading() + strings.Repeat("0123456789abcde\n", c.lines) }

func (c content) digest() string {
	if c == (content{}) {
		return "missing"
	}
	return fmt.Sprintf("%x  -", sha256.Sum256([]byte(c.text())))
}

// file is one that a single worker writes.
type file struct {
	path     string
	versions int
	// possible is the last acknowledged write, then those since whose outcome is unknown.
	possible []content
}

func newFile(path string) *file { return &file{path: path, possible: []content{{}}} }

func (f *file) change(lines int, call func(content) error) error {
	f.versions++
	next := content{f.versions, lines}
	err := call(next)
	if err == nil {
		f.possible = nil
	}
	f.possible = append(f.possible, next)
	return err
}

func (w *worker) anyFile() *file { return w.files[w.dice.IntN(len(w.files))] }

// anyLength gives from 16 bytes to 1 MiB.
func (w *worker) anyLength() int { return 1 << w.dice.IntN(17) }

func (w *worker) write() error {
	f := w.anyFile()
	return f.change(w.anyLength(), func(next content) error {
		return w.do("write_file", harness.Args{"path": f.path, "content": next.text()})
	})
}

func (w *worker) edit() error {
	f := w.anyFile()
	old := f.possible[0]
	if len(f.possible) > 1 || old == (content{}) {
		return w.write()
	}
	return f.change(old.lines, func(next content) error {
		return w.do("edit_file", harness.Args{"path": f.path, "old_text": old.heading(), "new_text": next.heading()})
	})
}

func (w *worker) upload() error {
	f := w.anyFile()
	return f.change(w.anyLength(), func(next content) error {
		source := filepath.Join(w.hostDir, fmt.Sprint(w.number, "-", filepath.Base(f.path), "-", next.version))
		if err := os.WriteFile(source, []byte(next.text()), 0o600); err != nil {
			return err
		}
		defer func() { _ = os.Remove(source) }()
		return w.do("file_transfer", harness.Args{"direction": "to_computer", "host_path": source, "computer_path": f.path, "overwrite": true})
	})
}

func (w *worker) verify() error {
	var script strings.Builder
	for _, f := range w.files {
		fmt.Fprintf(&script, "if [ -e %[1]s ]; then sha256sum <%[1]s; else echo missing; fi\n", f.path)
	}
	out, err := w.stdout(script.String())
	if err != nil {
		return err
	}
	for _, f := range w.files {
		var digest string
		digest, out, _ = strings.Cut(out, "\n")
		if !slices.ContainsFunc(f.possible, func(c content) bool { return c.digest() == digest }) {
			w.tally.fail("%s is lost, stale or torn: it reads %q, and should be one of %+v", f.path, digest, f.possible)
		}
	}
	return nil
}
