package shell

import (
	"strings"
	"unicode/utf8"
)

const (
	escape = 0x1b
	// maxLine is how much of an unfinished line is held back in case it is redrawn.
	maxLine = 16 << 10
	// maxSequence is how much an escape sequence that never ends may swallow.
	maxSequence = 4 << 10
	// controlPictures is the Unicode block with a visible sign for each control character.
	controlPictures = 0x2400
)

type mode int

const (
	inText         mode = iota
	inEscape            // after ESC
	inIntermediate      // ESC ( B and the like
	inControl           // ESC [
	inString            // ESC ] and the like, up to BEL or ESC \
)

// cleaner turns what a program writes for a terminal into valid text: no escape sequences, and only
// the last drawing of each line. The result does not depend on how the input is split.
type cleaner struct {
	// out takes the finished lines, and how many of their first bytes have been given already.
	out func(text []byte, given int)

	text     []byte // finished lines, then the current one
	line     int    // where the current line starts in text
	given    int    // how much of the first line in text a reader has had as it now stands
	spilled  bool   // the current line began in out
	returned bool   // the next character starts the line again
	partial  []byte // an incomplete character

	mode      mode
	length    int // of the sequence so far
	parameter int // the sequence's number
}

func (c *cleaner) write(p []byte) {
	for i := 0; i < len(p); i++ {
		if n := c.plain(p[i:]); n > 0 {
			i += n - 1
			continue
		}
		b := p[i]
		if c.mode != inText && c.sequence(b) {
			continue
		}
		if b >= utf8.RuneSelf {
			c.multibyte(b)
			continue
		}
		c.dropPartial()
		if b >= ' ' && b != 0x7f {
			c.put(rune(b))
		} else {
			c.control(b)
		}
	}
	c.emit(c.line)
}

// plain takes the printable ASCII that p begins with, which is most of any output, and returns its length.
func (c *cleaner) plain(p []byte) (n int) {
	if c.mode != inText || c.returned || len(c.partial) > 0 {
		return 0
	}
	room := min(len(p), maxLine-1-(len(c.text)-c.line))
	for n < room && p[n] >= ' ' && p[n] < 0x7f {
		n++
	}
	c.text = append(c.text, p[:n]...)
	return n
}

// ungiven returns what a reader has yet to see of the line that is not finished.
func (c *cleaner) ungiven() []byte { return c.text[c.given:] }

// give says that a reader has that line as it stands. If it is drawn again, all of it is new.
func (c *cleaner) give() { c.given = len(c.text) }

// close passes on the last line.
func (c *cleaner) close() {
	c.dropPartial()
	c.emit(len(c.text))
}

func (c *cleaner) emit(n int) {
	if n == 0 {
		return
	}
	c.out(c.text[:n], c.given)
	c.text, c.line, c.given = append(c.text[:0], c.text[n:]...), 0, 0
}

func (c *cleaner) put(r rune) {
	if c.returned {
		c.eraseLine()
	}
	c.text = utf8.AppendRune(c.text, r)
	if len(c.text)-c.line >= maxLine {
		c.emit(len(c.text))
		c.spilled = true
	}
}

func (c *cleaner) endLine() {
	c.text = append(c.text, '\n')
	c.line, c.spilled, c.returned = len(c.text), false, false
}

func (c *cleaner) eraseLine() {
	if c.spilled {
		c.endLine()
	}
	c.cutAt(c.line)
	c.returned = false
}

func (c *cleaner) cutAt(length int) { c.text, c.given = c.text[:length], min(c.given, length) }

func (c *cleaner) multibyte(b byte) {
	if utf8.RuneStart(b) {
		c.dropPartial()
	}
	c.partial = append(c.partial, b)
	if utf8.FullRune(c.partial) {
		r, _ := utf8.DecodeRune(c.partial)
		c.partial = c.partial[:0]
		c.put(r)
	}
}

func (c *cleaner) dropPartial() {
	if len(c.partial) > 0 {
		c.partial = c.partial[:0]
		c.put(utf8.RuneError)
	}
}

func (c *cleaner) control(b byte) {
	switch b {
	case '\n':
		c.endLine()
	case '\r':
		c.returned = true
	case '\t', '\f':
		c.put(rune(b))
	case '\b':
		if !c.returned {
			_, size := utf8.DecodeLastRune(c.text[c.line:])
			c.cutAt(len(c.text) - size)
		}
	case escape:
		c.mode, c.length, c.parameter = inEscape, 0, 0
	case '\a', 0x0e, 0x0f, 0x7f: // the bell, character set shifts and DEL draw nothing
	default:
		c.put(controlPictures + rune(b))
	}
}

// sequence reports whether b belongs to the current escape sequence.
func (c *cleaner) sequence(b byte) bool {
	current := c.mode
	c.mode = inText
	c.length++
	switch {
	case c.length > maxSequence || b == '\n' || b == escape:
		return false
	case current == inString:
		if b != '\a' {
			c.mode = inString
		}
	case b < ' ' || b > '~':
		return false
	case current == inControl && b >= '@':
		c.command(b)
	case current == inControl:
		c.mode = inControl
		if b >= '0' && b <= '9' {
			c.parameter = min(10*c.parameter+int(b-'0'), 1000)
		}
	case b < '0':
		c.mode = inIntermediate
	case current == inEscape && b == '[':
		c.mode = inControl
	case current == inEscape && strings.IndexByte("]PX^_", b) >= 0:
		c.mode = inString
	}
	return true
}

// command follows the two sequences with which progress bars redraw a line.
func (c *cleaner) command(final byte) {
	switch {
	case final == 'G' && c.parameter <= 1:
		c.returned = true
	case final == 'K' && (c.parameter == 2 || c.parameter == 0 && c.returned):
		c.eraseLine()
	}
}
