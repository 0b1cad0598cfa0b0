//go:build linux

package shell

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"computer-mcp/internal/api"
)

// rig is a command and a shell to run it in.
type rig struct {
	Command
	shell *Shell
}

func newRig(t *testing.T, command string) rig {
	dir, shell := t.TempDir(), New(filepath.Join(t.TempDir(), "out"))
	t.Cleanup(shell.Close)
	return rig{Command{Text: command, Dir: dir, Env: []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH")}, Timeout: time.Minute}, shell}
}

var layout = regexp.MustCompile(`(?s)^([^\n]*)\n.*duration: [\d.]+ s\n--- stdout ---\n(.*)--- stderr ---\n(.*)$`)

func run(t *testing.T, r rig) (status, stdout, stderr string) {
	t.Helper()
	reply, err := r.shell.Run(t.Context(), r.Command)
	if err != nil {
		t.Fatal(err)
	}
	parts := layout.FindStringSubmatch(reply.Text[0])
	if parts == nil {
		t.Fatalf("reply is %.300q", reply.Text)
	}
	return parts[1], parts[2], parts[3]
}

// awaitLine waits for a file in the rig's folder to hold a line.
func awaitLine(t *testing.T, r rig, name string) string {
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if text, _ := os.ReadFile(filepath.Join(r.Dir, name)); strings.HasSuffix(string(text), "\n") {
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
		if status, stdout, stderr := run(t, newRig(t, command)); [3]string{status, stdout, stderr} != want {
			t.Errorf("%.60q gave %q, %q, %q; want %q", command, status, stdout, stderr, want)
		}
	}
}

func TestBackgroundChildOutlivesTheReply(t *testing.T) {
	r := newRig(t, "(until [ -e go ]; do sleep 0.01; done; seq 100000 && seq 100000 >&2 && echo yes >lived) & echo ok")
	if status, stdout, _ := run(t, r); status != "exit code: 0" || stdout != "ok\n" {
		t.Errorf("got %q, %q", status, stdout)
	}
	r.Text = "touch go"
	run(t, r)
	awaitLine(t, r, "lived")
}

func TestTimeoutKillsAndKeepsTheOutput(t *testing.T) {
	r := newRig(t, "echo a; timeout 99 sh -c 'echo $$ >pid; exec sleep 99' | cat")
	r.Timeout = 4 * time.Second
	if status, stdout, _ := run(t, r); status != "timed out after 4 s" || stdout != "a\n" {
		t.Errorf("got %q, %q", status, stdout)
	}
	wantDead(t, awaitLine(t, r, "pid"))
}

func TestCancelKillsAndTheNextReplyHasTheOutput(t *testing.T) {
	r := newRig(t, "echo out; echo err >&2; sleep 0.1; sleep 99 & echo $! >pid; wait")
	ctx, cancel := context.WithCancel(t.Context())
	pid := make(chan string, 1)
	go func() {
		defer cancel()
		pid <- awaitLine(t, r, "pid")
	}()
	if _, err := r.shell.Run(ctx, r.Command); !errors.Is(err, context.Canceled) {
		t.Errorf("error is %v", err)
	}
	wantDead(t, <-pid)
	r.Text = "true"
	if files := keptIn(t, replyTo(t, r)); !slices.Equal(files, []string{"out\n", "err\n"}) {
		t.Errorf("the files hold %q", files)
	}
	if text := replyTo(t, r); strings.Contains(text, "cancelled") {
		t.Errorf("told again: %s", text)
	}
}

// keptIn returns what the files that a reply names hold.
func keptIn(t *testing.T, reply string) (files []string) {
	t.Helper()
	for _, path := range regexp.MustCompile(`/\S+/out/\S+`).FindAllString(reply, -1) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, string(text))
	}
	return files
}

func TestWhatIsDroppedIsKeptUntilTheEnd(t *testing.T) {
	for command, want := range map[string][]int{
		"yes | head -c 30000":                          nil,
		"yes | head -c 30002":                          {30_002},
		"yes | head -c 20000; yes | head -c 99000 >&2": {20_000, 99_000},
	} {
		r := newRig(t, command)
		var sizes []int
		for _, text := range keptIn(t, replyTo(t, r)) {
			sizes = append(sizes, 2*strings.Count(text, "y\n"))
		}
		r.shell.Close()
		if _, err := os.Stat(r.shell.folder.Path); err == nil || !slices.Equal(sizes, want) {
			t.Errorf("%s: kept %d, want %d; after the end the folder gives %v", command, sizes, want, err)
		}
	}
	r := newRig(t, "seq 99999")
	r.shell.folder.Path = "/dev/null/out"
	if text := replyTo(t, r); !strings.Contains(text, "is not kept (mkdir /dev/null") || !strings.Contains(text, "\n99999\n") {
		t.Errorf("with no room: %.200s", text)
	}
}

func TestStreamsShareTheLimit(t *testing.T) {
	note := regexp.MustCompile(`\[\.\.\. \d+ bytes dropped.*\]\n`)
	for command, want := range map[string][2]int{
		"yes 語 | head -c 4000000":                         {30_000, 0},
		"yes 語 | head -c 400000; yes | head -c 2000 >&2":  {28_000, 2000},
		"yes | head -c 2000; yes 語 | head -c 400000 >&2":  {2000, 28_000},
		"yes 語 | head -c 400000; yes | head -c 20000 >&2": {15_000, 15_000},
	} {
		_, stdout, stderr := run(t, newRig(t, command))
		for i, text := range []string{stdout, stderr} {
			if kept := note.ReplaceAllString(text, ""); len(kept) != want[i] || !utf8.ValidString(text) || (kept != text) != (want[i] > 2000) {
				t.Errorf("%s: stream %d kept %d bytes, want %d", command, i+1, len(kept), want[i])
			}
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for want, spoil := range map[string]func(*rig){
		"NUL":              func(r *rig) { r.Text = "echo \x00" },
		"empty":            func(r *rig) { r.Text = " " },
		"no longer exists": func(r *rig) { r.Dir += "/gone" },
		"cannot enter":     func(r *rig) { r.Dir = "/dev/null" },
		"start_computer":   func(r *rig) { r.shell.Close() },
	} {
		r := newRig(t, "true")
		spoil(&r)
		if _, err := r.shell.Run(t.Context(), r.Command); err == nil || !strings.Contains(err.Error(), want) {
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
	r := rig{Command{Text: "true", Env: []string{"HOME=" + b.TempDir()}, Timeout: time.Minute}, New(b.TempDir())}
	for b.Loop() {
		if _, err := r.shell.Run(b.Context(), r.Command); err != nil {
			b.Fatal(err)
		}
	}
}
