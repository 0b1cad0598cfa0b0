// Package nearpath finds the file that a missing path was meant to name.
package nearpath

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// maxNames bounds the search.
const maxNames = 200_000

// Suggest returns, worded for an error, an existing path that looks like the absolute one given, or "".
func Suggest(path string) string {
	root, budget := filepath.VolumeName(path)+string(filepath.Separator), maxNames
	match := near(root, strings.Split(strings.TrimPrefix(path, root), string(filepath.Separator)), &budget)
	// The difference may not show, so it is spelled out as well.
	if strings.ContainsFunc(match, func(r rune) bool { return r < ' ' || r > '~' }) || strings.HasSuffix(match, " ") {
		match += " (with escapes: " + strconv.QuoteToASCII(match) + ")"
	}
	return match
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
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "" // opening a pipe would block
	}
	folder, err := os.Open(dir)
	if err != nil {
		return ""
	}
	defer func() { _ = folder.Close() }()
	wanted := Fold(parts[0])
	for err == nil && *budget > 0 {
		var names []string
		names, err = folder.Readdirnames(1024)
		*budget -= len(names)
		for _, name := range names {
			if name != parts[0] && Fold(name) == wanted {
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

// Fold gives texts that look alike one spelling: no case, one Unicode form, plain quotes and dashes,
// and no spaces or invisible marks. Line feeds stay.
func Fold(text string) string {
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
