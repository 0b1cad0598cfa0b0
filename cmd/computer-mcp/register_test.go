package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRegisteringWritesNoPasswordAndGoesOnAfterAFailure(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("PATH", home)
	to, err := findClients([]string{"codex", "cursor"})
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	for _, name := range []string{"first", "second"} {
		_, given := givenBy(t, nil, "setup", "--name", name, "--proxy", "http://user:hidden@localhost:3128")
		if err := register(t.Context(), &out, to, "/bin/computer-mcp", given); err == nil || !strings.Contains(err.Error(), "not added to Codex") {
			t.Errorf("got %v", err)
		}
	}
	written, _ := os.ReadFile(filepath.Join(home, ".cursor", "mcp.json"))
	if !strings.Contains(string(written), `"args": ["--name=second"]`) {
		t.Errorf("got %s", written)
	}
	for _, want := range []string{"Added the server to Cursor", "was: /bin/computer-mcp --name=first", "COMPUTER_MCP_PROXY"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("want %q in %s", want, &out)
		}
	}
}

func TestSetupRefusesABadClientBeforeItGetsAnImage(t *testing.T) {
	for want, args := range map[string][]string{"is no client": {"--client=cursor,emacs"}, "can't be used together": {"--client=cursor", "--print=role"}} {
		if err := run(append([]string{"setup"}, args...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", args, err)
		}
	}
}
