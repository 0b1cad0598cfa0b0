package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"computer-mcp/e2e/harness"
)

const (
	// hang is past the deadline of every call that the soak makes.
	hang = 70 * time.Second
	// recovery is how long a step may keep failing once the faults have stopped.
	recovery = 45 * time.Second
)

var errCancelled = errors.New("cancelled")

// worker is one agent, which starts a new session whenever it loses one.
type worker struct {
	*run
	number int
	dice   *rand.Rand

	server      *harness.Server
	session     string
	mark        string
	cancelAfter time.Duration // if not zero, for the calls of this step
	files       []*file
}

type step struct {
	name   string
	weight int
	do     func(*worker) error
}

var steps = []step{
	{"type", 10, (*worker).typeMark},
	{"observe", 5, func(w *worker) error { return w.do("computer_observe", harness.Args{"force": true}) }},
	{"read", 3, func(w *worker) error { return w.do("computer_read", harness.Args{}) }},
	{"shell", 4, (*worker).shell},
	{"job", 3, (*worker).job},
	{"write", 6, (*worker).write},
	{"edit", 3, (*worker).edit},
	{"upload", 3, (*worker).upload},
	{"verify", 5, (*worker).verify},
	{"end", 1, (*worker).end},
}

func newWorker(r *run, number int) *worker {
	w := &worker{run: r, number: number, dice: r.random(number)}
	for i := range 3 {
		w.files = append(w.files, newFile(fmt.Sprintf("soak/files/%d-%d", number, i)))
	}
	return w
}

// work takes random steps until ctx ends. Then every kind of step must succeed.
func (w *worker) work(ctx context.Context) {
	var deck []step
	for _, s := range steps {
		for range s.weight {
			deck = append(deck, s)
		}
	}
	for ctx.Err() == nil {
		time.Sleep(time.Duration(w.dice.Int64N(int64(2 * w.pace))))
		var cancelAfter time.Duration
		if w.dice.IntN(8) == 0 {
			cancelAfter = 500 * time.Microsecond << w.dice.IntN(10)
		}
		_ = w.take(deck[w.dice.IntN(len(deck))], cancelAfter) // faults make steps fail
	}
	for _, s := range steps {
		deadline := time.Now().Add(recovery)
		for err := w.take(s, 0); err != nil; err = w.take(s, 0) {
			if time.Now().After(deadline) {
				w.tally.fail("worker %d: %s still fails after the faults: %v", w.number, s.name, err)
				return
			}
			time.Sleep(time.Second)
		}
	}
}

func (w *worker) take(s step, cancelAfter time.Duration) error {
	w.cancelAfter = 0
	err := w.ensureSession()
	if err == nil {
		w.cancelAfter = cancelAfter
		err = s.do(w)
	}
	switch {
	case err == nil:
		w.tally.count("step: " + s.name)
	case errors.Is(err, errCancelled):
		w.tally.count("fault: cancel")
	default:
		w.tally.countError(err.Error())
	}
	return err
}

func (w *worker) ensureSession() error {
	if current := w.slots[w.number%len(w.slots)].Load(); current != w.server {
		w.server = current
		// Every other session of a killed server is left for the daemon to find, in a run long enough for that.
		if w.session != "" && (w.number/len(w.slots)%2 == 0 || w.duration < time.Minute) {
			_ = w.end()
		}
		w.session = ""
	}
	if w.session != "" {
		return nil
	}
	reply, err := w.call("start_computer", harness.Args{"title": fmt.Sprint("Soak ", w.number)})
	if err != nil {
		return err
	}
	if _, err := fmt.Sscanf(reply.Text(), "session: %s", &w.session); err != nil {
		return errors.New(reply.Text())
	}
	w.mark = w.marks.assign(w.session, w.number)
	return nil
}

func (w *worker) do(tool string, args harness.Args) error {
	_, err := w.call(tool, args)
	return err
}

// call gives a tool error as an error.
func (w *worker) call(tool string, args harness.Args) (harness.Reply, error) {
	if w.session != "" {
		args["session"] = w.session
	}
	ctx, cancel := context.WithTimeout(context.Background(), hang)
	defer cancel()
	if w.cancelAfter > 0 {
		defer time.AfterFunc(w.cancelAfter, cancel).Stop()
	}
	began := time.Now()
	reply, err := w.server.Try(ctx, tool, args)
	w.tally.took(time.Since(began))
	w.tally.count("calls")
	text := reply.Text()
	switch {
	case errors.Is(err, context.DeadlineExceeded), reply.IsError && strings.Contains(text, "did not answer within"):
		w.tally.fail("worker %d: %s hung: %v %s", w.number, tool, err, text)
	case errors.Is(err, context.Canceled):
		return reply, errCancelled
	case reply.IsError && strings.Contains(text, "start_computer for a new"):
		w.session = ""
	}
	if reply.IsError {
		return reply, errors.New(text)
	}
	return reply, err
}

// stdout runs a command that must exit with 0.
func (w *worker) stdout(command string) (string, error) {
	reply, err := w.call("shell", harness.Args{"command": command, "timeout": 30})
	if err != nil {
		return "", err
	}
	if !strings.HasPrefix(reply.Text(), "exit code: 0\n") {
		return "", errors.New(reply.Text())
	}
	_, out, _ := strings.Cut(reply.Text(), "--- stdout ---\n")
	out, _, _ = strings.Cut(out, "--- stderr ---")
	return strings.TrimSpace(out), nil
}

// shell leaves a process for the session's end to clear up.
func (w *worker) shell() error {
	session := w.session
	got, err := w.stdout("sleep 3600 & sleep 0.1 | cat; echo $COMPUTER_SESSION")
	if err == nil && got != session {
		w.tally.fail("a command of session %s ran in %q", session, got)
	}
	return err
}

func (w *worker) end() error {
	w.cancelAfter = 0 // or the session might stay, and keep one of the screens
	err := w.do("end_session", harness.Args{})
	if err == nil {
		w.session = ""
	}
	return err
}
