//go:build linux

package files

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// maxNearNames bounds the search for a near match.
const maxNearNames = 200_000

func missing(path string) error {
	if target, err := os.Readlink(path); err == nil {
		return fmt.Errorf("%s is a link to %s, which does not exist; check it with list_files", path, target)
	}
	budget := maxNearNames
	if match := near("/", strings.Split(path[1:], "/"), &budget); match != "" {
		// The difference may not show, so it is spelled out as well.
		if escaped := strconv.QuoteToASCII(match); escaped != `"`+match+`"` || strings.HasSuffix(match, " ") {
			match += " (with escapes: " + escaped + ")"
		}
		return fmt.Errorf("%s does not exist; did you mean %s?", path, match)
	}
	parent := filepath.Dir(path)
	for parent != "/" && !exists(parent) {
		parent = filepath.Dir(parent)
	}
	return fmt.Errorf("%s does not exist; see what is in %s with list_files", path, parent)
}

// near finds an existing path under dir whose every part looks like the one given.
func near(dir string, parts []string, budget *int) string {
	if len(parts) == 0 {
		return dir
	}
	try := func(name string) string {
		if path := filepath.Join(dir, name); exists(path) {
			return near(path, parts[1:], budget)
		}
		return ""
	}
	if match := try(parts[0]); match != "" {
		return match
	}
	folder, err := openFolder(dir)
	if err != nil {
		return ""
	}
	defer func() { _ = folder.Close() }()
	wanted := fold(parts[0])
	for err == nil && *budget > 0 {
		var names []string
		names, err = folder.Readdirnames(1024)
		*budget -= len(names)
		for _, name := range names {
			if name != parts[0] && fold(name) == wanted {
				if match := try(name); match != "" {
					return match
				}
			}
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// fold gives texts that look alike one spelling: no case, one Unicode form, plain quotes and dashes,
// and no spaces or invisible marks. Line feeds stay.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r > ' ' && r <= '~':
			return r
		case unicode.IsSpace(r) || unicode.Is(unicode.Cf, r):
			return -1
		case r == '‘' || r == '’':
			return '\''
		case r == '“' || r == '”':
			return '"'
		case unicode.Is(unicode.Pd, r):
			return '-'
		}
		return r
	}, cases.Fold().String(norm.NFKD.String(text)))
}
