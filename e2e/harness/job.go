package harness

import (
	"fmt"
	"strings"
)

// Job is a command that runs on in a session.
type Job struct {
	ID      string
	session *Session
}

// OnTerminal starts a job on a terminal, and waits until it has printed the text.
func (s *Session) OnTerminal(command, text string) Job {
	s.t.Helper()
	return s.startJob(Args{"command": command, "terminal": true}, text)
}

// InBackground starts a job with no terminal, and waits until it has printed the text.
func (s *Session) InBackground(command, text string) Job {
	s.t.Helper()
	return s.startJob(Args{"command": command, "background": true}, text)
}

func (s *Session) startJob(request Args, text string) Job {
	s.t.Helper()
	first, j := s.MustCall("shell", request).Text(), Job{session: s}
	if _, err := fmt.Sscanf(first, "job: %s\n", &j.ID); err != nil {
		s.t.Fatalf("want a job, got:\n%s", first)
	}
	if !strings.Contains(first, text) {
		j.Type("", text)
	}
	return j
}

// Type sends input, and waits until the job has printed the text or, if that is empty, has paused.
func (j Job) Type(input, text string) Reply {
	j.session.t.Helper()
	reply := j.session.MustCall("shell_job", Args{"job": j.ID, "input": input, "wait_for": text, "wait_seconds": 45})
	if strings.Contains(reply.Text(), "has not printed") {
		j.session.t.Fatalf("after typing %q:\n%.6000s", input, reply.Text())
	}
	return reply
}

// End waits until the job has ended.
func (j Job) End() (reply Reply) {
	j.session.t.Helper()
	Eventually(j.session.t, "the end of job "+j.ID, func() bool {
		reply = j.session.MustCall("shell_job", Args{"job": j.ID})
		return strings.HasPrefix(reply.Text(), "exit code: ")
	})
	return reply
}
