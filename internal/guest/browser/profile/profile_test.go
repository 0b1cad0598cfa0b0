package profile

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestChangesOnTwoScreensBothReachAThird(t *testing.T) {
	p := &Profiles{Dir: t.TempDir()}
	defaults := filepath.Join(p.Dir, "defaults")
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	write := func(screen int, name, text string) {
		check(os.WriteFile(filepath.Join(p.Path(screen), "Default", name), []byte(text), 0o600))
	}
	bar := func(children string) string { return `{"roots":{"bookmark_bar":{"children":[` + children + `]}}}` }
	prepared := func(screen int, name string) string {
		check(p.Prepare(screen, defaults))
		content, err := readJSON(p.Path(screen), name)
		check(err)
		text, _ := json.Marshal(content)
		return string(text)
	}
	want := func(text string, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if absent, negated := strings.CutPrefix(part, "no "); strings.Contains(text, absent) == negated {
				t.Errorf("want %s in %s", part, text)
			}
		}
	}
	check(os.WriteFile(defaults, []byte(`{"own":1,"bookmark_bar":{"show_on_all_tabs":false}}`), 0o600))
	want(prepared(1, "Preferences"), `"own":1`, `"show_on_all_tabs":false`)
	want(prepared(1, "Preferences"), `"show_on_all_tabs":false`)
	check(p.Prepare(2, defaults))

	write(1, "Bookmarks", bar(`{"guid":"f","name":"Folder","children":[{"guid":"a","url":"http://a/"}]}`))
	write(2, "Bookmarks", bar(`{"guid":"b","url":"http://b/"}`))
	write(1, "Preferences", `{"own":2,"bookmark_bar":{"show_on_all_tabs":true}}`)
	write(2, "Preferences", `{"bookmark_bar":{"show_on_all_tabs":false},"partition":{"zoom":{"a.example":1.0}}}`)
	want(prepared(3, "Bookmarks"), "http://a/", "http://b/", "Folder")
	want(prepared(3, "Preferences"), `"own":1`, `"show_on_all_tabs":true`, `{"a.example":1.0}`)

	// One screen deletes a folder as another adds to it, and a third's file is cut short.
	write(3, "Bookmarks", bar(`{"guid":"b","url":"http://b/"}`))
	write(1, "Bookmarks", bar(`{"guid":"f","name":"Folder","children":[{"guid":"a","url":"http://a/"},{"guid":"c","url":"http://c/"}]}`))
	write(2, "Bookmarks", `{"roots":`)
	write(2, "Preferences", `{"bookmark_bar":{"show_on_all_tabs":false}}`)
	want(prepared(4, "Bookmarks"), "no http://a/", "no Folder", "http://b/", "http://c/")
	want(prepared(3, "Preferences"), "no partition")

	// A file that is lost is made again, though nothing has changed since the profile's last start.
	write(4, "Bookmarks", "")
	want(prepared(4, "Bookmarks"), "http://b/", "http://c/")
}

// A link to itself stands in for a file without permission, which would not keep root out.
func TestAFileThatCannotBeOpenedIsNotReplaced(t *testing.T) {
	for _, name := range []string{sharedFile, "screen-1/" + lastLook, "screen-1/Default/Preferences", "screen-1/Default/Bookmarks"} {
		p := &Profiles{Dir: t.TempDir()}
		defaults, path := filepath.Join(p.Dir, "defaults"), filepath.Join(p.Dir, name)
		if err := errors.Join(os.WriteFile(defaults, []byte("{}"), 0o600), os.MkdirAll(filepath.Dir(path), 0o700), os.Symlink(path, path)); err != nil {
			t.Fatal(err)
		}
		if err := p.Prepare(1, defaults); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
		if _, err := os.Readlink(path); err != nil {
			t.Errorf("%s was replaced: %v", name, err)
		}
	}
}
