// Package hostguard decides which of the host's paths a transfer may touch.
package hostguard

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"computer-mcp/internal/settings"
	"computer-mcp/internal/transfer"
)

// Guard holds the rules for one transfer.
type Guard struct {
	home      string
	roots     []string // with links resolved; none allows everywhere
	protected []place
}

type place struct {
	shown string
	key   string
}

// New returns the guard for a user's home folder and the value of HOST_ROOTS.
func New(home string, roots []string) *Guard {
	g := &Guard{home: home}
	for _, root := range roots {
		g.roots = append(g.roots, transfer.Real(g.expand(root)))
	}
	for _, name := range inHome {
		g.protect("~/"+name, filepath.Join(home, name))
	}
	for _, path := range inSystem {
		g.protect(path, filepath.FromSlash(path))
	}
	if self, err := os.Executable(); err == nil {
		g.protect("computer-mcp itself", self)
	}
	return g
}

// protect covers both a path and, if it is a link, where it leads.
func (g *Guard) protect(shown, path string) {
	if !filepath.IsAbs(path) {
		return // another system's
	}
	for _, form := range slices.Compact([]string{filepath.Join(transfer.Real(filepath.Dir(path)), filepath.Base(path)), transfer.Real(path)}) {
		if form != os.DevNull {
			g.protected = append(g.protected, place{shown, key(form)})
		}
	}
}

// key is the form in which paths are compared. It ignores case, as the host may, and the second path that
// macOS has to every user's files.
func key(path string) string {
	return strings.TrimPrefix(transfer.Fold(path), "/system/volumes/data")
}

func within(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (rest == "" || os.IsPathSeparator(rest[0]) || strings.HasSuffix(folder, string(filepath.Separator)))
}

func (g *Guard) expand(path string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		return filepath.Join(g.home, rest)
	}
	return path
}

// Resolve makes a path as the agent wrote it absolute, and refuses it if it leads to a protected place.
func (g *Guard) Resolve(written string) (string, error) {
	path, err := filepath.Abs(g.expand(written))
	if err != nil {
		return "", fmt.Errorf("host_path cannot be resolved (%w); give an absolute path", err)
	}
	if strings.HasPrefix(path, `\\`) && g.roots == nil {
		return "", fmt.Errorf("%s is refused: it is a network or device path; the user can allow a share in %s", path, variable)
	}
	if reason := g.protection(transfer.Real(path), false); reason != "" {
		return "", fmt.Errorf("%s is refused: %s", path, reason)
	}
	return path, nil
}

const variable = settings.Prefix + "HOST_ROOTS"

// Veto is a transfer.Veto for a path whose folder has no links in it.
func (g *Guard) Veto(path string, isLink bool) string {
	if transfer.LocalRules.Windows && strings.Contains(filepath.Base(path), "~") {
		path = transfer.Real(path) // perhaps the short name of something else
	}
	inRoot := func(root string) bool {
		return within(path, root) || transfer.LocalRules.FoldsCase && within(key(path), key(root))
	}
	if g.roots != nil && !slices.ContainsFunc(g.roots, inRoot) {
		return fmt.Sprintf("it is outside %s; use a path in %s", variable, strings.Join(g.roots, ", "))
	}
	return g.protection(path, isLink)
}

func (g *Guard) protection(path string, isLink bool) string {
	path = key(path)
	for _, p := range g.protected {
		// A link above a protected place would move that place to where the link's author likes.
		if !within(path, p.key) && (!isLink || !within(p.key, path)) {
			continue
		}
		if !slices.ContainsFunc(g.roots, func(root string) bool { return within(key(root), p.key) && within(path, key(root)) }) {
			return fmt.Sprintf("%s is a credential or start-up location; only the user can allow it, by naming it in %s", p.shown, variable)
		}
	}
	return ""
}
