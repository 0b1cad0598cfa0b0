package clients

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"computer-mcp/internal/host/jsonedit"
	"computer-mcp/internal/settings"
)

const tomlString = `"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`

var (
	codexTable   = regexp.MustCompile(`(?m)^[ \t]*\[mcp_servers\."?` + entryName + `"?\].*\n(?:[ \t]*(?:[^\[\s].*|\r?)(?:\n|\z))*`)
	codexCommand = regexp.MustCompile(`(?m)^[ \t]*command[ \t]*=[ \t]*(` + tomlString + `)`)
	codexArgs    = regexp.MustCompile(`(?m)^[ \t]*args[ \t]*=[ \t]*(\[(?:` + tomlString + `|#.*|[\s,])*\])`)
)

// addToCodex leaves the reading of TOML to Codex.
func addToCodex(ctx context.Context, command []string) (Result, error) {
	if _, err := exec.LookPath("codex"); err != nil {
		return Result{}, errors.New("the command codex is not on PATH; install Codex's command line, and run this again")
	}
	home, err := settings.UserHome()
	if err != nil {
		return Result{}, err
	}
	f, err := readFile(codexFile(home))
	if err != nil {
		return Result{}, err
	}
	has, err := askCodex(ctx, home)
	if err == nil && has != nil {
		err = checkOurs(f.path, has, command)
	}
	switch {
	case err != nil, slices.Equal(has, command):
	case has == nil:
		err = newInCodex(ctx, home, f, command)
	default:
		err = changeInCodex(ctx, home, f, command)
	}
	return Result{File: f.path, Before: has}, err
}

// askCodex returns the entry's command, or nil if there is no entry.
func askCodex(ctx context.Context, home string) ([]string, error) {
	out, err := run(ctx, home, "codex", "mcp", "get", entryName, "--json")
	if err != nil {
		if strings.Contains(err.Error(), "No MCP server named") {
			err = nil
		}
		return nil, err
	}
	var entry struct{ Transport json.RawMessage }
	if err := json.Unmarshal(out, &entry); err != nil || entry.Transport == nil {
		return nil, errors.New("the answer of `codex mcp get` cannot be read; update Codex, or add by hand what `computer-mcp setup` prints")
	}
	return jsonConfig{}.commandOf(entry.Transport), nil
}

// newInCodex gives the file back the mark, the line ends and the mode that Codex's command takes from it.
func newInCodex(ctx context.Context, home string, f file, command []string) error {
	if err := f.checkWritable(); err != nil {
		return err
	}
	if _, err := run(ctx, home, "codex", append([]string{"mcp", "add", entryName, "--"}, command...)...); err != nil || !f.exists {
		return err
	}
	now, err := readFile(f.path)
	if err != nil {
		return err
	}
	return f.write(strings.NewReplacer("\r\n", jsonedit.LineEnd(f.text), "\n", jsonedit.LineEnd(f.text)).Replace(now.text))
}

// changeInCodex does without Codex's command, which would drop the entry's other settings. Codex judges the result.
func changeInCodex(ctx context.Context, home string, f file, command []string) error {
	if err := f.write(withCodexCommand(f.text, command)); err != nil {
		return err
	}
	if has, _ := askCodex(ctx, home); slices.Equal(has, command) {
		return nil
	}
	return errors.Join(fmt.Errorf("the entry in %s has a form that setup cannot change; give it command = %s and args = %s",
		f.path, jsonedit.Literal(command[0]), jsonedit.Literal(command[1:])), f.write(f.text))
}

// withCodexCommand changes an entry that is a table of its own. A string or list of JSON is one of TOML too.
func withCodexCommand(text string, command []string) string {
	program, args := jsonedit.Literal(command[0]), jsonedit.Literal(command[1:])
	return codexTable.ReplaceAllStringFunc(text, func(table string) string {
		if at := codexArgs.FindStringSubmatchIndex(table); at != nil {
			table = table[:at[2]] + args + table[at[3]:]
		} else if len(command) > 1 {
			header, body, _ := strings.Cut(table, "\n")
			table = header + "\nargs = " + args + jsonedit.LineEnd(text) + body
		}
		if at := codexCommand.FindStringSubmatchIndex(table); at != nil {
			table = table[:at[2]] + program + table[at[3]:]
		}
		return table
	})
}
