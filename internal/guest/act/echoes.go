package act

import (
	"strings"

	"computer-mcp/internal/guest/surface"
)

const maxEchoes = 50

// echoes are the lines that were entered in the last terminal to be typed in. It shows them as it shows its output.
type echoes struct {
	place place
	lines []string
	line  string // that has yet to be entered
}

// place is a window, or a tab of one.
type place struct {
	window uint32
	tab    string
}

func placeOf(front surface.About) place { return place{front.Window.ID, front.Tab} }

// add takes typed text. A newline enters the line.
func (e *echoes) add(front surface.About, text string) {
	if placeOf(front) != e.place {
		*e = echoes{place: placeOf(front)}
	}
	lines := strings.Split(e.line+text, "\n")
	e.line = lines[len(lines)-1]
	e.lines = append(e.lines, lines[:len(lines)-1]...)
	e.lines = e.lines[max(0, len(e.lines)-maxEchoes):]
}

// enter takes the Enter key in any window.
func (e *echoes) enter(front surface.About) {
	if placeOf(front) == e.place && e.line != "" {
		e.add(front, "\n")
	}
}

func (e *echoes) forgetLine() { e.line = "" }

// shows reports whether a window's text holds what is searched for, other than within a longer line that was
// entered. A line that is just that text cannot be told from output.
func (e *echoes) shows(front surface.About, text string, q surface.Query) bool {
	if found := q.Matches(text); !found || placeOf(front) != e.place {
		return found
	}
	// A terminal breaks a long line anywhere.
	plain := func(text string) string { return squeeze(strings.ToLower(text)) }
	text, wanted := plain(text), plain(q.Find)
	left, entered := strings.Count(text, wanted), map[string]int{}
	for _, line := range e.lines {
		line = plain(line)
		entered[line]++
		if line != wanted && entered[line] <= strings.Count(text, line) {
			left -= strings.Count(line, wanted)
		}
	}
	return left > 0
}
