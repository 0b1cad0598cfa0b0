package kept

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

func newFolder(t *testing.T, limits Limits) *Folder {
	return &Folder{Path: filepath.Join(t.TempDir(), "out"), Limits: limits}
}

func TestAFileHoldsTheEndWithinItsLimit(t *testing.T) {
	const limit = 20_000
	dice := rand.New(rand.NewPCG(1, 1))
	for _, end := range []string{"\n", ""} {
		file := newFolder(t, Limits{File: limit, Bytes: limit, Files: 1}).Create("a")
		var all strings.Builder
		check := func(most int) {
			t.Helper()
			text, err := os.ReadFile(file.Path)
			before, isEnd := strings.CutSuffix(all.String(), string(text))
			if err != nil || !isEnd || !utf8.Valid(text) || len(text) > most || len(text) < min(all.Len(), limit-4096) ||
				file.Whole() != (before == "") || before != "" && !strings.HasSuffix(before, end) {
				t.Fatalf("of %d bytes it holds %d, from %.20q: %v", all.Len(), len(text), text, err)
			}
		}
		for n := range 300 {
			piece := fmt.Sprint(n, strings.Repeat("語", dice.IntN(400)), end)
			all.WriteString(piece)
			_, _ = file.Write([]byte(piece))
			check(2 * limit)
		}
		file.Close()
		check(limit)
		var last strings.Builder
		if err := file.CopyFrom(int64(all.Len()-100), &last); err != nil || last.String() != all.String()[all.Len()-100:] {
			t.Errorf("the last 100 bytes are %q, %v", last.String(), err)
		}
	}
}

func TestTheOldestFinishedFilesMakeRoom(t *testing.T) {
	folder := newFolder(t, Limits{File: 100, Bytes: 25, Files: 3})
	open := folder.Create("open")
	for i, c := range []struct {
		size int
		left string
	}{{10, "0"}, {10, "01"}, {10, "12"}, {0, "123"}, {0, "234"}} {
		file := folder.Create(fmt.Sprint(i))
		_, _ = file.Write(make([]byte, c.size))
		file.Close()
		entries, _ := os.ReadDir(folder.Path)
		var left strings.Builder
		for _, entry := range entries {
			left.WriteString(entry.Name())
		}
		if left.String() != c.left+"open" {
			t.Errorf("after file %d there are %s, want %sopen", i, left.String(), c.left)
		}
	}
	folder.Remove()
	_, _ = open.Write(make([]byte, 500))
	late := folder.Create("late")
	if _, err := os.Stat(folder.Path); err == nil || open.Check() == nil || late.Check() == nil {
		t.Errorf("after its removal the folder gives %v, and its files %v and %v", err, open.Check(), late.Check())
	}
}
