// Package transfer copies a file or a tree as a stream. Both ends use it: one packs, the other unpacks.
//
// The stream is a tar archive in depth-first order. Its first entry is the source itself, named "top", and
// the others are below that. An entry with the skipped record stands for something that was left out.
package transfer

import (
	"fmt"
	"strings"
	"time"

	"computer-mcp/internal/api"
)

const (
	topName       = "top"
	skippedRecord = "COMPUTERMCP.skipped"
	bufferSize    = 512 << 10
	maxDepth      = 200 // each level holds a folder open
	maxListed     = 50
)

// Veto returns why a path must be left alone, or "".
type Veto func(path string, isLink bool) string

func (v Veto) reason(path string, isLink bool) string {
	if v == nil {
		return ""
	}
	return v(path, isLink)
}

func addSkip(r *api.Copied, name, reason string) {
	r.SkipCount++
	if len(r.Skipped) < maxListed {
		r.Skipped = append(r.Skipped, fmt.Sprintf("%.300q: %.200s", name, strings.Join(strings.Fields(reason), " ")))
	}
}

func counts(r api.Copied) string {
	text := fmt.Sprintf("%d files, %d folders, ", r.Files, r.Folders)
	if r.Links > 0 {
		text += fmt.Sprintf("%d links, ", r.Links)
	}
	return text + fmt.Sprintf("%d bytes", r.Bytes)
}

// Describe words a finished copy.
func Describe(r api.Copied, took time.Duration) string {
	lines := []string{"copied to " + r.Path, fmt.Sprintf("%s in %.2f s", counts(r), took.Seconds())}
	if r.Links == 1 && r.Files+r.Folders == 0 {
		lines = append(lines, "The source is a symbolic link and was copied as one. To copy what it points to, give that path.")
	}
	if r.Nested {
		lines = append(lines, repeatNote(r.Path))
	}
	if r.SkipCount > 0 {
		lines = append(append(lines, fmt.Sprintf("skipped %d:", r.SkipCount)), r.Skipped...)
	}
	if more := r.SkipCount - len(r.Skipped); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}
