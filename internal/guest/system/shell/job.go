//go:build linux

package shell

import (
	"fmt"
	"os"
	"os/exec"
	"sync/atomic"
	"time"

	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/guest/system/memory"
	"computer-mcp/internal/guest/system/proc"
	"computer-mcp/internal/guest/system/tty"
	"computer-mcp/internal/wait"
)

// stopGrace is how long a job has to clean up after itself.
const stopGrace = 2 * time.Second

// job is a command that runs on after its call. It ends when its shell does.
type job struct {
	id             string
	command        Command
	withoutProfile bool
	began          time.Time

	bash     *bash
	output   *transcript
	terminal *tty.Terminal // nil for a job on pipes
	keyboard *os.File
	// inputNames are those under which its programs may have their input open.
	inputNames []string
	typing     wait.Lock
	typed      atomic.Pointer[time.Time] // when the last key was sent
	shown      atomic.Pointer[[]string]  // the screen's lines in the last reply

	stopped atomic.Bool
	endTold atomic.Bool
	done    chan struct{}
	// Set before done is closed:
	end       outcome
	leftInput bool
}

func (j *job) start(group *proc.Group, onTerminal bool) (err error) {
	var options []string
	if j.withoutProfile {
		options = []string{noProfile}
	}
	j.command.isJob = true
	j.began, j.done, j.typing = time.Now(), make(chan struct{}), wait.NewLock()
	j.typed.Store(new(time.Time))
	j.shown.Store(new([]string))
	kills := memory.Kills()
	if onTerminal {
		err = j.startOnTerminal(group, options)
	} else {
		err = j.startOnPipes(group, options)
	}
	if err != nil {
		return j.command.explain(err)
	}
	crash.Go(func() { j.supervise(kills) })
	return nil
}

func (j *job) startOnTerminal(group *proc.Group, options []string) (err error) {
	if j.terminal, err = tty.Open(func(p []byte) { _, _ = j.output.Write(p) }); err != nil {
		return err
	}
	j.keyboard, j.inputNames = j.terminal.Keyboard, []string{j.terminal.Name(), "/dev/tty"}
	j.bash, err = j.command.start(group, func(cmd *exec.Cmd) {
		j.terminal.Attach(cmd)
		// Python's newer prompt would add its own indentation to what is typed.
		cmd.Env = append(cmd.Env, "PYTHON_BASIC_REPL=1")
	}, options)
	if err != nil {
		j.terminal.Close()
	}
	return err
}

func (j *job) startOnPipes(group *proc.Group, options []string) error {
	stdin, keyboard, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = stdin.Close() }()
	name, _ := os.Readlink(fmt.Sprint("/proc/self/fd/", stdin.Fd()))
	j.keyboard, j.inputNames = keyboard, []string{name}
	j.bash, err = j.command.start(group, func(cmd *exec.Cmd) {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, j.output, j.output
		// On a pipe, Python would hold back what it prints until it ends.
		cmd.Env = append(cmd.Env, "PYTHONUNBUFFERED=1")
	}, options)
	if err != nil {
		_ = keyboard.Close()
	}
	return err
}

func (j *job) supervise(killsBefore int) {
	defer close(j.done)
	var expired <-chan time.Time
	if j.command.Timeout > 0 {
		expired = time.After(j.command.Timeout)
	}
	select {
	case <-j.bash.Done():
	case <-expired:
		j.end.timedOut = j.command.Timeout
		j.bash.Kill()
		<-j.bash.Done()
	}
	j.end.code, j.end.reached, j.end.took = j.bash.ExitCode(), j.bash.reachedCommand(), time.Since(j.began)
	j.end.withoutProfile, j.leftInput = j.withoutProfile, j.inputWaits()
	if j.end.code != 0 { // over a long life, most kills are of other programs
		j.end.countMemoryKills(killsBefore)
	}
	j.bash.close()
	if j.terminal != nil {
		j.terminal.Close()
	} else {
		_ = j.keyboard.Close()
	}
	j.output.close()
}

func (j *job) ended() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

// stop also ends what a finished job has left running.
func (j *job) stop() (notes []string) {
	if !j.ended() {
		j.stopped.Store(true)
	} else if j.bash.Lingers() {
		notes = []string{"The programs that it had left running were stopped."}
	}
	j.bash.Terminate(stopGrace, j.bash.isShell())
	select {
	case <-j.done:
	case <-time.After(stopGrace): // the reply then says that it runs
	}
	return notes
}

// inputWaits reports whether some of the job's input has yet to be read.
func (j *job) inputWaits() bool {
	if j.terminal != nil {
		return j.terminal.Unread()
	}
	return proc.Pending(j.keyboard) > 0
}

// asks reports whether the job does nothing but wait for input, as far as that shows.
func (j *job) asks() bool {
	return (j.terminal != nil && j.terminal.Raw() || j.bash.Reads(j.inputNames...)) && !j.inputWaits() && !j.bash.Working()
}
