package act

import (
	"strings"

	"computer-mcp/internal/guest/surface"
)

const maxEchoes = 50

// echoes are the lines that were entered in the last terminal to be typed in. It shows them as it shows its output.
type echoes struct {
	window uint32
	lines  []string
	line   string // that has yet to be entered
}

// add takes typed text. A newline enters the line.
func (e *echoes) add(window uint32, text string) {
	if window != e.window {
		*e = echoes{window: window}
	}
	lines := strings.Split(e.line+text, "\n")
	e.line = lines[len(lines)-1]
	e.lines = append(e.lines, lines[:len(lines)-1]...)
	e.lines = e.lines[max(0, len(e.lines)-maxEchoes):]
}

// enter takes the Enter key in any window.
func (e *echoes) enter(window uint32) {
	if window == e.window && e.line != "" {
		e.add(window, "\n")
	}
}

func (e *echoes) forgetLine() { e.line = "" }

// shows reports whether a window's text holds what is searched for, other than within an entered line.
func (e *echoes) shows(window uint32, text string, q surface.Query) bool {
	if found := q.Matches(text); !found || window != e.window {
		return found
	}
	// A terminal breaks a long line anywhere.
	plain := func(text string) string { return squeeze(strings.ToLower(text)) }
	text, wanted := plain(text), plain(q.Find)
	left, entered := strings.Count(text, wanted), map[string]int{}
	for _, line := range e.lines {
		line = plain(line)
		entered[line]++
		if entered[line] <= strings.Count(text, line) {
			left -= strings.Count(line, wanted)
		}
	}
	return left > 0
}
