package settings

import (
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"computer-mcp/internal/egress"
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

// UserHome returns the user's home folder on this machine. It does not depend on HOME, which some clients leave out.
func UserHome() (string, error) {
	if home, err := os.UserHomeDir(); err == nil {
		return home, nil
	}
	account, err := user.Current()
	if err != nil {
		return "", fmt.Errorf("the user's home folder is unknown (%w); set HOME for this server", err)
	}
	return account.HomeDir, nil
}

// OffersSecret reports whether this server's agents may type the secret of that name.
func (s Settings) OffersSecret(name string) bool {
	names := egress.List(s.text("SECRETS"))
	return len(names) == 0 || slices.ContainsFunc(names, func(offered string) bool { return strings.EqualFold(offered, name) })
}

// expandHome does what a shell would, since a client's configuration has none.
func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	return path
}
