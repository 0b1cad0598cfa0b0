//go:build linux

package proc

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"computer-mcp/internal/guest/system/cgroup"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func await(t *testing.T, what string, met func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !met(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// script starts bash, and returns once it has printed n numbers.
func script(t *testing.T, g *Group, text string, n int, options ...Option) (*Process, []int) {
	t.Helper()
	var out Tail
	cmd := exec.Command("bash", "-c", text)
	cmd.Stdout = &out
	p, err := g.Start(cmd, options...)
	must(t, err)
	t.Cleanup(p.Kill)
	await(t, "the script has printed", func() bool { return len(strings.Fields(out.String())) >= n })
	var numbers []int
	for field := range strings.FieldsSeq(out.String()) {
		number, err := strconv.Atoi(field)
		must(t, err)
		numbers = append(numbers, number)
	}
	return p, numbers
}

func TestExitCode(t *testing.T) {
	for text, want := range map[string]int{"true": 0, "exit 7": 7, "kill -USR1 $$": 138} {
		p, _ := script(t, nil, text, 0)
		<-p.Done()
		if p.ExitCode() != want {
			t.Errorf("%s: code %d, want %d", text, p.ExitCode(), want)
		}
	}
}

func TestFailedStart(t *testing.T) {
	cmd := exec.Command(filepath.Join(t.TempDir(), "missing"))
	cmd.Stderr = new(Tail)
	if _, err := Start(cmd); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("error is %v", err)
	}
}

type slowWriter struct{ text bytes.Buffer }

func (w *slowWriter) Write(p []byte) (int, error) {
	time.Sleep(2 * linger)
	return w.text.Write(p)
}

func TestOutputIsWholeAtDoneThoughAGrandchildHoldsThePipe(t *testing.T) {
	var out slowWriter
	cmd := exec.Command("bash", "-c", "(until [ -e go ]; do sleep 0.01; done; seq 100000 && touch lived) & head -c 150000 /dev/zero; echo end >&2")
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), &out, &out
	p, err := Start(cmd)
	must(t, err)
	defer p.Kill()
	<-p.Done()
	must(t, os.WriteFile(filepath.Join(cmd.Dir, "go"), nil, 0o644))
	await(t, "the grandchild has written", func() bool { return unix.Access(filepath.Join(cmd.Dir, "lived"), unix.F_OK) == nil })
	if text := out.text.String(); len(text) != 150_004 || !strings.HasSuffix(text, "end\n") {
		t.Errorf("got %d bytes", len(text))
	}
}

func TestKillReachesTheSessionAndNoFurther(t *testing.T) {
	p, pids := script(t, nil, `sleep 99 & echo $!; set -m; sleep 99 & echo $!; setsid -f sh -c 'echo $$; exec sleep 99'; wait`, 3)
	defer func() { _ = unix.Kill(pids[2], unix.SIGKILL) }()
	p.Kill()
	if p.ExitCode() != 137 || running(pids[0]) || running(pids[1]) || !running(pids[2]) {
		t.Errorf("code %d; running: child %v, job %v, detached %v", p.ExitCode(), running(pids[0]), running(pids[1]), running(pids[2]))
	}
}

func TestKillOutrunsForking(t *testing.T) {
	// At most 63 shells and as many sleeps, each in a process group of its own.
	p, _ := script(t, nil, `f() { set -m; if (($1)); then f $(($1-1)) & f $(($1-1)) & fi; echo 1; sleep 99; }; f 5`, 6)
	p.Kill()
	found, err := members([]*Process{p})
	must(t, err)
	for _, pid := range found[p] {
		if running(pid) {
			t.Errorf("%d is still running", pid)
		}
	}
}

func TestSudoKill(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "sudo"), []byte("#!/bin/sh\n[ \"$1\" = -n ] && shift && exec \"$@\"\n"), 0o755))
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	p, pids := script(t, nil, "sleep 99 & echo $!; wait", 1)
	sudoKill(t.Context(), syscall.SIGKILL, []string{strconv.Itoa(-p.Pid())})
	await(t, "the group is dead", func() bool { return p.ExitCode() == 137 && !running(pids[0]) })
}

func TestStop(t *testing.T) {
	polite, pids := script(t, nil, "trap 'exit 5' TERM; sleep 99 & echo $!; wait", 1)
	polite.Stop(time.Minute)
	if polite.ExitCode() != 5 || running(pids[0]) {
		t.Errorf("code %d, child running: %v", polite.ExitCode(), running(pids[0]))
	}
	deaf, _ := script(t, nil, "trap '' TERM; echo 1; sleep 99", 1)
	deaf.Stop(10 * time.Millisecond)
	if deaf.ExitCode() != 137 {
		t.Errorf("code %d", deaf.ExitCode())
	}
}

