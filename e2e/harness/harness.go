// Package harness drives the built computer-mcp binary against a real container, for the end-to-end tests and
// the benchmark. It needs the go and docker commands. Whatever it makes is removed when the T that made it ends.
package harness

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
)

// patience bounds every wait for something that should happen.
const patience = 60 * time.Second

// T is the part of *testing.T that the harness uses.
type T interface {
	Helper()
	Logf(format string, args ...any)
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// Main gives a T to code that is no test, such as TestMain, and returns its exit code, or 1 if it fails.
func Main(body func(T) int) int {
	var t program
	code := 1
	isolated(func() { code = body(&t) })
	for _, cleanup := range slices.Backward(t.cleanups) {
		isolated(cleanup)
	}
	if t.failed {
		return 1
	}
	return code
}

// isolated survives the Goexit of a Fatalf.
func isolated(run func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		run()
	}()
	<-done
}

type program struct {
	cleanups []func()
	failed   bool
}

func (*program) Helper()                         {}
func (*program) Logf(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
func (p *program) Cleanup(cleanup func())        { p.cleanups = append(p.cleanups, cleanup) }

func (p *program) Fatalf(format string, args ...any) {
	p.Logf(format, args...)
	p.failed = true
	runtime.Goexit()
}

// Eventually waits until the condition holds.
func Eventually(t T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Docker runs the docker command, which must succeed, and returns its trimmed output.
func Docker(t T, args ...string) string {
	t.Helper()
	return output(t, exec.Command("docker", args...))
}

func output(t T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// cleanUpWith runs a shell script when t ends. A process of its own waits to do that, so that it also happens
// after a panic, a test timeout or an interrupt.
func cleanUpWith(t T, script string, args ...string) {
	t.Helper()
	cmd := exec.Command("sh", append([]string{"-c", "trap '' INT TERM HUP; read -r _; " + script, "sh"}, args...)...)
	alive, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatalf("starting the cleaner: %v", err)
	}
	t.Cleanup(func() {
		_ = alive.Close()
		if err := cmd.Wait(); err != nil {
			t.Fatalf("cleaning up %s: %v", args, err)
		}
	})
}
