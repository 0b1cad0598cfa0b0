package transfer

import (
	"archive/tar"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
	"time"

	"pgregory.net/rapid"

	"computer-mcp/internal/api"
)

type failer interface {
	Helper()
	Fatalf(string, ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func wantError(t failer, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("error %v, want one with %q", err, part)
		}
	}
}

// tree makes "name/" a folder, "name -> target" a link, and "name=text" a file.
func tree(t *testing.T, entries ...string) string {
	dir := t.TempDir()
	for _, entry := range entries {
		name, target, isLink := strings.Cut(entry, " -> ")
		name, text, _ := strings.Cut(name, "=")
		must(t, os.MkdirAll(filepath.Dir(dir+"/"+name), 0o755))
		if isLink {
			must(t, os.Symlink(target, dir+"/"+name))
		} else if !strings.HasSuffix(name, "/") {
			must(t, os.WriteFile(dir+"/"+name, []byte(text), 0o644))
		}
	}
	return dir
}

// snapshot describes everything under a path, with or without modes and times.
func snapshot(t failer, top string, metadata bool) map[string]string {
	all := map[string]string{}
	must(t, filepath.Walk(top, func(path string, info fs.FileInfo, err error) error {
		must(t, err)
		text := "/"
		if target, err := os.Readlink(path); err == nil {
			text = " -> " + target
		} else if data, err := os.ReadFile(path); err == nil {
			text = "=" + string(data)
		}
		if metadata {
			text += fmt.Sprint(info.Mode(), info.ModTime().UnixNano())
		}
		all[strings.TrimPrefix(path, top)] = text
		return nil
	}))
	return all
}

func wantTree(t *testing.T, dir string, entries ...string) {
	t.Helper()
	if got, want := snapshot(t, dir, false), snapshot(t, tree(t, entries...), false); !maps.Equal(got, want) {
		t.Fatalf("got  %v\nwant %v", got, want)
	}
}

func pack(t failer, source string) []byte {
	var stream bytes.Buffer
	must(t, Pack(&stream, SourcePath(source, filepath.Clean(source)), nil))
	return stream.Bytes()
}

func cp(t failer, source string, to Destination) (api.Copied, error) {
	to.SourceName, to.IsFolder, to.Path = SourceName(source, ""), strings.HasSuffix(to.Path, "/"), filepath.Clean(to.Path)
	return Unpack(bytes.NewReader(pack(t, source)), to)
}

func randomTree(t *rapid.T, path string, depth int) {
	mode := fs.FileMode(rapid.IntRange(0, 0o777).Draw(t, "mode"))
	names := rapid.StringMatching(`[a-cA.é語 \\\n\x01-]{0,60}[xy]`)
	switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
	case kind == 0:
		must(t, os.Symlink(rapid.SampledFrom([]string{"x", "../..", "/etc", strings.Repeat("é/", 90)}).Draw(t, "target"), path))
		return
	case kind == 1 || depth == 0:
		data := bytes.Repeat(rapid.SliceOfN(rapid.Byte(), 0, 9).Draw(t, "data"), rapid.SampledFrom([]int{1, 512, 70_000}).Draw(t, "repeat"))
		must(t, os.WriteFile(path, data, mode|0o400))
	default:
		must(t, os.Mkdir(path, mode|0o700))
		for _, name := range rapid.SliceOfNDistinct(names, 0, 4, rapid.ID).Draw(t, "names") {
			randomTree(t, filepath.Join(path, name+rapid.SampledFrom([]string{"", "\xff"}).Draw(t, "suffix")), depth-1)
		}
	}
	must(t, os.Chtimes(path, time.Time{}, time.Unix(rapid.Int64Range(1, 2e9).Draw(t, "time"), 123456789)))
}

func TestRandomTreesRoundTrip(outer *testing.T) {
	must(outer, flag.Set("rapid.seed", "1"))
	rapid.Check(outer, func(t *rapid.T) {
		dir := outer.TempDir()
		must(t, os.Mkdir(dir+"/source", 0o755))
		randomTree(t, dir+"/source/t", 3)
		for _, overwrite := range []bool{false, true} {
			_, err := cp(t, dir+"/source/.", Destination{Path: dir + "/new/copy", Overwrite: overwrite})
			must(t, err)
			if got, want := snapshot(t, dir+"/new/copy", true), snapshot(t, dir+"/source", true); !maps.Equal(got, want) {
				t.Fatalf("got  %.80q\nwant %.80q", got, want)
			}
		}
	})
}

func TestFinalPathIsThatOfCp(t *testing.T) {
	for _, c := range [][3]string{
		{"f", "dir", "dir/f"}, {"f", "new", "new"}, {"f", "new/", "new/f"}, {"f", "a/b/c", "a/b/c"}, {"f", "to-dir", "to-dir/f"},
		{"d", "dir", "dir/d"}, {"d/", "dir/", "dir/d"}, {"d", "new/", "new"}, {"d/.", "new", "new"}, {"to-d/", "new", "new"},
	} {
		dir := tree(t, "f=1", "d/x=1", "dir/", "to-dir -> dir", "to-d -> d") + "/"
		copied, err := cp(t, dir+c[0], Destination{Path: dir + c[1]})
		if _, statErr := os.Stat(dir + c[2]); err != nil || statErr != nil || copied.Path != dir+c[2] || copied.Files != 1 {
			t.Errorf("%s to %s: got %+v, %v, %v; want %s", c[0], c[1], copied, err, statErr, c[2])
		}
	}
}

