//go:build linux

package shell

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"computer-mcp/internal/guest/system/tty"
	"computer-mcp/internal/wait"
)

const (
	interrupt = "\x03" // Ctrl+C
	endOfFile = "\x04" // Ctrl+D

	// readyLimit is the wait for a job to be ready for a key. After one such wait the rest is typed ahead.
	readyLimit = time.Second
	// pacingLimit is for how long a long input is paced at all, and stallLimit how long a job may take none of it.
	pacingLimit = 5 * time.Second
	stallLimit  = 3 * time.Second
	// readLimit is within how long a job that is reading takes its input.
	readLimit = 100 * time.Millisecond
)

// send types input, and returns a follower of what comes of it.
func (j *job) send(ctx context.Context, input, wanted string) (*follower, error) {
	if err := j.typing.Acquire(ctx); err != nil {
		return nil, err
	}
	defer j.typing.Release()
	t := typist{job: j, paceUntil: time.Now().Add(pacingLimit)}
	strokes := tty.Strokes(input)
	t.awaitReady(ctx, strokes[0])
	t.follower = j.follow(wanted, false)
	for i, stroke := range strokes {
		if i > 0 {
			t.awaitReady(ctx, stroke)
		}
		j.typed.Store(new(time.Now()))
		if err := t.press(ctx, stroke); err != nil {
			t.follower.close()
			return nil, t.explain(err, len(input))
		}
	}
	t.follower.since, t.follower.eager = time.Now(), true
	return t.follower, nil
}

// typist types one input.
type typist struct {
	job       *job
	follower  *follower
	paceUntil time.Time
	sent      int    // bytes
	line      string // the text since the last Enter
	lineBegan time.Time
}

// awaitReady paces keys as a person would. A program that asks for a password throws away what was typed too early.
func (t *typist) awaitReady(ctx context.Context, stroke string) {
	j := t.job
	if j.terminal == nil {
		return
	}
	ready := func() bool { return j.ended() || !j.inputWaits() && !j.bash.Working() }
	for deadline := time.Now().Add(readyLimit); (stroke != interrupt || t.sent > 0) && time.Now().Before(t.paceUntil) && !ready(); {
		if wait.For(ctx, time.Millisecond) != nil || time.Now().After(deadline) {
			t.paceUntil = time.Time{}
		}
	}
	j.terminal.CatchUp()
}

func (t *typist) press(ctx context.Context, stroke string) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case t.job.ended():
		return os.ErrClosed
	case t.job.terminal != nil:
		return t.pressOnTerminal(ctx, stroke)
	case stroke == interrupt:
		t.job.bash.Signal(unix.SIGINT)
		t.sent++
		return nil
	case stroke == endOfFile:
		t.sent++
		return t.job.keyboard.Close()
	case stroke == "\r":
		return t.write(ctx, "\n")
	}
	return t.write(ctx, stroke)
}

var errLongLine = errors.New("the line is too long")

func (t *typist) pressOnTerminal(ctx context.Context, stroke string) error {
	terminal, f := t.job.terminal, t.follower
	if !tty.IsEnter(stroke) {
		if t.line == "" {
			t.lineBegan = time.Now()
		}
		if tty.IsText(stroke) || stroke == "\t" {
			t.line += stroke
		}
		if len(t.line) > tty.MaxLine && !terminal.Raw() {
			return errLongLine
		}
		return t.write(ctx, terminal.Code(stroke))
	}
	line := t.line
	t.line = ""
	// With no text, the line holds just a prompt and the echo of Enter.
	echoed := line == "" && terminal.Echoes() || line != "" && t.job.output.progress(f.watch).last.After(t.lineBegan)
	t.job.output.adjust(func() { f.watch.inEcho = echoed })
	f.markScreen()
	if err := t.write(ctx, terminal.Code(stroke)); err != nil {
		return err
	}
	if f.wanted != "" && strings.Contains(line, f.wanted) && !t.job.takesInput(ctx) {
		terminal.CatchUp()
		f.typedAhead = true
		t.job.output.adjust(func() { f.watch.ahead = append(f.watch.ahead, []byte(line)) })
	}
	return nil
}

func (t *typist) write(ctx context.Context, text string) error {
	keyboard := t.job.keyboard
	for {
		_ = keyboard.SetWriteDeadline(time.Now().Add(stallLimit))
		n, err := keyboard.WriteString(text)
		t.sent, text = t.sent+n, text[n:]
		if n == 0 || !errors.Is(err, os.ErrDeadlineExceeded) || ctx.Err() != nil {
			return err
		}
	}
}

func (t *typist) explain(err error, total int) error {
	j := t.job
	sent := "the input was not sent"
	if t.sent > 0 {
		sent = fmt.Sprintf("only the first %d of the input's %d bytes were sent", t.sent, total)
	}
	switch {
	case errors.Is(err, errLongLine):
		return fmt.Errorf("a terminal takes at most %d bytes in a line, so %s; put long text in a file with write_file", tty.MaxLine, sent)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fmt.Errorf("job %s is not reading its input, so %s; call shell_job without input to see what it is doing", j.id, sent)
	case !errors.Is(err, os.ErrClosed) && !errors.Is(err, unix.EPIPE):
		return fmt.Errorf("%s: %w", sent, err)
	}
	select {
	case <-j.done:
		return fmt.Errorf("job %s has ended with exit code %d, so %s; call shell_job without input for its last output", j.id, j.end.code, sent)
	case <-time.After(readLimit): // its input closes just before its end is known
		return fmt.Errorf("job %s runs, but its input is closed, so %s; stop: true ends it", j.id, sent)
	}
}

// takesInput reports whether the job reads all its input at once.
func (j *job) takesInput(ctx context.Context) bool {
	for deadline := time.Now().Add(readLimit); j.inputWaits(); {
		if time.Now().After(deadline) || wait.For(ctx, time.Millisecond) != nil {
			return false
		}
	}
	return true
}

// inputNote says why the input that was sent has had no effect, if that is known.
func (f *follower) inputNote(ctx context.Context, input string) string {
	j := f.job
	taken := j.takesInput(ctx)
	strokes := tty.Strokes(input)
	switch {
	case j.ended() && j.leftInput:
		return "It ended without reading all of the input."
	case j.ended():
		return ""
	case !taken:
		return "It has not read the input, which stays queued for whenever it does."
	case j.terminal != nil && j.terminal.HidesLine() && strings.Count(input, "\n") > 1:
		return "It is asking for a password, and has thrown away whatever was typed before it asked."
	case !tty.IsText(strokes[len(strokes)-1]):
		return ""
	case j.terminal != nil && !j.terminal.Raw(), j.terminal == nil && !j.output.progress(f.watch).came:
		return `The input's last line has no Enter yet; a newline character in input presses it.`
	}
	return ""
}
