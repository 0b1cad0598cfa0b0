package clients

import (
	"cmp"
	"os"
	"path/filepath"
)

// Each function here returns the files from which a client reads the user's own servers. A new one gets the first name.

func claudeCodeFiles(home string) []string {
	return []string{filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json")}
}

func codexFile(home string) string {
	return filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml")
}

func geminiFiles(home string) []string {
	return []string{filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini", "settings.json")}
}

// claudeDesktopFiles puts first the folder that Windows shows a packaged application in place of the usual one.
func claudeDesktopFiles(home string) (files []string) {
	const name = "claude_desktop_config.json"
	if local := os.Getenv("LOCALAPPDATA"); local != "" {
		packages, _ := filepath.Glob(filepath.Join(local, "Packages", "Claude_*"))
		for _, folder := range packages {
			files = append(files, filepath.Join(folder, "LocalCache", "Roaming", "Claude", name))
		}
	}
	return append(files, filepath.Join(configDir(home), "Claude", name))
}

func cursorFiles(home string) []string { return []string{filepath.Join(home, ".cursor", "mcp.json")} }

func vsCodeFiles(home string) []string {
	return []string{filepath.Join(configDir(home), "Code", "User", "mcp.json")}
}

// openCodeFiles has the same folder on every system.
func openCodeFiles(home string) []string {
	dir := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "opencode")
	return []string{filepath.Join(dir, "opencode.jsonc"), filepath.Join(dir, "opencode.json"), filepath.Join(dir, "config.json")}
}

func configDir(home string) string {
	dir, _ := os.UserConfigDir()
	return cmp.Or(dir, filepath.Join(home, ".config"))
}