func TestOverwriteMergesAndStopsAtAFileMeetingAFolder(t *testing.T) {
	from, to := tree(t, "d/both=new", "d/link=file now", "d/sub/new=1"), tree(t, "d/both=old", "d/link -> ../kept", "d/sub/old=1", "kept=1")
	_, err := cp(t, from+"/d", Destination{Path: to})
	wantError(t, err, to+"/d already exists", "overwrite")
	_, err = cp(t, from+"/d", Destination{Path: to, Overwrite: true})
	must(t, err)
	wantTree(t, to, "d/both=new", "d/link=file now", "d/sub/new=1", "d/sub/old=1", "kept=1")
	_, err = cp(t, tree(t, "d/a=12", "d/sub=file")+"/d", Destination{Path: to, Overwrite: true})
	wantError(t, err, "d/sub is a folder", "1 files, 1 folders, 2 bytes")
}

func TestALinkFromAnEarlierCopyIsNotFollowed(t *testing.T) {
	to := tree(t, "sibling/", "out/")
	_, err := cp(t, tree(t, "d/l -> ../../sibling")+"/d", Destination{Path: to + "/out"})
	must(t, err)
	_, err = cp(t, tree(t, "d/l/x=1")+"/d", Destination{Path: to + "/out", Overwrite: true})
	wantError(t, err, "d/l is a file or link")
	wantTree(t, to, "sibling/", "out/d/l -> ../../sibling")
}

func TestWindowsRulesAndSpecialFiles(t *testing.T) {
	from, to := tree(t, "a:b=1", "NUL=1", "con.txt/inner=1", "dot.=1", "link -> ok.txt", "OK.TXT=1", "ok.txt=2", "console=1"), t.TempDir()
	must(t, syscall.Mkfifo(from+"/pipe", 0o600))
	must(t, os.Chmod(from+"/console", 0o755|fs.ModeSetuid))
	copied, err := cp(t, from, Destination{Path: to + "/x", Rules: Rules{Windows: true, FoldsCase: true}})
	must(t, err)
	wantTree(t, to+"/x", "OK.TXT=1", "console=1")
	wantError(t, errors.New(Describe(copied, 0)), "skipped 7", `"a:b": Windows`, `"NUL"`, `"con.txt"`, `"dot."`, `"link": symbolic`, `"pipe": it is a pipe`, `"ok.txt": its name collides`)
	if info, _ := os.Stat(to + "/x/console"); info.Mode() != 0o755 {
		t.Fatalf("mode %v", info.Mode())
	}
}

func TestAnInterruptedFileLeavesNothing(t *testing.T) {
	stream := pack(t, tree(t, "a=whole", "b="+strings.Repeat("new", 1e6)))
	to := tree(t, "b=old")
	cut := func() io.Reader {
		return io.MultiReader(bytes.NewReader(stream[:2e6]), iotest.ErrReader(errors.New("cut")))
	}
	_, err := Unpack(cut(), Destination{Path: to, Overwrite: true})
	wantError(t, err, "cut", "1 files")
	wantTree(t, to, "a=whole", "b=old")

	dir, err := openFolder(to)
	must(t, err)
	defer func() { must(t, dir.close()) }()
	wantError(t, dir.writeNamed("b", func(f *os.File) error { _, err := io.Copy(f, cut()); return err }, time.Now()), "cut")
	must(t, dir.writeNamed("a", func(f *os.File) error { _, err := f.WriteString("named"); return err }, time.Now()))
	wantTree(t, to, "a=named", "b=old")
}

// archive reads lines of a type flag, a name and a link's target.
func archive(script string) []byte {
	var stream bytes.Buffer
	w := tar.NewWriter(&stream)
	for line := range strings.Lines(script) {
		if fields := append(strings.Fields(line), "", ""); fields[0] != "" {
			_ = w.WriteHeader(&tar.Header{Typeflag: fields[0][0], Name: fields[1], Linkname: fields[2], Mode: 0o777})
		}
	}
	_ = w.Close()
	return stream.Bytes()
}

// The input is tried both as a stream and as a script for archive, which reaches further.
func FuzzUnpackStaysInside(f *testing.F) {
	for _, script := range []string{
		"5 top\n0 top/../escape", "5 top\n0 top/..", "5 top\n5 top/..\n0 top/../x", "0 ../sibling/x", "0 /x", "5 top\n0 top//x",
		"5 top\n2 top/l ../sibling\n0 top/l/x", "5 top\n2 top/l ../sibling\n5 top/l\n0 top/l/x", "2 top sibling\n0 top/x",
		"5 top\n2 top/l ../sibling/kept\n0 top/l", "5 top\n1 top/h ../sibling/kept\n0 top/h", "5 top\n5 top/a\n2 top/a ../sibling\n0 top/a/x",
		"5 top\n0 sibling/x", "5 top\n0 top", "5 top\n5 top/old\n0 top/old/x",
	} {
		f.Add([]byte(script))
		f.Add(archive(script))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, stream := range [][]byte{data, archive(string(data))} {
			dir := tree(t, "sibling/kept=1", "out/old -> ../sibling")
			before := snapshot(t, dir+"/sibling", true)
			_, _ = Unpack(bytes.NewReader(stream), Destination{Path: dir, SourceName: "out", Overwrite: true})
			if entries, _ := os.ReadDir(dir); len(entries) != 2 || !maps.Equal(before, snapshot(t, dir+"/sibling", true)) {
				t.Fatalf("something was written outside the destination: %v", snapshot(t, dir, false))
			}
		}
	})
}
