package clients

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var command = []string{`/opt/zoë "x"/computer-mcp`, "--packages=gimp sox"}

const program, args = `"/opt/zoë \"x\"/computer-mcp"`, `["--packages=gimp sox"]`

// newHome makes the current folder an empty home, in which no client is installed.
func newHome(t *testing.T) {
	home := t.TempDir()
	t.Chdir(home)
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME", "LOCALAPPDATA"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", home)
	t.Setenv("PATH", home)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, path, text string, mode os.FileMode) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(text), mode))
	check(t, os.Chmod(path, mode))
}

func content(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func add(t *testing.T, name string, command ...string) (Result, error) {
	t.Helper()
	client, err := Find(name)
	check(t, err)
	return client.Add(t.Context(), command)
}

func TestEachFileGetsItsClientsEntryOnce(t *testing.T) {
	const split = `"command": ` + program + `, "args": ` + args
	for name, want := range map[string][2]string{
		"Claude Code":    {"/.claude.json", `"mcpServers": { "computer": { "type": "stdio", ` + split},
		"gemini-cli":     {"/.gemini/settings.json", `"mcpServers": { "computer": { ` + split},
		"claude-desktop": {"/Claude/claude_desktop_config.json", `"mcpServers": { "computer": { ` + split},
		"cursor":         {"/.cursor/mcp.json", `"mcpServers": { "computer": { ` + split},
		"VS Code":        {"/Code/User/mcp.json", `"servers": { "computer": { "type": "stdio", ` + split},
		"opencode":       {"/.config/opencode/opencode.jsonc", `"mcp": { "computer": { "type": "local", "command": [` + program + ", " + args[1:]},
	} {
		newHome(t)
		first, err := add(t, name, command...)
		check(t, err)
		text := content(t, first.File)
		if !strings.HasSuffix(first.File, want[0]) || strings.Join(strings.Fields(text), " ") != "{ "+want[1]+" } } }" || first.Before != nil {
			t.Errorf("%s: got %+v with %s", name, first, text)
		}
		if again, err := add(t, name, command...); err != nil || !slices.Equal(again.Before, command) || content(t, first.File) != text {
			t.Errorf("%s, again: got %+v, %v", name, again, err)
		}
	}
}

func TestAnEntryChangesOnlyInItsCommandBehindALink(t *testing.T) {
	newHome(t)
	around := func(program, args string) string {
		return "\uFEFF{\r\n\t// mine\r\n\t\"mcpServers\": {\"computer\": {\"env\": {\"A\": \"$B\"}, \"args\": " + args + ", \"command\": " + program + ",}},\r\n}"
	}
	put(t, "dotfiles/mcp.json", around(`"C:\\bin\\Computer-MCP.exe"`, `["--name=old"]`), 0o664)
	check(t, os.Mkdir(".cursor", 0o700))
	check(t, os.Symlink("../dotfiles/mcp.json", ".cursor/mcp.json"))
	result, err := add(t, "cursor", command...)
	check(t, err)
	info, err := os.Stat("dotfiles/mcp.json")
	check(t, err)
	if got := content(t, "dotfiles/mcp.json"); got != around(program, args) || info.Mode() != 0o664 || result.Before[1] != "--name=old" {
		t.Errorf("got %q with the mode %v, from %q", got, info.Mode(), result.Before)
	}
	_, err = add(t, "cursor", command[0])
	if got := content(t, ".cursor/mcp.json"); err != nil || got != around(program, "[]") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestARefusedFileStaysAsItIs(t *testing.T) {
	for _, c := range []struct {
		text string
		mode os.FileMode
		want string
	}{
		{`{"mcpServers": {"computer": {"command": "npx", "args": ["computer-mcp"]}}}`, 0o600, "rename or remove"},
		{`{"mcpServers": {"computer": {"url": "http://localhost"}}}`, 0o600, "rename or remove"},
		{`{"mcpServers": {"computer": true}}`, 0o600, "rename or remove"},
		{"{\n\"mcpServers\": {", 0o600, "not valid (line 3"},
		{`{"mcpServers": []}`, 0o600, "mcpServers is not an object"},
		{"\xff\xfe{\x00}\x00", 0o600, "save it as UTF-8"},
		{`{}`, 0o400, "read-only"},
	} {
		newHome(t)
		put(t, ".cursor/mcp.json", c.text, c.mode)
		_, err := add(t, "cursor", command...)
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "mcp.json") || content(t, ".cursor/mcp.json") != c.text {
			t.Errorf("%q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestALinkToNothingIsNotReplaced(t *testing.T) {
	newHome(t)
	check(t, os.Symlink("gone", ".claude.json"))
	_, err := add(t, "claude-code", command...)
	if target, _ := os.Readlink(".claude.json"); err == nil || target != "gone" {
		t.Errorf("got %v, and the link leads to %q", err, target)
	}
}

func TestTheFileWithTheEntryWinsAndThenOneThatExists(t *testing.T) {
	newHome(t)
	put(t, ".config/opencode/opencode.json", "{}", 0o600)
	first, err := add(t, "opencode", command...)
	check(t, err)
	put(t, ".config/opencode/opencode.jsonc", "{}", 0o600)
	second, err := add(t, "opencode", command[0])
	if err != nil || filepath.Base(first.File) != "opencode.json" || second.File != first.File {
		t.Errorf("got %s, then %s, %v", first.File, second.File, err)
	}
}

func TestAPackagedClaudeDesktopHasItsOwnFolderAndTakesNoComments(t *testing.T) {
	newHome(t)
	t.Setenv("LOCALAPPDATA", "local")
	const path = "local/Packages/Claude_1/LocalCache/Roaming/Claude/claude_desktop_config.json"
	put(t, path, "{} // mine", 0o600)
	if result, err := add(t, "claude-desktop", command...); err != nil || result.File != path || len(result.Notes) != 1 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestErrorsNameTheNextStep(t *testing.T) {
	newHome(t)
	_, unknown := Find("claude")
	_, missing := add(t, "codex", command...)
	put(t, "claude", "#!/bin/sh\necho \"policy forbids $*\" >&2; exit 1", 0o700)
	_, refused := add(t, "claude-code", "computer-mcp", "--name=a")
	for want, err := range map[string]error{
		"claude-code, codex": unknown,
		"install Codex":      missing,
		"policy forbids mcp add --scope user computer -- computer-mcp --name=a\nMend that": refused,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOnlyTheCommandOfCodexsEntryChanges(t *testing.T) {
	const other = "[mcp_servers.other]\ncommand = \"other\"\nargs = []\n"
	for before, after := range map[string]string{
		"command = 'old' # why\n\n  args = [\n  \"a]\", # one\n]\ntool_timeout_sec = 9\n": "command = " + program + " # why\n\n  args = " + args + "\ntool_timeout_sec = 9\n",
		"command=\"old\"\n": "args = " + args + "\ncommand=" + program + "\n",
	} {
		for _, eol := range []string{"\n", "\r\n"} {
			around := func(entry string) string {
				return strings.ReplaceAll(other+"[mcp_servers.computer] # ours\n"+entry+"  "+other, "\n", eol)
			}
			if got := withCodexCommand(around(before), command); got != around(after) {
				t.Errorf("got %q, want %q", got, around(after))
			}
		}
	}
}
