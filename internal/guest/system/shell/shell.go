//go:build linux

// Package shell runs an agent's commands, to their end or as jobs, and words the replies.
package shell

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/system/kept"
	"computer-mcp/internal/guest/system/memory"
	"computer-mcp/internal/guest/system/proc"
)

// maxCancelled is how many cancelled commands a reply tells of.
const maxCancelled = 5

// Shell is one session's commands and jobs, and their kept output. It is safe for concurrent use.
type Shell struct {
	group    proc.Group
	folder   kept.Folder
	commands atomic.Int64

	mu        sync.Mutex
	cancelled []string // notes for the next reply
	jobs      []*job   // oldest first
	lastJob   int
}

// New returns a shell that keeps output in that folder, which it makes when it needs it.
func New(folder string) *Shell { return &Shell{folder: kept.Folder{Path: folder, Limits: kept.Usual}} }

// Folder is where output is kept.
func (s *Shell) Folder() string { return s.folder.Path }

// Close ends every job and whatever commands have left running, and removes their output.
func (s *Shell) Close() {
	s.group.Kill()
	s.folder.Remove()
}

// Run runs a command to its end. Neither a non-zero exit code nor a timeout is an error.
func (s *Shell) Run(ctx context.Context, c Command) (api.Reply, error) {
	if err := ctx.Err(); err != nil {
		return api.Reply{}, err
	}
	if err := c.check(); err != nil {
		return api.Reply{}, err
	}
	began, kills := time.Now(), memory.Kills()
	var expired <-chan time.Time
	if c.Timeout > 0 {
		expired = time.After(c.Timeout)
	}
	result, err := s.attempt(ctx, c, expired)
	if err == nil && result.endedEarly() {
		// Nothing has run yet. Refusing would leave no shell with which to mend a profile that root owns.
		result, err = s.attempt(ctx, c, expired, noProfile)
		result.withoutProfile = true
	}
	if err != nil {
		return api.Reply{}, err
	}
	result.took = time.Since(began)
	result.countMemoryKills(kills)
	result.news = s.news(ctx)
	return api.TextReply(result.String()), nil
}

func (s *Shell) attempt(ctx context.Context, c Command, expired <-chan time.Time, options ...string) (outcome, error) {
	began, number := time.Now(), s.commands.Add(1)
	stdout, stderr := newStream(&s.folder, fmt.Sprint(number, ".stdout")), newStream(&s.folder, fmt.Sprint(number, ".stderr"))
	b, err := c.start(&s.group, func(cmd *exec.Cmd) { cmd.Stdout, cmd.Stderr = stdout, stderr }, options)
	if err != nil {
		return outcome{}, c.explain(err)
	}
	defer b.close()
	var result outcome
	select {
	case <-b.Done():
		result.code = b.ExitCode()
	case <-expired:
		b.Kill()
		result.timedOut, result.survived = c.Timeout, b.Lingers()
	case <-ctx.Done():
		// The note comes before the kill, which takes long enough for the next call to overtake it.
		s.noteCancelled(c, time.Since(began), stdout, stderr)
		b.Kill()
		return outcome{}, ctx.Err()
	}
	result.reached, result.output = b.reachedCommand(), sections(stdout, stderr)
	return result, nil
}

func (s *Shell) noteCancelled(c Command, after time.Duration, stdout, stderr *stream) {
	note := fmt.Sprintf("The call that ran `%s` was cancelled after %s s, which killed that command; for long work, pass background: true. Up to then, %s\n",
		c.brief(), seconds(after), keepBoth(stdout, stderr))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancelled = append(s.cancelled[max(0, len(s.cancelled)+1-maxCancelled):], note)
}

// news is what has become of other commands since the last reply. A call that was cancelled leaves it for the next.
func (s *Shell) news(ctx context.Context) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx.Err() != nil {
		return ""
	}
	notes := s.cancelled
	s.cancelled = nil
	for _, j := range s.jobs {
		if j.ended() && !j.endTold.Swap(true) {
			notes = append(notes, fmt.Sprintf("Job %s (`%s`) has ended with exit code %d; shell_job gives its output.\n", j.id, j.command.brief(), j.end.code))
		}
	}
	return strings.Join(notes, "")
}
