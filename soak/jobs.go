package main

import (
	"errors"
	"fmt"
	"strings"

	"computer-mcp/e2e/harness"
)

// answering is a job that has a child, floods, and then answers each line with its session's id.
const answering = `sleep 3600 & seq 20000; while read -r line; do echo "$COMPUTER_SESSION got $line."; done`

// job starts one and has it answer. It stops half of them, and leaves the others for the session's end.
func (w *worker) job() error {
	session, kind := w.session, []string{"background", "terminal"}[w.dice.IntN(2)]
	reply, err := w.call("shell", harness.Args{"command": answering, kind: true})
	if err != nil {
		if strings.Contains(err.Error(), "16 running jobs") {
			err = errors.Join(err, w.end())
		}
		return err
	}
	var id string
	if _, err := fmt.Sscanf(reply.Text(), "job: %s\n", &id); err != nil {
		return errors.New(reply.Text())
	}
	line := fmt.Sprint(w.dice.Uint32())
	answer := fmt.Sprintf("%s got %s.", session, line)
	if reply, err = w.call("shell_job", harness.Args{"job": id, "input": line + "\n", "wait_for": answer, "wait_seconds": 30}); err != nil {
		return err
	}
	switch text := reply.Text(); {
	case !strings.HasPrefix(text, "running\n"): // a fault has ended it
		return errors.New(text)
	case strings.Contains(text, "has not printed"), !strings.Contains(text, "\n"+answer):
		w.tally.fail("job %s of session %s did not answer %q: %.300s", id, session, line, text)
	}
	if w.dice.IntN(2) == 0 {
		return nil
	}
	if reply, err = w.call("shell_job", harness.Args{"job": id, "stop": true}); err == nil && !strings.HasPrefix(reply.Text(), "exit code: ") {
		w.tally.fail("job %s of session %s did not stop: %.300s", id, session, reply.Text())
	}
	return err
}
