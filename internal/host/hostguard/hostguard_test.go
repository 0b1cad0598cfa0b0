package hostguard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"computer-mcp/internal/transfer"
)

func newHome(t *testing.T) string {
	home := transfer.Real(t.TempDir())
	for _, dir := range []string{".ssh", "dotfiles/aws", "work"} {
		if err := os.MkdirAll(filepath.Join(home, dir), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"work/keys": "../.ssh", ".aws": "dotfiles/aws"} {
		if err := os.Symlink(target, filepath.Join(home, link)); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func TestProtectedPlacesAreRefusedByAnyRoute(t *testing.T) {
	g := New(newHome(t), nil)
	for _, path := range []string{"~/.ssh", "~/.SSH/new", "~/work/../.ssh/id", "~/work/keys/id", "~/dotfiles/aws/config", "~/.bashrc", "~/.config/autostart/a"} {
		if _, err := g.Resolve(path); err == nil || !strings.Contains(err.Error(), "HOST_ROOTS") {
			t.Errorf("%s: error %v", path, err)
		}
	}
	for _, path := range []string{"~", "~/.sshx", "~/work/.ssh", "~/.config"} {
		if got, err := g.Resolve(path); err != nil || got != filepath.Join(g.home, path[1:]) {
			t.Errorf("%s: got %s, %v", path, got, err)
		}
	}
	if config := filepath.Join(g.home, ".config"); g.Veto(config, true) == "" || g.Veto(config, false) != "" {
		t.Error("~/.config may be a folder, but not a link")
	}
}

func TestRootsConfineAndCanNameAProtectedPlace(t *testing.T) {
	home := newHome(t)
	for _, c := range []struct {
		root, path string
		allowed    bool
	}{
		{"~/work", "work/a", true}, {"~/work", "workshop", false}, {"~/work", "", false},
		{"~", ".ssh/id", false}, {"/", ".ssh/id", false}, {"/", "work", true}, {"~/.ssh", ".ssh/id", true},
		{"~/.ssh/public", ".ssh/id", false}, {"~/.aws", "dotfiles/aws/config", true},
	} {
		if reason := New(home, []string{c.root}).Veto(filepath.Join(home, c.path), false); (reason == "") != c.allowed {
			t.Errorf("root %s, path %s: %q", c.root, c.path, reason)
		}
	}
}