func TestReusedNumberIsNotSignalled(t *testing.T) {
	stranger, _ := script(t, nil, "echo 1; sleep 99", 1)
	former := &Process{pid: stranger.Pid(), done: make(chan struct{})}
	former.reaped.Store(true)
	close(former.done)
	former.Stop(0)
	if !running(stranger.Pid()) {
		t.Error("killed the number's new owner")
	}
}

func TestGroupForgetsEmptySessionsAndKillsLeftovers(t *testing.T) {
	var g Group
	parent, pids := script(t, &g, "set -m; sleep 99 & echo $!", 1)
	<-parent.Done()
	for range 10 {
		script(t, &g, "true", 0)
	}
	await(t, "one session is tracked", func() bool { return len(g.tracked()) == 1 })
	g.Kill()
	if running(pids[0]) {
		t.Error("the leftover is still running")
	}
	if _, err := g.Start(exec.Command("true")); !errors.Is(err, ErrKilled) {
		t.Errorf("a later start gave %v", err)
	}
}

func TestGroupKillMissesNoConcurrentStart(t *testing.T) {
	var g Group
	var wg sync.WaitGroup
	started := make([]*Process, 20)
	for i := range started {
		wg.Go(func() { started[i], _ = g.Start(exec.Command("sleep", "99")) })
	}
	await(t, "one has started", func() bool { return len(g.tracked()) > 0 })
	g.Kill()
	wg.Wait()
	for _, p := range started {
		if p != nil && p.ExitCode() != 137 {
			t.Errorf("%d survived", p.Pid())
			p.Kill()
		}
	}
}

func TestLimits(t *testing.T) {
	own, err := unix.Getpriority(unix.PRIO_PROCESS, 0)
	must(t, err)
	screen, _ := script(t, nil, "exec sleep 99", 0)
	command, _ := script(t, nil, "exec sleep 99", 0, Expendable)
	for p, want := range map[*Process][2]int{screen: {max(200, ownOOMScore()), own}, command: {max(800, ownOOMScore()), max(1, own-5)}} {
		priority, err := unix.Getpriority(unix.PRIO_PROCESS, p.Pid())
		must(t, err)
		if got := [2]int{readNumber("/proc/" + strconv.Itoa(p.Pid()) + "/oom_score_adj"), priority}; got != want {
			t.Errorf("OOM score and priority are %v, want %v", got, want)
		}
	}
	limits{processes: 77}.apply(command.Pid())
	var limit unix.Rlimit
	must(t, unix.Prlimit(command.Pid(), unix.RLIMIT_NPROC, nil, &limit))
	if limit.Cur != 77 {
		t.Errorf("process limit is %d", limit.Cur)
	}
}

func TestPidsMax(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  uint64
	}{
		"v2":        {map[string]string{"self": "0::/\n", "pids.max": "4096\n"}, 4096},
		"v2 nested": {map[string]string{"self": "0::/a/b\n", "a/pids.max": "100\n", "a/b/pids.max": "200\n"}, 100},
		"v1":        {map[string]string{"self": "3:cpu:/x\n2:pids:/docker/1\n0::/\n", "pids/pids.max": "512\n"}, 512},
		"unlimited": {map[string]string{"self": "0::/\n", "pids.max": "max\n"}, 0},
		"no cgroup": {nil, 0},
	} {
		dir := t.TempDir()
		for file, text := range c.files {
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, file)), 0o755))
			must(t, os.WriteFile(filepath.Join(dir, file), []byte(text), 0o644))
		}
		if got := pidsMax(cgroup.Tree{Membership: filepath.Join(dir, "self"), Mount: dir}); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestTail(t *testing.T) {
	var tail Tail
	for _, piece := range []string{"start", strings.Repeat("語", 1000), "middle ", "end\n"} {
		if n, err := tail.Write([]byte(piece)); n != len(piece) || err != nil {
			t.Fatalf("wrote %d, %v", n, err)
		}
	}
	if want := strings.Repeat("語", 679) + "middle end"; tail.String() != want {
		t.Errorf("got %q", tail.String())
	}
}

func TestWhatALeaderLeavesBehindLingersUntilItIsKilled(t *testing.T) {
	p, err := Start(exec.Command("sh", "-c", "sleep 99 &"))
	must(t, err)
	<-p.Done()
	before := p.Lingers()
	p.Kill()
	if after := p.Lingers(); !before || after {
		t.Errorf("it lingers before the kill: %v, and after it: %v", before, after)
	}
}
