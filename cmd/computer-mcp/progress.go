package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"computer-mcp/internal/host/release"
)

// progressOn shows progress as one line that rewrites itself on a terminal, and otherwise as plain lines.
// Finish clears the live line.
func progressOn(out *os.File) (show func(line string), finish func()) {
	if !isTerminal(out) {
		return func(line string) { _, _ = fmt.Fprintln(out, line) }, func() {}
	}
	lines, done := make(chan string), make(chan struct{})
	go func() {
		defer close(done)
		start, tick := time.Now(), time.Tick(time.Second)
		var line string
		for open := true; open; {
			select {
			case line, open = <-lines:
			case <-tick:
			}
			columns, _, _ := term.GetSize(int(out.Fd()))
			if strings.HasPrefix(line, release.Unused) { // it stays, as the next line follows at once
				_, _ = out.WriteString(liveLine("", 0, columns) + line + "\n")
				line = ""
			}
			_, _ = out.WriteString(liveLine(line, time.Since(start), columns))
		}
	}()
	return func(line string) { lines <- line }, func() { close(lines); <-done }
}

// liveLine covers the previous line with spaces, since not every Windows console knows escape codes. It
// leaves the last column free, as a line that wraps cannot be rewritten.
func liveLine(text string, elapsed time.Duration, columns int) string {
	if columns < 2 {
		columns = 80
	}
	if text == "" {
		return "\r" + strings.Repeat(" ", columns-1) + "\r"
	}
	text = fmt.Sprintf("%d:%02d %s", int(elapsed.Minutes()), int(elapsed.Seconds())%60, text)
	return fmt.Sprintf("\r%-*.*s", columns-1, columns-1, text)
}
