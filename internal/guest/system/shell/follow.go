//go:build linux

package shell

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/wait"
)

const (
	// shortPause is the silence after which a job that waits for input has said all, and longPause that of any other.
	shortPause = 15 * time.Millisecond
	longPause  = 300 * time.Millisecond
	// lookPace is the least time between two looks at a job that keeps writing.
	lookPace = 2 * time.Millisecond
)

// follower is one call's wait for a job.
type follower struct {
	job    *job
	wanted string
	watch  *watch
	before []string  // the screen's lines, which are not new
	since  time.Time // when the last key was sent; zero if none was
	// eager makes a job's asking for input a reason to reply, even if it has said nothing.
	eager bool
	// typedAhead is whether the wanted text is in input that waits to be read, whose echo will show on the screen.
	typedAhead bool
	seen       bool
}

// follow begins to watch what is new since the last reply, or else since now.
func (j *job) follow(wanted string, sinceReply bool) *follower {
	f := &follower{job: j, wanted: wanted, watch: j.output.watch(wanted, sinceReply), before: *j.shown.Load()}
	if !sinceReply {
		f.markScreen()
	}
	return f
}

func (f *follower) close() { f.job.output.forget(f.watch) }

func (f *follower) markScreen() {
	if f.job.terminal != nil && f.wanted != "" {
		f.before = f.job.terminal.Peek().Lines
	}
}

// converse sends a call's input and waits as it asks. It returns notes for the reply.
func (j *job) converse(ctx context.Context, in api.ShellJob) (notes []string, err error) {
	var f *follower
	if in.Input == "" {
		f = j.follow(in.WaitFor, true)
		f.seen = j.questionStands(in.WaitFor)
	} else if f, err = j.send(ctx, in.Input, in.WaitFor); err != nil {
		return nil, err
	}
	defer f.close()
	f.await(ctx, time.Now().Add(in.Wait))
	if in.WaitFor != "" && !f.found() {
		notes = append(notes, j.notFoundNote(in))
	}
	if in.Input != "" {
		notes = append(notes, f.inputNote(ctx, in.Input))
	}
	return notes, nil
}

// questionStands reports whether the text is in an unfinished line that has had no answer. It then counts, though
// the last reply had it.
func (j *job) questionStands(text string) bool {
	line, printed := j.output.unfinished()
	return text != "" && strings.Contains(line, text) && (j.asks() || printed.After(*j.typed.Load()) && !j.inputWaits())
}

func (j *job) notFoundNote(in api.ShellJob) string {
	since := "the last reply"
	if in.Input != "" {
		since = "the input"
	}
	note := fmt.Sprintf("It has not printed %q since %s", excerpt(in.WaitFor), since)
	if !j.ended() {
		note += fmt.Sprintf(", after %s s of waiting", seconds(in.Wait))
	}
	// On a terminal, that could be the echo of what was typed.
	if in.Input == "" && (j.terminal == nil || j.typed.Load().IsZero()) && j.output.everHeld(in.WaitFor) {
		return note + ". It did print that earlier."
	}
	return note + "."
}

// await returns when the job has ended, or has printed what is wanted, or without that has answered and paused.
func (f *follower) await(ctx context.Context, deadline time.Time) {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	for {
		next := time.Hour
		if f.wanted == "" {
			var paused bool
			if paused, next = f.paused(); paused {
				return
			}
		} else if f.found() {
			f.awaitRest(ctx)
			return
		}
		select {
		case <-f.watch.wake:
			_ = wait.For(ctx, lookPace)
		case <-time.After(next):
		case <-f.job.done:
			return
		case <-ctx.Done():
			return
		}
	}
}

// awaitRest lets what comes straight after the wanted text into the reply: the rest of its line, or the job's end.
func (f *follower) awaitRest(ctx context.Context) {
	for deadline := time.Now().Add(longPause); time.Now().Before(deadline) && !f.job.ended() && !f.job.asks(); {
		quiet := time.Since(f.job.output.progress(f.watch).last)
		if quiet >= shortPause && !f.job.bash.Working() || wait.For(ctx, lookPace) != nil {
			return
		}
	}
}

// found also looks at the screen, since a program that draws may write a line in pieces and in any order.
func (f *follower) found() bool {
	f.seen = f.seen || f.job.output.progress(f.watch).found ||
		f.job.terminal != nil && !f.typedAhead && newlyShown(f.before, f.job.terminal.Peek().Lines, f.wanted)
	return f.seen
}

// newlyShown reports whether more lines hold the text than did, or one does that was not there.
func newlyShown(before, now []string, text string) bool {
	lacks := func(line string) bool { return !strings.Contains(line, text) }
	before = slices.DeleteFunc(slices.Clone(before), lacks)
	for _, line := range slices.DeleteFunc(slices.Clone(now), lacks) {
		// A line that has only been added to, as by a command's output after its echo, holds nothing new.
		old := slices.IndexFunc(before, func(old string) bool {
			return strings.Count(line, text) == strings.Count(old, text) && strings.HasPrefix(line, old)
		})
		if old < 0 {
			return true
		}
		before = slices.Delete(before, old, old+1)
	}
	return false
}

// paused reports whether the reply is due, or else when to look again.
func (f *follower) paused() (paused bool, next time.Duration) {
	p := f.job.output.progress(f.watch)
	quiet := min(time.Since(p.last), time.Since(f.since), time.Since(f.job.began))
	switch {
	case !p.came && !f.eager:
		return false, time.Hour
	case quiet < shortPause:
		return false, shortPause - quiet
	case quiet < longPause:
		return p.came && f.job.asks(), min(quiet, longPause-quiet)
	}
	return p.came || f.job.asks(), longPause / 3
}
