//go:build linux

package files

import (
	"errors"
	"fmt"
	"strings"

	"computer-mcp/internal/api"
)

// substitute makes an edit, and says where. Matching is done on a view of the text with LF for CRLF.
func substitute(text string, request api.EditFile) (result, where string, err error) {
	if request.OldText == "" {
		return "", "", errors.New("old_text is empty; give the text to replace, or use write_file for a whole file")
	}
	view, old, fresh := withLF(text), withLF(request.OldText), request.NewText
	switch {
	case strings.Contains(text, "\r") && !strings.Contains(text, "\n"): // lines end in CR alone
		view, old = strings.ReplaceAll(text, "\r", "\n"), strings.ReplaceAll(old, "\r", "\n")
		fresh = strings.ReplaceAll(withLF(fresh), "\n", "\r")
	case strings.HasSuffix(old, "\r"): // half of a CRLF, which the view lacks
		view, old = text, request.OldText
	case old != request.OldText && view == text: // the caller is wrong about the line ends
		fresh = withLF(fresh)
	}
	first := strings.Index(view, old)
	if first < 0 {
		return "", "", notFound(view, old)
	}
	if !request.ReplaceAll && strings.Contains(view[first+1:], old) {
		return "", "", fmt.Errorf("old_text has %s; add the text around the one you mean, or set replace_all", matches(view, old, 1))
	}

	var out strings.Builder
	c := cursor{text: text, folded: len(view) != len(text), lineEnd: -1}
	for rest := view; ; {
		i := strings.Index(rest, old)
		if i < 0 {
			break
		}
		out.WriteString(c.take(i))
		out.WriteString(c.conform(fresh, c.take(len(old))))
		if out.Len() > api.MaxWriteBytes {
			return "", "", fmt.Errorf("the result would be too large: %w", errTooLarge)
		}
		rest = rest[i+len(old):]
	}
	out.WriteString(text[c.at:])
	return out.String(), matches(view, old, len(old)), nil
}

func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// cursor walks a text in step with its view.
type cursor struct {
	text    string
	folded  bool // the view has LF for CRLF
	at      int
	lineEnd int // the next LF, or the last one if none follows
	last    bool
}

// take returns the text behind the next n bytes of the view.
func (c *cursor) take(n int) string {
	from := c.at
	for range n {
		if c.folded && strings.HasPrefix(c.text[c.at:], "\r\n") {
			c.at++
		}
		c.at++
	}
	return c.text[from:c.at]
}

// conform gives each bare LF of fresh the form of the line end that it replaces. Further ones follow
// the last of those, or else the line that the match is in.
func (c *cursor) conform(fresh, replaced string) string {
	if !c.folded || !strings.Contains(fresh, "\n") {
		return fresh
	}
	crlf := c.inCRLFLine()
	var out strings.Builder
	for line := range strings.Lines(fresh) {
		if before, after, found := strings.Cut(replaced, "\n"); found {
			crlf, replaced = strings.HasSuffix(before, "\r"), after
		}
		if body, ended := strings.CutSuffix(line, "\n"); ended && crlf {
			line = strings.TrimSuffix(body, "\r") + "\r\n"
		}
		out.WriteString(line)
	}
	return out.String()
}

func (c *cursor) inCRLFLine() bool {
	if c.lineEnd < c.at && !c.last {
		if i := strings.IndexByte(c.text[c.at:], '\n'); i >= 0 {
			c.lineEnd = c.at + i
		} else {
			c.lineEnd, c.last = strings.LastIndexByte(c.text, '\n'), true
		}
	}
	return c.lineEnd > 0 && c.text[c.lineEnd-1] == '\r'
}
