//go:build linux

package shell

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"computer-mcp/internal/api"
)

// tended is a job under test. Its waits are long, so that one which runs out is a failure and not a slow machine.
type tended struct {
	rig
	t     *testing.T
	id    string
	first string
}

func startJob(t *testing.T, command string, onTerminal bool) tended {
	t.Helper()
	t.Parallel()
	return startIn(t, newRig(t, command), onTerminal)
}

func startIn(t *testing.T, r rig, onTerminal bool) tended {
	t.Helper()
	reply, err := r.shell.Start(t.Context(), r.Command, onTerminal)
	if err != nil {
		t.Fatal(err)
	}
	id, _, _ := strings.Cut(strings.TrimPrefix(reply.Text[0], "job: "), "\n")
	return tended{r, t, id, reply.Text[0]}
}

// call gives an error as text, too.
func (j tended) call(in api.ShellJob) string {
	in.Job = j.id
	reply, err := j.shell.Tend(j.t.Context(), in)
	if err != nil {
		return "ERROR " + err.Error()
	}
	return reply.Text[0]
}

func (j tended) send(input, wanted string) string {
	return j.call(api.ShellJob{Input: input, WaitFor: wanted, Wait: time.Minute})
}

// until returns the replies up to the one with the text.
func (j tended) until(text string) string {
	if strings.Contains(j.first, text) {
		return j.first
	}
	return j.first + j.send("", text)
}

func (j tended) end() string { return j.send("", "what it never prints") }

// release lets a job go on that waits with the command in gate.
func (j tended) release() {
	if err := os.WriteFile(filepath.Join(j.Dir, "go"), nil, 0o600); err != nil {
		j.t.Error(err)
	}
}

const gate = "until rm go 2>/dev/null; do sleep 0.01; done"

// holds checks that the text has each part, or lacks it if that begins with "!".
func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if unwanted, not := strings.CutPrefix(part, "!"); strings.Contains(text, unwanted) == not {
			t.Errorf("want %q in:\n%.1500s", part, text)
		}
	}
}

func TestEachReplyGivesWhatIsNew(t *testing.T) {
	j := startJob(t, `echo one; printf 1 >&2; read; printf '\r15'; read; printf ' left'; read; until read -t 0; do sleep 0.01; done; echo; exit 3`, false)
	holds(t, j.until("1"), "job: j1\nrunning\n", "one\n")
	holds(t, j.send("\n", ""), "running\n", "reading its input", "--- output ---\n15\n", "!one")
	holds(t, j.send("\r", ""), "--- output ---\n left\n")
	holds(t, j.call(api.ShellJob{}), "(nothing new)")
	holds(t, j.send("\nunread", "never"), "exit code: 3\n", `has not printed "never" since the input.`)
	holds(t, j.send("x\n", ""), "ERROR job j1 has ended with exit code 3, so the input was not sent")
	holds(t, j.send("", ""), "exit code: 3\n", "(nothing new)")
}

func TestTheWantedTextIsFoundWhereverItIs(t *testing.T) {
	j := startJob(t, gate+"; seq 50000; echo needle; seq 50000; echo done >ended; "+gate+"; printf 'hay'; sleep 0.1; echo stack; sleep 99", false)
	j.release()
	awaitLine(t, j.rig, "ended")
	reply := j.send("", "needle")
	holds(t, reply, "running\n", "bytes dropped", "!needle")
	holds(t, keptIn(t, reply)[0], "50000\nneedle\n1\n")
	holds(t, j.call(api.ShellJob{WaitFor: "needle", Wait: 20 * time.Millisecond}), `has not printed "needle" since the last reply, after 0.02 s`, "did print that earlier")
	holds(t, j.call(api.ShellJob{WaitFor: "pin"}), "has not printed", "!earlier")
	j.release()
	holds(t, j.send("", "haystack"), "haystack\n", "!has not")
}

// A program that polls, like one that runs as root, cannot be seen to be reading.
func TestAQuestionCountsUntilItIsAnswered(t *testing.T) {
	j := startJob(t, `printf 'Sure? '; until read -t 0; do sleep 0.01; done; read; sleep 99`, false)
	j.until("Sure?")
	holds(t, j.send("", "Sure?"), "running\n", "!has not")
	j.call(api.ShellJob{Input: "y\n"})
	holds(t, j.call(api.ShellJob{WaitFor: "Sure?"}), "has not printed")
}

