package e2e

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestShellReply(t *testing.T) {
	text := newSession(t).MustCall("shell", args{"command": "echo out; printf err >&2; exit 3"}).Text()
	if !regexp.MustCompile(`^exit code: 3\n.+\n--- stdout ---\nout\n--- stderr ---\nerr\n?$`).MatchString(text) {
		t.Errorf("got %q", text)
	}
}

func TestShellEnvironment(t *testing.T) {
	s := newSession(t)
	for command, want := range map[string]string{
		"echo $(whoami) $HOME $(sudo -n whoami)":           "computer /home/computer root",
		"locale charmap":                                   "UTF-8",
		"cat; test -t 0 -o -t 1 || echo no":                "no",
		"shopt -q login_shell && echo yes":                 "yes",
		"echo ${DISPLAY-unset} ${COMPUTER_MCP_NAME-unset}": "unset unset",
	} {
		equal(t, command, s.Shell(command), want)
	}
}

func TestABackgroundChildNeitherDelaysTheReplyNorDies(t *testing.T) {
	s := newSession(t)
	s.Shell("(while echo t; do echo t >> ticks; sleep 0.2; done) & echo ok")
	s.Await("test $(wc -l < ticks) -ge 5")

	s.Observe()
	s.Shell("printf hi | xclip -selection clipboard")
	equal(t, "paste", s.Shell("xclip -o -selection clipboard"), "hi")
}

func TestATimeoutKillsThePipelineAndKeepsItsOutput(t *testing.T) {
	s := newSession(t)
	sleep, running := sleeper()
	reply := s.MustCall("shell", args{"command": "echo a; " + sleep + " | cat", "timeout": 2})
	equal(t, "starts with the timeout", strings.HasPrefix(reply.Text(), "timed out after 2 s"), true)
	equal(t, "stdout", reply.Stdout(), "a")
	s.Await("! " + running)
}

func TestShellTimeoutsComeFromTheSessionsServer(t *testing.T) {
	t.Parallel()
	s := computer.NewServer(t, "SHELL_TIMEOUT=1", "SHELL_TIMEOUT_MAX=2s").NewSession(t)
	s.MustCall("shell", args{"command": "sleep 60"}).Contains("timed out after 1 s")
	s.MustCall("shell", args{"command": "sleep 60", "timeout": 9999}).Contains("timed out after 2 s")
}

func TestShellOutputIsCleaned(t *testing.T) {
	s := newSession(t)
	if got := s.Shell(`printf 'a\377\000b'`); !utf8.ValidString(got) || !regexp.MustCompile(`^a[^\x00]*b$`).MatchString(got) {
		t.Errorf("binary output became %q", got)
	}
	equal(t, "colours and redraws", s.Shell(`printf '\033[31mred\033[0m\n1%%\r99%%\n'`), "red\n99%")
}

func TestEndlessOutputTakesFlatMemory(t *testing.T) {
	slow(t)
	s := product.NewComputer(t).NewServer(t).NewSession(t) // a daemon whose peak no other test has raised
	reply := s.MustCall("shell", args{"command": "yes 語", "timeout": 2}).Contains("timed out after 2 s", "bytes dropped", "語\n語")
	if text := reply.Text(); len(text) > 31_000 || strings.ContainsRune(text, utf8.RuneError) {
		t.Errorf("got %d bytes, or a broken character", len(text))
	}
	for _, kind := range []string{"background", "terminal"} {
		flood := args{"job": strings.Fields(s.MustCall("shell", args{"command": "yes 語", kind: true}).Text())[1], "wait_for": "never", "wait_seconds": 1}
		reply = s.MustCall("shell_job", flood).Contains("running\n", "has not printed", "語\n語")
		flood["stop"] = true
		s.MustCall("shell_job", flood).Contains("It was stopped")
		s.Shell("test $(stat -c %s " + keptFile(t, reply) + ") -le $((10 << 20))")
	}
	s.Shell("yes 語 | head -c 200M > big")
	s.MustCall("read_file", args{"path": "big"}).Contains("offset")

	equal(t, "the shell's parent", s.Shell("cat /proc/$PPID/comm"), "computerd")
	peak, err := strconv.Atoi(s.Shell(`awk '/VmHWM/ {print $2}' /proc/$PPID/status`))
	if err != nil || peak > 100<<10 {
		t.Errorf("the daemon's memory peaked at %d KiB, %v", peak, err)
	}
}
