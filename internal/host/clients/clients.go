// Package clients adds the server to the configuration of an MCP client.
package clients

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// entryName is what a client calls the server.
const entryName = "computer"

// CodexAdvice names what is the user's to decide, and so is never written.
const CodexAdvice = `Codex asks before tool calls. To let it work unasked, add default_tools_approval_mode = "approve" under ` +
	"[mcp_servers." + entryName + "] in its config.toml. For long commands, raise tool_timeout_sec there."

// Client is a program that starts MCP servers.
type Client struct {
	Name, Title string
	advice      string
	add         func(ctx context.Context, command []string) (Result, error)
}

// Result says what Add did.
type Result struct {
	File string
	// Before is the command that the entry had, or nil if there was no entry.
	Before []string
	Notes  []string
}

// All lists the clients. The commands of Gemini CLI and OpenCode are not used, as both rewrite the other entries.
var All = []Client{
	{Name: "claude-code", Title: "Claude Code", add: addToClaudeCode},
	{Name: "codex", Title: "Codex", add: addToCodex, advice: CodexAdvice},
	{Name: "gemini", Title: "Gemini CLI", add: jsonConfig{files: geminiFiles, servers: "mcpServers"}.add,
		advice: "Gemini CLI starts servers only in folders that you trust."},
	{Name: "claude-desktop", Title: "Claude Desktop", add: jsonConfig{files: claudeDesktopFiles, servers: "mcpServers", strict: true}.add},
	{Name: "cursor", Title: "Cursor", add: jsonConfig{files: cursorFiles, servers: "mcpServers"}.add},
	{Name: "vscode", Title: "VS Code", add: jsonConfig{files: vsCodeFiles, servers: "servers", kind: "stdio"}.add},
	{Name: "opencode", Title: "OpenCode", add: jsonConfig{files: openCodeFiles, servers: "mcp", kind: "local", oneList: true}.add},
}

// Names lists the clients' names for a person.
func Names() string {
	var names []string
	for _, c := range All {
		names = append(names, c.Name)
	}
	return strings.Join(names, ", ")
}

// Find takes a client's name or title, in any case and spacing.
func Find(name string) (Client, error) {
	letters := func(text string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }), "")
	}
	for _, c := range All {
		if letters(name) == letters(c.Name) || letters(name) == letters(c.Title) {
			return c, nil
		}
	}
	return Client{}, fmt.Errorf("%q is no client that setup knows; give one of %s, or run setup without --client for text to paste", name, Names())
}

// Add makes the client start the server with the command, which is a program and its arguments. Of an entry that
// is there, it changes nothing else.
func (c Client) Add(ctx context.Context, command []string) (Result, error) {
	result, err := c.add(ctx, command)
	if err != nil {
		return result, fmt.Errorf("the server was not added to %s: %w", c.Title, err)
	}
	if c.advice != "" {
		result.Notes = append(result.Notes, c.advice)
	}
	return result, nil
}

// checkOurs fails unless an entry's command starts some copy of this program.
func checkOurs(file string, has, command []string) error {
	base := func(path string) string {
		return strings.TrimSuffix(strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:]), ".exe")
	}
	if len(has) > 0 && slices.Contains([]string{"computer-mcp", base(command[0])}, base(has[0])) {
		return nil
	}
	return fmt.Errorf("%s has a server named %s that does not start computer-mcp; rename or remove that entry, and run this again", file, entryName)
}
