//go:build linux

package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/api"
)

const (
	maxRunning = 16
	// maxJobs is how many are remembered, those that have ended included.
	maxJobs = 50
	// firstLook is the longest wait for a new job's first output. It leaves the reply time to arrive within a second.
	firstLook = 800 * time.Millisecond
	maxInput  = 1 << 20
	maxWanted = 1000
)

// Start runs a command as a job, and replies with what it has done at first.
func (s *Shell) Start(ctx context.Context, c Command, onTerminal bool) (api.Reply, error) {
	if err := ctx.Err(); err != nil {
		return api.Reply{}, err
	}
	if err := c.check(); err != nil {
		return api.Reply{}, err
	}
	deadline := time.Now().Add(firstLook)
	j, err := s.begin(ctx, &job{command: c}, onTerminal, deadline)
	if err == nil && j.ended() && j.end.endedEarly() {
		s.drop(j)
		j, err = s.begin(ctx, &job{command: c, withoutProfile: true}, onTerminal, deadline)
	}
	if err != nil {
		return api.Reply{}, err
	}
	if ctx.Err() != nil { // nobody will learn its id
		j.stop()
		s.drop(j)
		return api.Reply{}, ctx.Err()
	}
	return api.TextReply("job: " + j.id + "\n" + s.report(ctx, j, j.startNotes())), nil
}

func (s *Shell) begin(ctx context.Context, j *job, onTerminal bool, deadline time.Time) (*job, error) {
	if err := s.add(j, onTerminal); err != nil {
		return nil, err
	}
	f := j.follow("", true)
	defer f.close()
	f.eager = true
	f.await(ctx, deadline)
	return j, nil
}

func (s *Shell) add(j *job, onTerminal bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	running := slices.DeleteFunc(slices.Clone(s.jobs), (*job).ended)
	if len(running) >= maxRunning {
		return fmt.Errorf("this session has %d running jobs, which is the most; end one with shell_job and stop: true\n%s", maxRunning, listing(running))
	}
	s.lastJob++
	j.id = fmt.Sprint("j", s.lastJob)
	j.output = newTranscript(s.folder.Create(j.id + ".log"))
	if err := j.start(&s.group, onTerminal); err != nil {
		j.output.close()
		return err
	}
	if len(s.jobs) >= maxJobs {
		// One that has left programs running is kept for as long as can be, so that they can be stopped.
		oldest := slices.IndexFunc(s.jobs, func(j *job) bool { return j.ended() && !j.bash.Lingers() })
		if oldest < 0 {
			oldest = slices.IndexFunc(s.jobs, (*job).ended)
		}
		s.jobs = slices.Delete(s.jobs, oldest, oldest+1)
	}
	s.jobs = append(s.jobs, j)
	return nil
}

func (s *Shell) drop(j *job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.jobs = slices.DeleteFunc(s.jobs, func(other *job) bool { return other == j })
}

// Tend does what a call of shell_job asks.
func (s *Shell) Tend(ctx context.Context, in api.ShellJob) (api.Reply, error) {
	if err := checkRequest(in); err != nil {
		return api.Reply{}, err
	}
	if in.Job == "" {
		return api.TextReply(s.list() + "\n" + s.news(ctx)), nil
	}
	j, err := s.find(in.Job)
	if err != nil {
		return api.Reply{}, err
	}
	var notes []string
	if in.Stop {
		notes = j.stop()
	} else if notes, err = j.converse(ctx, in); err != nil {
		return api.Reply{}, err
	}
	if err := ctx.Err(); err != nil { // the output stays for the next call
		return api.Reply{}, err
	}
	return api.TextReply(s.report(ctx, j, notes)), nil
}

func checkRequest(in api.ShellJob) error {
	switch {
	case in.Job == "" && (in.Input != "" || in.WaitFor != "" || in.Stop):
		return errors.New("job is required with input, wait_for or stop: give the id from shell, such as j1; with no arguments, shell_job lists the jobs")
	case in.Stop && in.Input != "":
		return errors.New("input and stop were both given, so nothing was done; send the input first, then stop the job in another call")
	case len(in.Input) > maxInput:
		return fmt.Errorf("input has %d bytes, over the limit of %d; put it in a file with write_file, and have the job read that", len(in.Input), maxInput)
	case len(in.WaitFor) > maxWanted:
		return fmt.Errorf("wait_for has %d bytes, over the limit of %d; give a few words of it", len(in.WaitFor), maxWanted)
	}
	return nil
}

func (s *Shell) find(id string) (*job, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	wanted := "j" + strings.TrimPrefix(strings.ToLower(strings.TrimSpace(id)), "j")
	if i := slices.IndexFunc(s.jobs, func(j *job) bool { return j.id == wanted }); i >= 0 {
		return s.jobs[i], nil
	}
	return nil, fmt.Errorf("this session has no job %q. A job belongs to the session that started it, and ends with that or when the computer restarts.\n%s",
		excerpt(id), listing(s.jobs))
}

func (s *Shell) list() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return listing(s.jobs)
}

func listing(jobs []*job) string {
	if len(jobs) == 0 {
		return "No jobs; shell starts one with background: true or terminal: true."
	}
	lines := make([]string, len(jobs))
	for i, j := range jobs {
		state := fmt.Sprintf("running for %.0f s", time.Since(j.began).Seconds())
		if j.ended() {
			state = fmt.Sprintf("exit code %d", j.end.code)
			j.endTold.Store(true)
		}
		if j.terminal != nil {
			state += ", terminal"
		}
		lines[i] = fmt.Sprintf("%s (%s): %s", j.id, state, j.command.brief())
	}
	return strings.Join(lines, "\n")
}
