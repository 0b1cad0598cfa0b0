//go:build linux

package files

import (
	"io/fs"
	"os"
	"strings"
	"sync"
	"testing"

	"computer-mcp/internal/api"
)

func write(t *testing.T, p Place, path, content string) error {
	_, err := p.Write(t.Context(), api.WriteFile{Path: path, Content: []byte(content)})
	return err
}

func wantMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	info, err := os.Lstat(path)
	must(t, err)
	if info.Mode() != want {
		t.Errorf("%s has mode %v, want %v", path, info.Mode(), want)
	}
}

func wantEntries(t *testing.T, dir string, want int) {
	t.Helper()
	if entries, err := os.ReadDir(dir); err != nil || len(entries) != want {
		t.Errorf("%s holds %v (%v), want %d entries", dir, entries, err, want)
	}
}

func TestWriteMakesFolders(t *testing.T) {
	p := newPlace(t)
	name := "~/a/b/" + strings.Repeat("n", 255)
	reply, err := p.Write(t.Context(), api.WriteFile{Path: name, Content: []byte("語\r\n")})
	must(t, err)
	if want := "wrote 5 bytes to " + p.Resolve(name); reply.Text[0] != want {
		t.Errorf("got %q, want %q", reply.Text, want)
	}
	wantContent(t, p.Resolve(name), "語\r\n")
	wantEntries(t, p.Resolve("~/a/b"), 1)
}

func TestWriteKeepsModeAndLinks(t *testing.T) {
	p := newPlace(t)
	script := put(t, p, "deep/bin/run", "old")
	must(t, os.Chmod(script, 0o771))
	must(t, os.Symlink("deep/bin", p.Resolve("bin")))
	must(t, os.Symlink("bin/run", p.Resolve("link")))
	must(t, os.Symlink("bin/../new/file", p.Resolve("dangling")))
	for link, target := range map[string]string{"link": script, "dangling": p.Resolve("deep/new/file")} {
		must(t, write(t, p, link, "new"))
		wantContent(t, target, "new")
		wantMode(t, p.Resolve(link), fs.ModeSymlink|0o777)
	}
	wantMode(t, script, 0o771)
}

func TestWriteRefusals(t *testing.T) {
	p := newPlace(t)
	locked := put(t, p, "locked", "old")
	must(t, os.Chmod(locked, 0o444))
	wantError(t, write(t, p, "locked", "new"), "read-only", locked)
	_, err := p.Edit(t.Context(), api.EditFile{Path: locked, OldText: "old", NewText: "new"})
	wantError(t, err, "read-only")
	wantError(t, write(t, p, "locked/x", ""), "a part of the path is a file")
	wantError(t, write(t, p, "dir/", ""), "names a folder")
	wantError(t, write(t, p, "big", strings.Repeat("x", api.MaxWriteBytes+1)), "10 MB", "file_transfer")
	wantContent(t, locked, "old")
	wantEntries(t, p.Cwd, 1)
	must(t, write(t, p, "big", strings.Repeat("x", api.MaxWriteBytes)))
}

func TestReadersSeeWholeFiles(t *testing.T) {
	p := newPlace(t)
	const size = 200_000
	path := put(t, p, "f", strings.Repeat("a", size))
	var wg sync.WaitGroup
	for _, letter := range "bcdefghi" {
		wg.Go(func() {
			if err := write(t, p, path, strings.Repeat(string(letter), size)); err != nil {
				t.Error(err)
			}
		})
	}
	for range 100 {
		if data, err := os.ReadFile(path); err != nil || len(data) != size || data[0] != data[size-1] {
			t.Errorf("read %d bytes, %v", len(data), err)
		}
	}
	wg.Wait()
}

func TestWriteAtomic(t *testing.T) {
	p := newPlace(t)
	path := put(t, p, "key", "old")
	must(t, WriteAtomic(path, []byte("new"), 0o600))
	wantContent(t, path, "new")
	wantMode(t, path, 0o600)
	put(t, p, "folder/x", "")
	if WriteAtomic(p.Resolve("folder"), nil, 0o600) == nil {
		t.Error("replaced a folder")
	}
	wantEntries(t, p.Cwd, 2)
}

func TestAnUnfinishedWriteHasNoNameForAKillToLeave(t *testing.T) {
	dir := t.TempDir()
	must(t, replace(t.Context(), dir+"/file", []byte("whole"), func(*os.File) error {
		wantEntries(t, dir, 0)
		return nil
	}, os.Rename))
	wantContent(t, dir+"/file", "whole")
	wantEntries(t, dir, 1)
}
