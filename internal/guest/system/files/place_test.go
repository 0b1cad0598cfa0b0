//go:build linux

package files

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"computer-mcp/internal/api"
)

func newPlace(t *testing.T) Place {
	return Place{Home: t.TempDir(), Cwd: t.TempDir()}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, p Place, name, content string) string {
	t.Helper()
	path := p.Resolve(name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	if string(got) != want {
		t.Errorf("%s holds %.200q, want %.200q", path, got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error is %v, want one with %q", err, part)
		}
	}
}

func TestResolve(t *testing.T) {
	p := Place{Home: "/home/u", Cwd: "/srv/app"}
	for path, want := range map[string]string{
		"": "/srv/app", "~": "/home/u", "~/": "/home/u", "~/a b": "/home/u/a b", "~$lock.docx": "/srv/app/~$lock.docx",
		"../x": "/srv/x", "/etc//hosts/": "/etc/hosts", "a/~": "/srv/app/a/~",
	} {
		if got := p.Resolve(path); got != want {
			t.Errorf("Resolve(%q) = %q, want %q", path, got, want)
		}
	}
}

func TestMissingPathNamesItsNearMatch(t *testing.T) {
	for asked, actual := range map[string]string{
		"readme.MD":              "README.md",
		"caf\u00e9.txt":          "cafe\u0301.txt",
		"Shot 9.41 AM.png":       "Shot 9.41\u202fAM.png",
		"Bob's notes":            "Bob’s notes ",
		"my docs/r\u00e9sum/a.c": "My\u00a0Docs/Re\u0301sum/A.c",
	} {
		p := newPlace(t)
		must(t, os.Mkdir(p.Resolve("my docs"), 0o755)) // an exact part that leads nowhere
		path := put(t, p, actual, "")
		_, _, err := p.Existing(asked)
		wantError(t, err, p.Resolve(asked)+" does not exist", "did you mean "+path)
	}
}

func TestPathErrors(t *testing.T) {
	p := newPlace(t)
	put(t, p, "file", "")
	must(t, os.Symlink("nowhere", p.Resolve("dangling")))
	must(t, os.Symlink("loop", p.Resolve("loop")))
	for path, want := range map[string]string{
		"a/b/c":                  "see what is in " + p.Cwd + " with",
		"dangling":               "is a link to nowhere",
		"loop":                   "symbolic links",
		"file/x":                 "a part of the path is a file",
		"file":                   "not a folder",
		"a\x00b":                 "NUL",
		strings.Repeat("n", 300): "shorter name",
	} {
		_, err := p.Folder(path)
		wantError(t, err, want)
	}
	if got, err := p.Folder("~"); got != p.Home || err != nil {
		t.Errorf("Folder(~) = %q, %v", got, err)
	}
}

func TestSpecialFilesAreRefused(t *testing.T) {
	p := newPlace(t)
	must(t, unix.Mkfifo(p.Resolve("fifo"), 0o644))
	for path, want := range map[string]string{"fifo": "is a pipe", "~": "is a folder", "": "path is empty"} {
		_, err := p.Read(t.Context(), api.ReadFile{Path: path})
		wantError(t, err, want)
		_, err = p.Write(t.Context(), api.WriteFile{Path: path})
		wantError(t, err, want)
		_, err = p.Edit(t.Context(), api.EditFile{Path: path, OldText: "a"})
		wantError(t, err, want)
	}
	_, err := p.Read(t.Context(), api.ReadFile{Path: "/dev/zero"})
	wantError(t, err, "is a device", "shell", "file_transfer")
}

func TestList(t *testing.T) {
	p := newPlace(t)
	put(t, p, "a.txt", "hello")
	put(t, p, "two\nlines", "")
	put(t, p, "z/x", "")
	must(t, os.Symlink("gone", p.Resolve("link")))
	reply, err := p.List(t.Context(), api.Path{})
	must(t, err)
	got := regexp.MustCompile(` +(\S+)  \d{4}-\d\d-\d\d \d\d:\d\d:\d\d  `).ReplaceAllString(reply.Text[0], " $1 ")
	if want := p.Cwd + "\n4 entries\nfolder - z\nfile 5 a.txt\nlink - link -> gone\nfile 0 \"two\\nlines\""; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	_, err = p.List(t.Context(), api.Path{Path: "a.txt"})
	wantError(t, err, "read_file")
}

func TestListIsBounded(t *testing.T) {
	p := newPlace(t)
	seed := put(t, p, "~/seed", "")
	for i := range 2100 {
		must(t, os.Link(seed, p.Resolve(fmt.Sprintf("f%04d", i))))
	}
	put(t, p, "z/x", "")
	reply, err := p.List(t.Context(), api.Path{Path: "."})
	must(t, err)
	lines := strings.Split(reply.Text[0], "\n")
	if len(lines) != 1003 || lines[1] != "2101 entries" || !strings.HasSuffix(lines[2], " z") ||
		!strings.HasSuffix(lines[1001], " f0998") || !strings.Contains(lines[1002], "1101 more") {
		t.Errorf("%d lines: %q ... %q", len(lines), lines[:3], lines[len(lines)-2:])
	}
}

func TestDotsAfterALinkLeadWhereTheyDoForACommand(t *testing.T) {
	p := newPlace(t)
	app := filepath.Dir(filepath.Dir(put(t, p, "app/v2/main", "")))
	must(t, os.Symlink(app+"/v2", p.Home+"/current"))
	p.Cwd = p.Home + "/current"
	for path, want := range map[string]string{
		"../config": app + "/config", "~/current/..": app, "new/../../v2/./../x": app + "/x",
		"new/../main": p.Cwd + "/main", "..main/": p.Cwd + "/..main", "/../..": "/",
	} {
		if got := p.Resolve(path); got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}
