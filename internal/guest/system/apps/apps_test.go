package apps

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"computer-mcp/internal/guest/system/files"
)

func TestDesktopEntryIsFoundAndFilledIn(t *testing.T) {
	home := t.TempDir()
	dir := filepath.Join(home, ".local/share/applications")
	entry := "[Desktop Entry]\r\nName=Paint Pot\nExec=\"/opt/paint pot/run\" --title \"a \\\\\"b\\\\\"\" %i %U 100%%\n[Desktop Action x]\nName=Other\n"
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "org.example.Pot.desktop"), []byte(entry), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"paint pot", "Pot", "org.example.Pot.desktop"} {
		app, err := Find(name, home)
		want := []string{"/opt/paint pot/run", "--title", `a "b"`, "/x.png", "100%"}
		if got := app.Command(FileTarget("/x.png")); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	if _, err := Find("Other", home); err == nil || !strings.Contains(err.Error(), "Paint Pot") {
		t.Errorf("error %v, want the installed applications", err)
	}
}

func TestResolve(t *testing.T) {
	place := files.Place{Home: "/nowhere", Cwd: "/nowhere/work"}
	for text, want := range map[string]Target{
		" HTTPS://example.com/a b": {URL: "HTTPS://example.com/a b"},
		"--flag":                   {Path: "/nowhere/work/--flag", URL: "file:///nowhere/work/--flag"},
		"~/a #1":                   {Path: "/nowhere/a #1", URL: "file:///nowhere/a%20%231"},
	} {
		if got, err := Resolve(text, place, true); got != want || err != nil {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"java\tscript:alert(1)": "javascript:", "chrome://settings": "chrome:", "view-source:file:///": "view-source:",
		"file:///etc/passwd": "file:", "http://": "host", "localhost:3000/x": "http://", "missing": "/nowhere/work/missing",
	} {
		if _, err := Resolve(text, place, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want one with %q", text, err, want)
		}
	}
}

func TestWithoutGioAFileGoesByItsName(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	for path, want := range map[string]bool{dir: true, dir + "/a.html": true, dir + "/a.pdf": true, dir + "/a": false} {
		if got, kind := FileTarget(path).ForBrowser(t.Context()); got != want || kind == "" {
			t.Errorf("%s: got %v for %q", path, got, kind)
		}
	}
}
