//go:build linux

package shell

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"computer-mcp/internal/guest/system/tty"
)

const maxHighlighted = 6

// report words a job's state and its output since the last report.
func (s *Shell) report(ctx context.Context, j *job, notes []string) string {
	ended := j.ended() // before the output is read, so that none can come after an exit code
	output := j.output.read()
	if ended && !j.end.reached {
		output = strings.Replace(output, readPrelude, "", 1) // bash quotes the line of a syntax error
	}
	status := "running"
	if ended {
		j.endTold.Store(true)
		status, notes = fmt.Sprintf("exit code: %d", j.end.code), append(notes, j.endNotes(output)...)
	} else if j.terminal == nil && j.asks() {
		notes = append(notes, `It is reading its input; "\u0004" ends that.`)
	}
	body := "--- output ---\n" + cmp.Or(output, "(nothing new)\n")
	if j.terminal != nil {
		body = j.showScreen(j.terminal.Look())
	}
	lines := slices.Concat([]string{status}, notes, []string{installAdvice(output), s.news(ctx), body})
	for i, line := range lines {
		lines[i] = endLine(line)
	}
	return strings.Join(lines, "")
}

func (j *job) startNotes() (notes []string) {
	if j.ended() {
		return nil
	}
	if j.command.Timeout > 0 {
		notes = append(notes, fmt.Sprintf("It will be killed after %s s, its timeout.", seconds(j.command.Timeout)))
	}
	if !j.bash.reachedCommand() && !j.bash.Working() {
		notes = append(notes, "The command has not begun, since "+profiles+" is still running.")
	}
	return append(notes, outcome{reached: true, withoutProfile: j.withoutProfile}.profileNote())
}

func (j *job) endNotes(output string) []string {
	notes := []string{j.end.profileNote(), j.end.memoryNote()}
	switch {
	case j.stopped.Load():
		notes = []string{"It was stopped."}
	case j.end.timedOut > 0:
		notes = append(notes, fmt.Sprintf("It was killed at its timeout of %s s; without one, a job runs until it ends.", seconds(j.end.timedOut)))
	case j.terminal == nil:
		notes = append(notes, terminalAdvice(j.end.code != 0, output))
	case strings.HasSuffix(strings.TrimSpace(j.command.Text), "&"):
		notes = append(notes, "Its terminal closed with its shell, which hangs up on what that started; leave out the &.")
	}
	if j.end.endedEarly() && !j.withoutProfile {
		notes = append(notes, "The command did not run, because "+profiles+" ended the shell. Take the exit or exec out of it.")
	}
	if j.bash.Lingers() {
		notes = append(notes, "Programs that it started still run, and their output is no longer read; stop: true ends them.")
	}
	return notes
}

func (j *job) showScreen(screen tty.Screen) string {
	j.shown.Store(&screen.Lines)
	var text strings.Builder
	if screen.Scrolled {
		fmt.Fprintf(&text, "Lines have scrolled off the screen; %s\n", j.output.whereIsAll())
	}
	if n := len(screen.Highlighted); n > 0 {
		text.WriteString("highlighted:")
		for _, words := range screen.Highlighted[:min(n, maxHighlighted)] {
			fmt.Fprintf(&text, " %q", excerpt(words))
		}
		if n > maxHighlighted {
			fmt.Fprintf(&text, " and %d more", n-maxHighlighted)
		}
		text.WriteString("\n")
	}
	if screen.Cursor != (image.Point{}) {
		fmt.Fprintf(&text, "cursor: line %d, column %d\n", screen.Cursor.Y, screen.Cursor.X)
	}
	return text.String() + "--- screen ---\n" + cmp.Or(strings.Join(screen.Lines, "\n"), "(empty)")
}
