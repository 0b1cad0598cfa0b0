//go:build linux

package backup

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"computer-mcp/internal/api"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newHome has files that each hold the word.
func newHome(t *testing.T, word string, names ...string) Home {
	h := Home{Path: filepath.Join(t.TempDir(), api.BackupHome)}
	for _, name := range names {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(h.Path, name)), 0o700))
		check(t, os.WriteFile(filepath.Join(h.Path, name), []byte(word), 0o600))
	}
	return h
}

func contents(t *testing.T, h Home) string {
	var all []string
	check(t, fs.WalkDir(os.DirFS(h.Path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text, _ := os.ReadFile(filepath.Join(h.Path, name))
			all = append(all, name+"="+string(text))
		}
		return err
	}))
	return strings.Join(all, " ")
}

func pack(t *testing.T, h Home, held []*os.File, patterns ...string) []byte {
	var archive bytes.Buffer
	_, err := h.Pack(t.Context(), &archive, []byte("{}"), held, patterns)
	check(t, err)
	return archive.Bytes()
}

func TestASwapThatFailsOrIsKilledAtAnyStepLeavesOneWholeHome(t *testing.T) {
	const before, after = "both/x=old mine=old", "both/y=new theirs=new"
	archive := pack(t, newHome(t, "new", "both/y", "theirs"), nil)
	t.Cleanup(func() { rename = os.Rename })
	const steps = 10 // of a swap that fails at its last, and goes back
	for fail := 1; fail <= steps/2+1; fail++ {
		for kill := 1; kill <= steps+1; kill++ {
			h := newHome(t, "old", "both/x", "mine")
			rename = os.Rename
			check(t, h.Stage(bytes.NewReader(archive), api.Restore{}))
			check(t, h.Commit())
			step := 0
			rename = func(from, to string) error {
				if step++; step == fail || step >= kill {
					return errors.New("no")
				}
				return os.Rename(from, to)
			}
			want := after
			if h.Swap() != nil && !h.Due() {
				want = before
			}
			rename = os.Rename
			if h.Due() && h.Clear() == nil {
				t.Fatal("half a swap was cleared away")
			}
			check(t, errors.Join(h.Swap(), h.Clear()))
			if got := contents(t, h); got != want || kill > steps && fail <= steps/2 && got != before {
				t.Errorf("with a failure at %d and a kill at %d, home is %q", fail, kill, got)
			}
		}
	}
}

func TestHeldFilesAreOfTheMomentWhenTheyWereOpened(t *testing.T) {
	from := newHome(t, "then", ownFolder+"/data/a.json", ownFolder+"/data/deeper/b.json", ownFolder+"/viewer.json", workFolder+"/draft/x")
	data := filepath.Join(from.Path, ownFolder, "data")
	held, err := os.Open(data + "/a.json")
	check(t, err)
	defer func() { _ = held.Close() }()
	check(t, errors.Join(os.Remove(held.Name()), os.WriteFile(held.Name(), []byte("later"), 0o600), os.WriteFile(data+"/c.json", []byte("later"), 0o600)))

	to := newHome(t, "old", "x")
	check(t, to.Stage(bytes.NewReader(pack(t, from, []*os.File{held}, data+"/*.json")), api.Restore{Copy: true}))
	check(t, errors.Join(to.Commit(), to.Swap(), to.Clear()))
	if got := contents(t, to); got != ".computer-mcp/data/a.json=then .computer-mcp/data/deeper/b.json=then" {
		t.Error(got)
	}
}

func TestASudoThatFailsIsNoEmptyBackup(t *testing.T) {
	h := newHome(t, "", "x")
	h.AsRoot = []string{"false"}
	if _, err := h.Pack(t.Context(), new(bytes.Buffer), nil, nil, nil); err == nil {
		t.Error("it succeeded")
	}
}

func TestWhatCountsAsAFileInHome(t *testing.T) {
	skeleton := newHome(t, "usual", ".bashrc").Path
	for want, h := range map[string]Home{
		"":                            newHome(t, "usual", ".bashrc", ownFolder+"/viewer.json", workFolder+"/draft/x"),
		"~/.bashrc":                   newHome(t, "other", ".bashrc"),
		"~/.computer-mcp/logins.json": newHome(t, "", ownFolder+"/logins.json"),
		"~/notes":                     newHome(t, "", ".cache/x", "notes"),
	} {
		if got := h.FirstFile(skeleton); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