func TestControlKeysWorkWithNoTerminal(t *testing.T) {
	j := startJob(t, `trap 'echo interrupted' INT; echo ready; sleep 99; wc -c; sleep 99`, false)
	j.until("ready\n")
	holds(t, j.send("\x03", "interrupted"), "running\n", "!has not")
	holds(t, j.send("four", ""), "has no Enter yet")
	holds(t, j.send("\x04", "4"), "--- output ---\n4\n")
	holds(t, j.send("more\n", ""), "ERROR job j1 runs, but its input is closed")
}

func TestInputThatIsNotReadIsNotTakenForDone(t *testing.T) {
	for name, onTerminal := range map[string]bool{"pipe": false, "terminal": true} {
		t.Run(name, func(t *testing.T) {
			j := startJob(t, gate+"; read line; echo got $line; "+gate, onTerminal)
			holds(t, j.call(api.ShellJob{Input: "early\n"}), "running\n", "has not read the input")
			j.release()
			holds(t, j.send("", "got"), "got early")
			holds(t, j.call(api.ShellJob{Input: strings.Repeat(strings.Repeat("x", 999)+"\n", 999)}), "ERROR job j1 is not reading", "only the first")
		})
	}
	t.Run("ended", func(t *testing.T) {
		j := startJob(t, "sleep 2", false)
		holds(t, j.send("y\n", ""), "exit code: 0\n", "without reading")
	})
}

func TestTheEchoOfInputIsNotOutput(t *testing.T) {
	j := startJob(t, "PS1='ready> ' bash --norc", true)
	j.until("ready>")
	holds(t, j.send("", "ready> "), "!has not")
	holds(t, j.send("sleep 0.5; echo ONE\n", "ONE"), "\nONE\n")
	holds(t, j.send("sleep 0.5; echo TWO\n", ""), "\nTWO\n")
	holds(t, j.send("sleep 2\nsleep 0.5; echo THREE\n", "THREE"), "\nTHREE\n")
	holds(t, j.send("sleep 0.5; echo FOUR # "+strings.Repeat("long ", 40)+"\n", "FOUR"), "\nFOUR\n")
	holds(t, j.send("sleep 0.5; echo FIVE", "FIVE"), "!\nFIVE", "!has not")
	holds(t, j.send("\n", "FIVE"), "\nFIVE\n")
	holds(t, j.send("sleep 0.5; echo SIX\n", "ready> "), "\nSIX\nready>")
	holds(t, j.send("cat\nsame\n", "same"), "\nsame\nsame")
	holds(t, j.send("part", ""), "has no Enter yet")
	holds(t, j.send(strings.Repeat("x", 5000)+"\n", ""), "ERROR a terminal takes at most 4095 bytes", "was not sent")
	holds(t, j.send("\x03", "ready> "), "!has not")
}

func TestAPasswordThatCameTooEarlyIsTold(t *testing.T) {
	j := startJob(t, "read; read; stty -echo; printf 'Password: '; read", true)
	holds(t, j.send("me\nearly\n", "Password:"), "has thrown away")
	holds(t, j.send("again\n", "never"), "exit code: 0\n", "!thrown")
}

func TestAScreenIsSearchedAsItIsDrawn(t *testing.T) {
	j := startJob(t, `seq 100; echo counted; read; printf '\033[2J\033[5;7Hworld\033[5;1H\033[7mhello\033[m'; read`, true)
	first := j.until("counted")
	holds(t, first, "Lines have scrolled off", "\n100\ncounted")
	holds(t, keptIn(t, first)[0], "1\n2\n3\n")
	holds(t, j.send("\n", "hello world"), "running\nhighlighted: \"hello\"\ncursor: line 5, column 6\n--- screen ---\n\n\n\n\nhello world\n")
	holds(t, j.call(api.ShellJob{WaitFor: "hello world"}), "has not printed")
}

