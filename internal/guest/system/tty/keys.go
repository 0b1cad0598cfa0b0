//go:build linux

package tty

import "regexp"

var (
	// A stroke is Enter, a key that sends an escape sequence, a control character, or a run of text.
	stroke    = regexp.MustCompile(`\r\n|\x1b\[[0-9;]*[A-Za-z~]|\x1bO[A-Z]|[\x00-\x1f\x7f]|[^\x00-\x1f\x7f]+`)
	cursorKey = regexp.MustCompile(`^\x1b[\[O][ABCDHF]$`)
)

// Strokes splits input into what a program should get one at a time. Many take a longer burst for a paste.
func Strokes(input string) []string { return stroke.FindAllString(input, -1) }

// IsEnter reports whether a stroke is the Enter key, as any system writes it.
func IsEnter(stroke string) bool { return stroke == "\n" || stroke == "\r" || stroke == "\r\n" }

// IsText reports whether a stroke is characters to be typed.
func IsText(stroke string) bool { return stroke[0] >= ' ' && stroke[0] != 0x7f }

// Code returns what a keyboard sends for a stroke. For the arrows, Home and End that depends on the program.
func (t *Terminal) Code(stroke string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case IsEnter(stroke):
		return "\r"
	case !cursorKey.MatchString(stroke):
		return stroke
	case t.cursorKeys:
		return "\x1bO" + stroke[2:]
	}
	return "\x1b[" + stroke[2:]
}
