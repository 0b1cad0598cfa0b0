package main

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"computer-mcp/e2e/harness"
)

const (
	markPage       = "soak/marks.html"
	markPageSource = `<meta charset=utf-8><title>marks[]</title><input autofocus oninput="document.title = 'marks[' + value.slice(-60) + ']'">`
	// markTerminal logs what is typed into it, in a file named after the screen's session.
	markTerminal = `mkdir -p ~/soak/typed; lxterminal --no-remote -t 'marks[]' -e 'sh -c "cat >>~/soak/typed/$COMPUTER_SESSION"' &`
)

var markTitle = regexp.MustCompile(`marks\[([^\]]*)\]`)

// marks gives each session two characters to type: its worker's letter, and a CJK character that is its alone.
// So even part of a mark shows where it came from.
type marks struct {
	mu        sync.Mutex
	bySession map[string]string
}

func (m *marks) assign(session string, worker int) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.bySession == nil {
		m.bySession = map[string]string{}
	}
	m.bySession[session] = string([]rune{'a' + rune(worker), '一' + rune(len(m.bySession))})
	return m.bySession[session]
}

// browses is true of one worker in eight, since a browser is costly to start.
func (w *worker) browses() bool { return w.number%8 == 0 }

func (w *worker) typeMark() error {
	reply, err := w.call("computer_observe", harness.Args{"force": true})
	if err == nil && !markTitle.MatchString(reply.Text()) {
		err = w.openMarkWindow()
	}
	if err != nil {
		return err
	}
	text := strings.Repeat(w.mark, 4)
	if !w.browses() {
		text += "\n"
	}
	reply, err = w.call("computer_act", harness.Args{"actions": []harness.Args{{"kind": "type", "text": text}}})
	if err != nil {
		return err
	}
	title := markTitle.FindStringSubmatch(reply.Text())
	switch {
	case title == nil || w.browses() && title[1] == "":
		return errors.New("the marks' window is gone or has lost the focus")
	case strings.Trim(title[1], w.mark) != "":
		w.tally.fail("the page of session %s, which types %q, got %q", w.session, w.mark, title[1])
	}
	return nil
}

func (w *worker) openMarkWindow() error {
	if w.browses() {
		return w.do("open_path", harness.Args{"path": markPage})
	}
	if _, err := w.stdout(markTerminal); err != nil {
		return err
	}
	return w.do("computer_act", harness.Args{"observe": false, "actions": []harness.Args{{"kind": "wait_for", "text": "marks["}}})
}

// checkMarks reads the terminals' logs. Pages are checked as they are typed into.
func (r *run) checkMarks() {
	own := 0
	for line := range strings.Lines(r.computer.Exec(r.t, "mkdir -p ~/soak/typed; cd ~/soak/typed; grep -ar .")) {
		session, typed, _ := strings.Cut(strings.TrimSpace(line), ":")
		if mark := r.marks.bySession[session]; strings.Trim(typed, mark) != "" {
			r.tally.fail("the terminal of session %s, which types %q, got %q", session, mark, typed)
		} else {
			own++
		}
	}
	r.t.Logf("%d sessions; %d lines of marks reached their own terminal", len(r.marks.bySession), own)
	if own == 0 && r.sessions > 1 {
		r.tally.fail("no terminal logged a mark, so nothing shows where input went")
	}
}
