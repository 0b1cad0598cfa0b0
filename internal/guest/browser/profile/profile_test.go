package profile

import (
	"encoding/json"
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
		text, _ := json.Marshal(readJSON(p.Path(screen), name))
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
}
