package apps

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"mime"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"computer-mcp/internal/guest/system/files"
	"computer-mcp/internal/guest/system/proc"
)

// Target is what an application is asked to open. Neither field can be taken for a flag: URL starts with
// a scheme, and Path, which is set for a file, with a slash.
type Target struct {
	URL, Path string
}

var (
	schemePrefix = regexp.MustCompile(`^([a-zA-Z][a-zA-Z0-9+.-]*):`)
	hostLike     = regexp.MustCompile(`^(localhost|[\w-]+(\.[\w-]+)+)(:\d+)?(/|$)`)
)

// Resolve reads a web address or a path. A path must exist unless it is one that an editor may create.
func Resolve(text string, place files.Place, mayBeNew bool) (Target, error) {
	path, info, missing := place.Existing(text)
	if missing == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return Target{}, fmt.Errorf("%s is a pipe, device or socket, which cannot be shown; use shell", path)
	}
	if missing == nil {
		return FileTarget(path), nil
	}
	// Browsers drop tabs and line breaks from an address before they read its scheme.
	address := strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(strings.TrimSpace(text))
	match := schemePrefix.FindStringSubmatch(address)
	if match == nil || hostLike.MatchString(address) {
		if mayBeNew {
			return FileTarget(place.Resolve(text)), nil
		}
		if hostLike.MatchString(address) {
			return Target{}, fmt.Errorf("%w (a web address needs http:// or https:// in front)", missing)
		}
		return Target{}, missing
	}
	switch scheme := strings.ToLower(match[1]); {
	case scheme == "http" || scheme == "https":
		if host, _, _ := strings.Cut(strings.TrimLeft(address[len(scheme)+1:], "/"), "/"); host == "" || strings.Contains(host, " ") {
			return Target{}, fmt.Errorf("%.200q has no valid host name; write it like https://example.com/page", address)
		}
		return Target{URL: address}, nil
	case address == "about:blank":
		return Target{URL: address}, nil
	case scheme == "chrome":
		return Target{}, fmt.Errorf("chrome: addresses are refused; the browser's menu (key alt+f) leads to its own pages")
	case scheme == "file":
		return Target{}, fmt.Errorf("file: addresses are refused; give the plain path, such as ~/report.html")
	default:
		return Target{}, fmt.Errorf("%s: addresses are refused; give an http or https address, or a file's path", scheme)
	}
}

// FileTarget returns the target for an absolute path.
func FileTarget(path string) Target {
	return Target{Path: path, URL: (&url.URL{Scheme: "file", Path: path}).String()}
}

var (
	shownTypes = []string{
		"inode/directory", "application/pdf", "application/json", "application/xml", "application/xhtml+xml",
		"application/x-zerosize", "image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml", "image/bmp",
		"image/avif", "image/apng", "image/vnd.microsoft.icon",
	}
	// Chromium downloads these instead of showing them.
	downloadedText = []string{"text/csv", "text/tab-separated-values", "text/calendar", "text/vcard", "text/rtf", "text/x-ldif"}
)

// ForBrowser reports whether the browser shows the target itself, and a file's media type.
func (t Target) ForBrowser(ctx context.Context) (bool, string) {
	if t.Path == "" {
		return true, ""
	}
	var out bytes.Buffer
	cmd := exec.Command("gio", "info", "--attributes=standard::content-type", t.Path)
	cmd.Env, cmd.Stdout = append(os.Environ(), "GIO_USE_VFS=local"), &out
	if process, err := proc.Start(cmd); err == nil && !process.Wait(ctx) {
		return false, ""
	}
	_, kind, _ := strings.Cut(out.String(), "standard::content-type: ")
	kind = strings.TrimSpace(kind)
	if kind == "" {
		kind = guessType(t.Path)
	}
	return slices.Contains(shownTypes, kind) || strings.HasPrefix(kind, "text/") && !slices.Contains(downloadedText, kind), kind
}

// guessType is for when gio gives no answer, which does not mean that the browser cannot show the file.
func guessType(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return "inode/directory"
	}
	kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
	return cmp.Or(kind, "unknown type")
}

// Registered is the application that hands a file to whatever is registered for its type.
var Registered = App{Name: "the registered application", command: []string{"gio", "open"}}
