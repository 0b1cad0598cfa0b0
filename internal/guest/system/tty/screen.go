//go:build linux

package tty

import (
	"image"
	"image/color"
	"strings"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"
)

// Screen is what a person would see on the terminal.
type Screen struct {
	// Lines have no spaces at their ends, and the last is not empty.
	Lines []string
	// Cursor counts from 1. It is zero if the cursor is hidden, or is where the text ends.
	Cursor image.Point
	// Highlighted is the stretches of text in reverse video or on a bar of colour, by which menus show their choice.
	Highlighted []string
	// Scrolled is whether lines have come and gone off the top since the last Look.
	Scrolled bool
}

// Peek returns the screen.
func (t *Terminal) Peek() Screen {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.screen()
}

// Look returns the screen for a reader, who then has missed nothing.
func (t *Terminal) Look() Screen {
	t.mu.Lock()
	defer t.mu.Unlock()
	screen := t.screen()
	t.last.Scrolled = false
	if t.emulator != nil {
		t.emulator.ClearScrollback()
		if !t.emulator.IsAltScreen() {
			t.shownRows = t.emulator.CursorPosition().Y
		}
	}
	return screen
}

func (t *Terminal) screen() Screen {
	if t.emulator == nil {
		return t.last
	}
	s := Screen{Scrolled: t.emulator.ScrollbackLen() > t.shownRows}
	var end image.Point // after the last character
	for y := range Rows {
		line, width := t.row(y, &s.Highlighted)
		s.Lines = append(s.Lines, line)
		if width > 0 {
			end = image.Pt(width, y)
		}
	}
	s.Lines = s.Lines[:end.Y+min(end.X, 1)]
	if at := t.emulator.CursorPosition(); !t.emulator.CursorHidden() && (at.Y < end.Y || at.Y == end.Y && at.X < end.X) {
		s.Cursor = at.Add(image.Pt(1, 1))
	}
	return s
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// onBar reports whether a cell's background is one row high, as that of a choice is and that of a panel is not.
func (t *Terminal) onBar(x, y int) bool {
	background := func(y int) color.Color {
		if cell := t.emulator.CellAt(x, y); cell != nil {
			return cell.Style.Bg
		}
		return nil
	}
	own := background(y)
	return own != nil && own != background(y-1) && own != background(y+1)
}

// row returns a row's text and how many columns that takes, and adds what is highlighted in it.
func (t *Terminal) row(y int, highlighted *[]string) (text string, width int) {
	var line, stretch strings.Builder
	endStretch := func() {
		if words := strings.TrimSpace(stretch.String()); strings.ContainsFunc(words, inWord) {
			*highlighted = append(*highlighted, words)
		}
		stretch.Reset()
	}
	for x := range Columns {
		cell := t.emulator.CellAt(x, y)
		if cell == nil || cell.Content == "" { // the second half of a wide character
			continue
		}
		content := cell.Content
		if cell.Style.Attrs&uv.AttrConceal != 0 {
			content = strings.Repeat(" ", cell.Width)
		}
		line.WriteString(content)
		if strings.TrimSpace(content) != "" {
			width = x + max(cell.Width, 1)
		}
		if cell.Style.Attrs&uv.AttrReverse != 0 || t.onBar(x, y) {
			stretch.WriteString(content)
		} else {
			endStretch()
		}
	}
	endStretch()
	return strings.ToValidUTF8(strings.TrimRight(line.String(), " "), "\ufffd"), width
}
