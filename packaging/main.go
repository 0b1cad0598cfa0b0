// Command packaging writes the manifests of a release. scripts/bundle.sh runs it.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"
)

type commandLine struct {
	Bundle      bundleCommand      `cmd:"" help:"Print the manifest.json of a bundle."`
	Plugin      pluginCommand      `cmd:"" help:"Print the plugin.json of the Claude Code plugin."`
	Marketplace marketplaceCommand `cmd:"" help:"Print a marketplace.json that offers the plugin."`
	Server      serverCommand      `cmd:"" help:"Print the server.json for the MCP registry."`
}

const (
	product     = "computer-mcp"
	description = "A persistent Linux desktop in a Docker container, with a browser, a shell and files."
)

type object = map[string]any

func main() {
	command := kong.Parse(&commandLine{})
	command.FatalIfErrorf(command.Run())
}

func printJSON(document object) error {
	out := json.NewEncoder(os.Stdout)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	return out.Encode(document)
}

// published returns the address and the checksum of a file of the release.
func published(folderURL, file string) (url, sum string, err error) {
	if !strings.HasPrefix(folderURL, "https://") {
		return "", "", fmt.Errorf("RELEASE_URL is %q, but must be the https address of the folder with the release's files", folderURL)
	}
	content, err := os.ReadFile(file)
	return strings.TrimSuffix(folderURL, "/") + "/" + filepath.Base(file), fmt.Sprintf("%x", sha256.Sum256(content)), err
}
