//go:build linux

package shell

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/system/proc"
)

func newJob(t *testing.T, command string) Job {
	dir, group := t.TempDir(), new(proc.Group)
	t.Cleanup(group.Kill)
	return Job{Command: command, Dir: dir, Env: []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}, Timeout: time.Minute, Group: group}
}

var layout = regexp.MustCompile(`(?s)^([^\n]*)\n.*duration: [\d.]+ s\n--- stdout ---\n(.*)--- stderr ---\n(.*)$`)

func run(t *testing.T, job Job) (status, stdout, stderr string) {
	t.Helper()
	reply, err := Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	parts := layout.FindStringSubmatch(reply.Text[0])
	if parts == nil {
		t.Fatalf("reply is %.300q", reply.Text)
	}
	return parts[1], parts[2], parts[3]
}

// awaitLine waits for a file in the job's folder to hold a line.
func awaitLine(t *testing.T, job Job, name string) string {
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if text, _ := os.ReadFile(filepath.Join(job.Dir, name)); strings.HasSuffix(string(text), "\n") {
			return strings.TrimSpace(string(text))
		}
	}
	t.Errorf("%s was never written", name)
	return ""
}

func wantDead(t *testing.T, pid string) {
	t.Helper()
	if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err == nil && !strings.Contains(string(stat), ") Z ") {
		t.Errorf("still running: %s", stat)
	}
}

func TestRun(t *testing.T) {
	for command, want := range map[string][3]string{
		"printf out; printf err >&2; exit 3":                              {"exit code: 3", "out\n", "err\n"},
		"kill -TERM $$":                                                   {"exit code: 143", "", ""},
		"cat; [ -t 1 ] || shopt -q login_shell":                           {"exit code: 0", "", ""},
		`x=語; echo ${#x}; [ "$PWD" = "$HOME" ]`:                           {"exit code: 0", "1\n", ""},
		`printf '\033[31mred\033[0m\n1%%\r99%%\n'`:                        {"exit code: 0", "red\n99%\n", ""},
		"echo a >/dev/stdout; echo b >/dev/stderr":                        {"exit code: 0", "a\n", "b\n"},
		"wc -c <<E\n" + strings.Repeat("x", 300_000) + "\nE\ncat; exit 4": {"exit code: 4", "300001\n", ""},
	} {
		if status, stdout, stderr := run(t, newJob(t, command)); [3]string{status, stdout, stderr} != want {
			t.Errorf("%.60q gave %q, %q, %q; want %q", command, status, stdout, stderr, want)
		}
	}
}

func TestBackgroundChildOutlivesTheReply(t *testing.T) {
	job := newJob(t, "(until [ -e go ]; do sleep 0.01; done; seq 100000 && seq 100000 >&2 && echo yes >lived) & echo ok")
	if status, stdout, _ := run(t, job); status != "exit code: 0" || stdout != "ok\n" {
		t.Errorf("got %q, %q", status, stdout)
	}
	job.Command = "touch go"
	run(t, job)
	awaitLine(t, job, "lived")
}

func TestTimeoutKillsAndKeepsTheOutput(t *testing.T) {
	job := newJob(t, "echo a; timeout 99 sh -c 'echo $$ >pid; exec sleep 99' | cat")
	job.Timeout = 4 * time.Second
	if status, stdout, _ := run(t, job); status != "timed out after 4 s" || stdout != "a\n" {
		t.Errorf("got %q, %q", status, stdout)
	}
	wantDead(t, awaitLine(t, job, "pid"))
}

func TestCancelKills(t *testing.T) {
	job := newJob(t, "sleep 99 & echo $! >pid; wait")
	ctx, cancel := context.WithCancel(t.Context())
	pid := make(chan string, 1)
	go func() {
		defer cancel()
		pid <- awaitLine(t, job, "pid")
	}()
	if _, err := Run(ctx, job); !errors.Is(err, context.Canceled) {
		t.Errorf("error is %v", err)
	}
	wantDead(t, <-pid)
}

func TestStreamsShareTheLimit(t *testing.T) {
	note := regexp.MustCompile(`\[\.\.\. \d+ bytes dropped.*\]\n`)
	for command, want := range map[string][2]int{
		"yes 語 | head -c 4000000":                         {30_000, 0},
		"yes 語 | head -c 400000; yes | head -c 2000 >&2":  {28_000, 2000},
		"yes | head -c 2000; yes 語 | head -c 400000 >&2":  {2000, 28_000},
		"yes 語 | head -c 400000; yes | head -c 20000 >&2": {15_000, 15_000},
	} {
		_, stdout, stderr := run(t, newJob(t, command))
		for i, text := range []string{stdout, stderr} {
			if kept := note.ReplaceAllString(text, ""); len(kept) != want[i] || !utf8.ValidString(text) || (kept != text) != (want[i] > 2000) {
				t.Errorf("%s: stream %d kept %d bytes, want %d", command, i+1, len(kept), want[i])
			}
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for want, spoil := range map[string]func(*Job){
		"NUL":              func(j *Job) { j.Command = "echo \x00" },
		"empty":            func(j *Job) { j.Command = " " },
		"no longer exists": func(j *Job) { j.Dir += "/gone" },
		"cannot enter":     func(j *Job) { j.Dir = "/dev/null" },
		"start_computer":   func(j *Job) { j.Group.Kill() },
	} {
		job := newJob(t, "true")
		spoil(&job)
		if _, err := Run(t.Context(), job); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error is %v, want one with %q", err, want)
		}
	}
}

func TestTimeout(t *testing.T) {
	cfg := api.SessionConfig{ShellTimeout: 20 * time.Second, ShellTimeoutMax: time.Minute}
	for requested, want := range map[float64]time.Duration{0: 20 * time.Second, 1.5: 1500 * time.Millisecond, 1e-9: time.Millisecond, 61: time.Minute, 1e300: time.Minute} {
		if got, err := Timeout(requested, cfg); got != want || err != nil {
			t.Errorf("Timeout(%v) = %v, %v; want %v", requested, got, err, want)
		}
	}
	if got, _ := Timeout(0, api.SessionConfig{ShellTimeoutMax: time.Second}); got != time.Second {
		t.Errorf("a default over the maximum gave %v", got)
	}
	for _, bad := range []float64{-1, math.NaN()} {
		if _, err := Timeout(bad, cfg); err == nil {
			t.Errorf("Timeout(%v) was accepted", bad)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	job := Job{Command: "true", Env: []string{"HOME=" + b.TempDir()}, Timeout: time.Minute, Group: new(proc.Group)}
	for b.Loop() {
		if _, err := Run(b.Context(), job); err != nil {
			b.Fatal(err)
		}
	}
}