func TestStopLetsAJobCleanUpAndLeavesNothing(t *testing.T) {
	for name, onTerminal := range map[string]bool{"pipe": false, "terminal": true} {
		t.Run(name, func(t *testing.T) {
			j := startJob(t, `set -m; (trap '' TERM HUP; echo $BASHPID >stubborn; sleep 99) &
				(trap 'sleep 0.1; echo tidied >tidy; exit' TERM; trap '' HUP; echo >trapped; while :; do sleep 0.01; done) & wait`, onTerminal)
			pid := awaitLine(t, j.rig, "stubborn")
			awaitLine(t, j.rig, "trapped")
			holds(t, j.call(api.ShellJob{Stop: true}), "exit code: ", "It was stopped.", "!still run")
			holds(t, awaitLine(t, j.rig, "tidy"), "tidied")
			wantDead(t, pid)
		})
	}
	for name, onTerminal := range map[string]bool{"last words": false, "last words on a terminal": true} {
		t.Run(name, func(t *testing.T) {
			// The shell in the middle ends at once, as npm's does.
			j := startJob(t, `sh -c '(trap "sleep 0.3; echo flushed; exit" TERM; echo up; while :; do sleep 0.01; done); :'; echo next`, onTerminal)
			j.until("up")
			holds(t, j.call(api.ShellJob{Stop: true}), "exit code: 143\n", "flushed", "!next")
		})
	}
	t.Run("hung up", func(t *testing.T) {
		j := startJob(t, "sleep 99 &", true)
		holds(t, j.end(), "leave out the &")
	})
	t.Run("left behind", func(t *testing.T) {
		j := startJob(t, "sleep 99 & echo $! >pid", false)
		holds(t, j.end(), "exit code: 0\n", "still run")
		holds(t, j.call(api.ShellJob{Stop: true}), "exit code: 0\n", "!still run", "!It was stopped", "left running were stopped")
		wantDead(t, awaitLine(t, j.rig, "pid"))
	})
}

func TestAJobHasOnlyTheTimeoutThatItIsGiven(t *testing.T) {
	t.Parallel()
	if none, err := JobTimeout(0); none != 0 || err != nil {
		t.Errorf("got %v, %v", none, err)
	}
	r := newRig(t, "sleep 99")
	r.Timeout, _ = JobTimeout(1.5)
	j := startIn(t, r, false)
	holds(t, j.first+j.end(), "exit code: 137\n", "killed at its timeout of 1.5 s")
}

func TestASessionHasSixteenJobs(t *testing.T) {
	j := startJob(t, "echo up; read", false)
	for range maxRunning - 1 {
		startIn(t, j.rig, true)
	}
	_, err := j.shell.Start(t.Context(), j.Command, false)
	if err == nil {
		t.Fatal("a seventeenth started")
	}
	holds(t, err.Error(), "16 running jobs", "stop: true", "\nj16 (running for ", "terminal): echo up; read")
	j.send("\n", "never")
	holds(t, startIn(t, j.rig, false).first, "job: j17\n")

	j.id = "J18"
	holds(t, j.call(api.ShellJob{}), `ERROR this session has no job "J18"`, "j1 (exit code 0): echo up; read")
	j.id = "17"
	holds(t, j.call(api.ShellJob{Input: "a", Stop: true}), "ERROR input and stop")
	holds(t, j.call(api.ShellJob{Input: strings.Repeat("a", maxInput+1)}), "ERROR", "write_file")
	holds(t, j.call(api.ShellJob{}), "running\n")
	j.id = ""
	holds(t, j.call(api.ShellJob{Stop: true}), "ERROR job is required")
	holds(t, j.call(api.ShellJob{}), "j1 (exit code 0)", "\nj17 (running")
}

func TestACancelledWaitLosesNothingAndAnEndIsToldOnce(t *testing.T) {
	j := startJob(t, gate+"; echo result; exit 2", false)
	j.release()
	<-j.shell.jobs[0].done
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := j.shell.Tend(ctx, api.ShellJob{Job: j.id}); err == nil {
		t.Error("a cancelled call was answered")
	}
	j.Text = "true"
	holds(t, replyTo(t, j.rig), "Job j1 (`until rm go", "has ended with exit code 2")
	holds(t, replyTo(t, j.rig), "!Job")
	holds(t, j.send("", "result"), "exit code: 2\n--- output ---\nresult\n")
}

func TestAJobRunsOnceWhateverTheProfileDoes(t *testing.T) {
	t.Parallel()
	j := startIn(t, withProfile(t, "exit", "echo once >>ran"), true)
	text := j.first + j.end()
	if ran, _ := os.ReadFile(filepath.Join(j.Dir, "ran")); string(ran) != "once\n" {
		holds(t, text, "did not run") // the shell took too long to end
	} else {
		holds(t, text, "ran with no profile")
	}
	j = startIn(t, newRig(t, "echo )"), false)
	holds(t, j.first+j.end(), "exit code: 2\n", "`echo )'")
}
