package transfer

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// SourceName returns the name that cp -r gives a copy of the source inside a folder, or "" where it copies
// the source's contents, as for "dir/.". The source is as the agent wrote it, with forward slashes.
func SourceName(source, home string) string {
	source = strings.TrimRight(source, "/")
	if source == "~" {
		source = home
	}
	name := source[strings.LastIndex(source, "/")+1:]
	if name == "." || name == ".." {
		return ""
	}
	return name
}

// SourcePath returns the path to pack. As with cp, a link at its end is followed only if the source, as
// written with forward slashes, goes on past it.
func SourcePath(source, absolute string) string {
	if strings.HasSuffix(source, "/") || source == "~" || SourceName(source, "") == "" {
		return Real(absolute)
	}
	return filepath.Join(Real(filepath.Dir(absolute)), filepath.Base(absolute))
}

// Real resolves the links in as much of an absolute path as exists.
func Real(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}

// final returns the path that cp -r would pick.
func (d Destination) final(sourceIsFolder bool) (string, error) {
	info, err := os.Stat(d.Path)
	into := err == nil && info.IsDir() || errors.Is(err, fs.ErrNotExist) && d.IsFolder && !sourceIsFolder
	if !into {
		return d.Path, nil
	}
	if reason := d.Rules.refuses(d.SourceName); d.SourceName != "" && reason != "" {
		return "", errors.New(reason + "; give the copy another name in the destination path")
	}
	return filepath.Join(d.Path, d.SourceName), nil
}

// Rules are the limits of the file system that a copy lands on.
type Rules struct {
	Windows   bool // its names, and no links
	FoldsCase bool // may take two names that differ in case or Unicode form for one
}

// LocalRules are those of this machine.
var LocalRules = Rules{Windows: runtime.GOOS == "windows", FoldsCase: runtime.GOOS == "windows" || runtime.GOOS == "darwin"}

var illegalOnWindows = regexp.MustCompile(`[<>:"\\|?*\x00-\x1f]|[. ]$|(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

func (r Rules) refuses(name string) string {
	switch {
	case r.Windows && illegalOnWindows.MatchString(name):
		return "Windows does not allow the name"
	case r.FoldsCase && !utf8.ValidString(name):
		return "the name is not valid Unicode"
	}
	return ""
}

// Fold returns the form in which a file system that ignores case compares a name.
func Fold(name string) string { return strings.ToLower(strings.ToUpper(norm.NFC.String(name))) }
