package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestWindowsStartsItsOwnBinaryWithEverySetting(t *testing.T) {
	manifest := bundleManifest([]string{"darwin-amd64", "darwin-arm64", "windows-amd64"})
	start := manifest["server"].(object)["mcp_config"].(object)
	windows := start["platform_overrides"].(object)["win32"].(object)
	flags := windows["args"].([]string)
	if windows["command"] != "${__dirname}/server/windows-amd64/computer-mcp.exe" || len(flags) != len(offered) || !slices.Equal(start["args"].([]string)[1:], flags) {
		t.Errorf("got %v", start)
	}
	if got := manifest["compatibility"].(object)["platforms"].([]string); !slices.Equal(got, []string{"darwin", "win32"}) {
		t.Errorf("got the platforms %q", got)
	}
}

func TestStartChoosesByProcessorAndNeedsNoModes(t *testing.T) {
	script, err := os.ReadFile("start")
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), "Claude Extensions")
	put := func(name, text string, mode os.FileMode) {
		path := filepath.Join(dir, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o700) // the write tells
		if err := os.WriteFile(path, []byte(text), mode); err != nil {
			t.Fatal(err)
		}
	}
	put("start", string(script), 0o600)
	for _, target := range []string{"linux-amd64", "linux-arm64", "darwin-amd64", "darwin-arm64"} {
		put(target+"/computer-mcp", "#!/bin/sh\necho "+target+` "[$1]"`, 0o600)
	}
	for machine, want := range map[string]string{
		"Linux x86_64": "linux-amd64 [a b]", "Linux aarch64": "linux-arm64 [a b]", "Darwin x86_64": "darwin-amd64 [a b]",
		"Darwin arm64": "darwin-arm64 [a b]", "Linux riscv64": "no binary for linux-riscv64",
	} {
		put("uname", "#!/bin/sh\necho "+machine, 0o700)
		cmd := exec.CommandContext(t.Context(), "/bin/sh", filepath.Join(dir, "start"), "a b")
		cmd.Dir, cmd.Env = "/", []string{"PATH=" + dir}
		if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), want) {
			t.Errorf("%s: got %q, want %q", machine, out, want)
		}
	}
}
