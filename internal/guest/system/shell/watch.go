package shell

import (
	"bytes"
	"slices"
	"time"
)

// watch is one call's look-out for a job's output. The echo of what the call types is not output:
// `sleep 5; echo DONE` must not pass for DONE. Its transcript's lock guards it.
type watch struct {
	wanted []byte // may be empty
	wake   chan struct{}

	changed bool   // the job has written something, if only an echo
	heard   bool   // a finished line has come
	found   bool   // in finished lines
	carry   []byte // their end, in which a match may begin

	inEcho bool // the present line is the one that was typed on
	// ahead is typed lines that hold the wanted text and that nothing has read. A line editor will echo them again.
	ahead [][]byte
}

// progress is what a watch has seen.
type progress struct {
	came, found bool
	last        time.Time
}

func (w *watch) notify() {
	w.changed = true
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

// Write takes finished lines, or part of a very long one.
func (w *watch) Write(p []byte) (int, error) {
	text := p
	if w.inEcho {
		var ended bool
		_, text, ended = bytes.Cut(text, []byte("\n"))
		w.inEcho = !ended
	}
	for len(w.ahead) > 0 && bytes.Contains(text, w.ahead[0]) {
		text, w.ahead = bytes.Replace(text, w.ahead[0], nil, 1), w.ahead[1:]
	}
	w.heard = w.heard || len(text) > 0
	if len(w.wanted) > 0 && !w.found {
		w.carry = append(w.carry, text...)
		w.found = bytes.Contains(w.carry, w.wanted)
		w.carry = slices.Delete(w.carry, 0, max(0, len(w.carry)-len(w.wanted)))
	}
	return len(p), nil
}

// progress also looks at the line that is not finished, which is where a question stands.
func (w *watch) progress(unfinished []byte) progress {
	if w.inEcho || !w.changed {
		unfinished = nil
	}
	p := progress{came: w.heard || len(unfinished) > 0, found: w.found}
	if len(w.wanted) > 0 && !p.found && len(w.ahead) == 0 {
		p.found = bytes.Contains(slices.Concat(w.carry, unfinished), w.wanted)
	}
	return p
}
