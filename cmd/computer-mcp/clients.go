package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// clientConfigurations says how to add the program, with its arguments, to each MCP client.
func clientConfigurations(program string, args []string, system string) string {
	words := append([]string{program}, args...)
	command := shellWords(words, system)
	server := `"command": ` + jsonText(program)
	gemini := command
	if len(args) > 0 {
		server += `, "args": ` + jsonText(args)
		gemini = shellWords(words[:1], system) + " -- " + shellWords(args, system)
	}
	var text []string
	for _, client := range [][2]string{
		{"Claude Code", "claude mcp add --scope user computer -- " + command},
		{"Codex", "codex mcp add computer -- " + command},
		{"Gemini CLI", "gemini mcp add -s user computer " + gemini},
		{"Claude Desktop (claude_desktop_config.json) and Cursor (~/.cursor/mcp.json)", `{"mcpServers": {"computer": {` + server + `}}}`},
		{"VS Code (.vscode/mcp.json)", `{"servers": {"computer": {"type": "stdio", ` + server + `}}}`},
		{"OpenCode (opencode.json)", `{"mcp": {"computer": {"type": "local", "command": ` + jsonText(words) + `}}}`},
	} {
		text = append(text, fmt.Sprintf("%s\n  %s\n", client[0], client[1]))
	}
	return strings.Join(text, "\n")
}

func jsonText[T string | []string](value T) string {
	text, _ := json.Marshal(value) // strings always encode
	return string(text)
}

var plainWord = regexp.MustCompile(`^[\w/.:=@+-]+$`)

func shellWords(words []string, system string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		switch {
		case plainWord.MatchString(word):
			quoted[i] = word
		case system == "windows":
			quoted[i] = `"` + word + `"`
		default:
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
