package clients

import (
	"context"
	"encoding/json"
	"os/exec"

	"computer-mcp/internal/settings"
)

// addToClaudeCode prefers its command, which takes turns with running copies over a file that they all write. That
// command cannot change an entry, takes only standard JSON, and does not come with the editors' extensions.
func addToClaudeCode(ctx context.Context, command []string) (Result, error) {
	config := jsonConfig{files: claudeCodeFiles, servers: "mcpServers", kind: "stdio", strict: true}
	f, has, err := config.find(command)
	if err != nil {
		return Result{}, err
	}
	if _, missing := exec.LookPath("claude"); missing != nil || has != nil || f.exists && !json.Valid([]byte(f.text)) {
		return config.edit(f, has, command)
	}
	if err := f.checkWritable(); err != nil {
		return Result{}, err
	}
	home, _ := settings.UserHome() // find has had it
	_, err = run(ctx, home, "claude", append([]string{"mcp", "add", "--scope", "user", entryName, "--"}, command...)...)
	return Result{File: f.path}, err
}
