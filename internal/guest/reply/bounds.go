package reply

import (
	"fmt"
	"slices"
	"strings"
)

// Bounds in characters, of one text from the screen.
const (
	maxName    = 120
	maxValue   = 200
	maxRow     = 48
	maxTitle   = 200
	maxAddress = 300
	maxMention = 80 // within a sentence
	maxLine    = 2000
)

// Bounds in bytes, of a reply's lines.
const (
	maxElementBytes = 14_000
	maxTextBytes    = 24_000
	maxChangeBytes  = 6000
	maxNewTextBytes = 1500
)

// shorten cuts text to at most that many characters, the last of which is then an ellipsis.
func shorten(text string, most int) string {
	count, cutAt := 0, 0
	for i := range text {
		count++
		if count == most {
			cutAt = i
		} else if count > most {
			return text[:cutAt] + "…"
		}
	}
	return text
}

// cut keeps at most that many bytes of text, and then adds an ellipsis.
func cut(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// within returns as many lines as fit in that many bytes.
func within(lines []string, bytes int) []string {
	for i, line := range lines {
		bytes -= len(line) + 1
		if bytes < 0 {
			return slices.Clip(lines[:i])
		}
	}
	return lines
}

// page returns the lines from offset, counted from 1, that fit in that many bytes, and says how to get the rest.
func page(all []string, offset, bytes int) []string {
	start := max(offset, 1) - 1
	if start > 0 && start >= len(all) {
		return []string{fmt.Sprintf("(offset %d is past the last of %d lines)", offset, len(all))}
	}
	lines := within(all[start:], bytes)
	if next := start + len(lines); next < len(all) {
		return append(lines, fmt.Sprintf("(%d more lines; call again with offset: %d, or narrow it with find)", len(all)-next, next+1))
	}
	return lines
}
