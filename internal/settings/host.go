package settings

import (
	"os"
	"path/filepath"
	"strings"
)

// HostRoots returns the folders that transfers are confined to, or nil. Each is absolute or starts with ~.
func (s Settings) HostRoots() ([]string, error) {
	text := s.text("HOST_ROOTS")
	if text == "" {
		return nil, nil
	}
	var roots []string
	for root := range strings.SplitSeq(strings.ReplaceAll(text, ",", string(os.PathListSeparator)), string(os.PathListSeparator)) {
		root = strings.TrimSpace(root)
		if !filepath.IsAbs(root) && !strings.HasPrefix(filepath.ToSlash(root)+"/", "~/") {
			return nil, s.invalid("HOST_ROOTS", "a list of absolute folders, such as ~/Downloads,~/projects")
		}
		roots = append(roots, root)
	}
	return roots, nil
}
