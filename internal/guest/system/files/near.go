//go:build linux

package files

import (
	"fmt"
	"os"
	"path/filepath"

	"computer-mcp/internal/nearpath"
)

func missing(path string) error {
	if target, err := os.Readlink(path); err == nil {
		return fmt.Errorf("%s is a link to %s, which does not exist; check it with list_files", path, target)
	}
	if match := nearpath.Suggest(path); match != "" {
		return fmt.Errorf("%s does not exist; did you mean %s?", path, match)
	}
	parent := filepath.Dir(path)
	for _, err := os.Stat(parent); parent != "/" && err != nil; _, err = os.Stat(parent) {
		parent = filepath.Dir(parent)
	}
	return fmt.Errorf("%s does not exist; see what is in %s with list_files", path, parent)
}
