package main

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"computer-mcp/internal/settings"
)

func givenBy(t *testing.T, env map[string]string, args ...string) (command string, given lookup) {
	t.Helper()
	parsed, err := parse(args, func(name string) string { return env[name] })
	if err != nil {
		t.Fatal(err)
	}
	if _, err := parsed.Call(func(l lookup) { given = l }); err != nil {
		t.Fatal(err)
	}
	return parsed.Command(), given
}

func TestFlagWinsOverVariable(t *testing.T) {
	env := map[string]string{"COMPUTER_MCP_NAME": "variable", "COMPUTER_MCP_PACKAGES": "gimp sox"}
	command, given := givenBy(t, env, "setup", "--name", "flag", "--rebuild")
	if want := []string{"--name=flag", "--packages=gimp sox"}; command != "setup" || !slices.Equal(given.flags(), want) {
		t.Errorf("got %s %q, want setup %q", command, given.flags(), want)
	}
}

func TestEverySettingIsAFlagAndABadValueStillServes(t *testing.T) {
	for _, s := range settings.Table {
		if command, given := givenBy(t, nil, "--"+s.Flag()+"=?"); command != "serve" || given(s.Name) != "?" {
			t.Errorf("--%s gave the command %s and the value %q", s.Flag(), command, given(s.Name))
		}
	}
}

func TestUnknownArgumentsPointToHelp(t *testing.T) {
	for _, arg := range []string{"setpu", "--screen"} {
		if err := run([]string{arg}); err == nil || !strings.Contains(err.Error(), arg) || !strings.Contains(err.Error(), "--help") {
			t.Errorf("%s: %v", arg, err)
		}
	}
}

func TestConfigurationsSurviveAwkwardPaths(t *testing.T) {
	const program = `/home/zoë's "files"/$bin\computer-mcp`
	var documents, commands int
	for line := range strings.Lines(clientConfigurations(program, []string{"--packages=gimp sox"}, "linux")) {
		switch {
		case strings.HasPrefix(line, "  {"):
			documents++
			if !json.Valid([]byte(line)) || !strings.Contains(line, jsonText(program)) || !strings.Contains(line, `"--packages=gimp sox"`) {
				t.Errorf("bad JSON: %s", line)
			}
		case strings.HasPrefix(line, "  "):
			commands++
			words, err := exec.CommandContext(t.Context(), "sh", "-c", `printf '%s\n'`+line).Output()
			if err != nil || !strings.Contains(string(words), "\n"+program+"\n") || !strings.HasSuffix(string(words), "\n--packages=gimp sox\n") {
				t.Errorf("the shell reads %s as %q (%v)", line, words, err)
			}
		}
	}
	if documents != 3 || commands != 3 {
		t.Errorf("got %d documents and %d commands, want 3 of each", documents, commands)
	}
}

func TestLiveLineFillsButNeverWraps(t *testing.T) {
	for text, want := range map[string]string{"ab": "\r1:05 ab  ", "étape 3 of 20": "\r1:05 étap", "": "\r         \r"} {
		if got := liveLine(text, 65*time.Second, 10); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
