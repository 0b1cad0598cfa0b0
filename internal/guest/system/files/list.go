//go:build linux

package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"computer-mcp/internal/api"
)

const maxEntries = 1000

// List lists a folder, or the working folder for an empty path.
func (p Place) List(ctx context.Context, request api.Path) (api.Reply, error) {
	path, info, err := p.Existing(request.Path)
	if err != nil {
		return api.Reply{}, err
	}
	if !info.IsDir() {
		return api.Reply{}, fmt.Errorf("%s is a %s, not a folder; use read_file, or list %s", path, kind(info.Mode()), filepath.Dir(path))
	}
	entries, total, err := firstEntries(ctx, path)
	if err != nil {
		return api.Reply{}, failure("list", path, err)
	}
	lines := []string{printable(path), fmt.Sprintf("%d entries", total)}
	for _, entry := range entries {
		lines = append(lines, describe(path, entry))
	}
	if rest := total - len(entries); rest > 0 {
		lines = append(lines, fmt.Sprintf("[... %d more not shown; use shell with ls or find to see them ...]", rest))
	}
	return api.TextReply(strings.Join(lines, "\n")), nil
}

func openFolder(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY, 0)
}

// firstEntries holds no more than two pages of entries at a time.
func firstEntries(ctx context.Context, path string) (first []fs.DirEntry, total int, err error) {
	folder, err := openFolder(path)
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = folder.Close() }()
	for ctx.Err() == nil {
		page, err := folder.ReadDir(maxEntries)
		if errors.Is(err, io.EOF) {
			return first, total, nil
		}
		if err != nil {
			return nil, 0, err
		}
		total += len(page)
		first = append(first, page...)
		slices.SortFunc(first, foldersFirst)
		first = first[:min(len(first), maxEntries)]
	}
	return nil, 0, ctx.Err()
}

func foldersFirst(a, b fs.DirEntry) int {
	return cmp.Or(cmp.Compare(b.Type()&fs.ModeDir, a.Type()&fs.ModeDir), strings.Compare(a.Name(), b.Name()))
}

func describe(dir string, entry fs.DirEntry) string {
	size, modified := "?", "?"
	if info, err := entry.Info(); err == nil {
		size, modified = "-", info.ModTime().Format(time.DateTime)
		if info.Mode().IsRegular() {
			size = strconv.FormatInt(info.Size(), 10)
		}
	}
	name := printable(entry.Name())
	if entry.Type()&fs.ModeSymlink != 0 {
		if target, err := os.Readlink(filepath.Join(dir, entry.Name())); err == nil {
			name += " -> " + shorten(printable(target))
		}
	}
	return fmt.Sprintf("%-6s %10s  %s  %s", kind(entry.Type()), size, modified, name)
}

// printable quotes a name that would break its line or be misread.
func printable(name string) string {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) || name != strings.TrimSpace(name) {
		return strconv.Quote(name)
	}
	return name
}

func shorten(text string) string {
	const most = 200
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}
