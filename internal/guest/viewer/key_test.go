package viewer

import (
	"os"
	"path/filepath"
	"testing"
)

// A link to itself stands in for a file without permission, which would not keep root out.
func TestAKeyThatCannotBeOpenedIsNotReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "viewer.json")
	if err := os.Symlink(path, path); err != nil {
		t.Fatal(err)
	}
	if key := LoadKey(path); len(key) != keyLength {
		t.Errorf("this run's key is %q", key)
	}
	if _, err := os.Readlink(path); err != nil {
		t.Errorf("it was replaced: %v", err)
	}
}
