package store

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSavedFileIsVersionedAndPrivate(t *testing.T) {
	file := File[[]int]{Path: filepath.Join(t.TempDir(), "new", "f.json"), Version: 1}
	if err := file.Save([]int{7}); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(file.Path)
	info, _ := os.Stat(file.Path)
	if string(text) != `{"version":1,"data":[7]}` || info.Mode().Perm() != 0o600 || file.Load()[0] != 7 {
		t.Fatalf("stored %s with mode %v", text, info.Mode())
	}
}

func TestUnreadableFileIsSetAside(t *testing.T) {
	for _, text := range []string{`{"version":1,"data":[7`, `{"version":2,"data":[7]}`} {
		file := File[[]int]{Path: filepath.Join(t.TempDir(), "f.json"), Version: 1}
		if err := os.WriteFile(file.Path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := file.Load(); got != nil {
			t.Fatalf("loaded %v from %s", got, text)
		}
		aside, _ := filepath.Glob(file.Path + ".unreadable-*")
		if len(aside) != 1 {
			t.Fatalf("set aside: %v", aside)
		}
		if kept, _ := os.ReadFile(aside[0]); string(kept) != text {
			t.Fatalf("kept %s", kept)
		}
	}
}
