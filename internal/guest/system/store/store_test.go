package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSavedFileIsVersionedAndPrivate(t *testing.T) {
	file := File[[]int]{Path: filepath.Join(t.TempDir(), "new", "f.json"), Version: 1}
	if err := file.Save([]int{7}); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(file.Path)
	info, _ := os.Stat(file.Path)
	data, err := file.Load()
	if string(text) != `{"version":1,"data":[7]}` || info.Mode().Perm() != 0o600 || err != nil || data[0] != 7 {
		t.Fatalf("stored %s with mode %v", text, info.Mode())
	}
}

func TestCorruptFileIsSetAside(t *testing.T) {
	for _, text := range []string{`{"version":1,"data":[7`, `{"version":2,"data":[7]}`} {
		file := File[[]int]{Path: filepath.Join(t.TempDir(), "f.json"), Version: 1}
		if err := os.WriteFile(file.Path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := file.Load(); got != nil || err != nil {
			t.Fatalf("loaded %v from %s: %v", got, text, err)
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

// A folder stands in for a file without permission, which would not keep root out.
func TestFileThatCannotBeOpenedStays(t *testing.T) {
	file := File[[]int]{Path: t.TempDir(), Version: 1}
	if _, err := file.Load(); err == nil || !strings.Contains(err.Error(), file.Path) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(file.Path); err != nil {
		t.Errorf("it was moved: %v", err)
	}
}

func TestFileThatCouldNotBeOpenedIsSavedOnlyOnceItHasBeen(t *testing.T) {
	file := File[int]{Path: filepath.Join(t.TempDir(), "f.json"), Version: 1}
	if err := os.Symlink(file.Path, file.Path); err != nil {
		t.Fatal(err)
	}
	_, _ = file.Load()
	refused := file.Save(7)
	if _, err := os.Readlink(file.Path); refused == nil || err != nil {
		t.Fatalf("saving gave %v, and the link %v", refused, err)
	}
	removed := os.Remove(file.Path)
	_, loaded := file.Load()
	if err := errors.Join(removed, loaded, file.Save(7)); err != nil {
		t.Error(err)
	}
}
