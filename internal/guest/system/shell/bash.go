//go:build linux

package shell

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/sys/unix"

	"computer-mcp/internal/guest/system/proc"
)

// maxArgument is the kernel's limit on one argument, with its closing NUL.
const maxArgument = 128 << 10

// A login profile can change folder, or end the shell before the command. So the command starts with a step that
// reads a prelude from a file and runs it. The file's offset then shows whether the shell got that far.
// The step shares the command's first line, so that line numbers in errors stay right.
const (
	preludeFD   = 10 // above those that scripts use
	readPrelude = `read -rd '' -u10 || exit; eval "$REPLY"; `
)

const noProfile = "--noprofile"

// bash is one shell that was started for a command.
type bash struct {
	*proc.Process
	prelude *os.File
}

// start runs a login shell, with any further options, once connect has given it its input and output. The caller closes it.
func (c Command) start(group *proc.Group, connect func(*exec.Cmd), options []string) (*bash, error) {
	prelude, script := "exec 10<&-; unset REPLY", readPrelude+c.Text
	if c.Dir != "" {
		prelude += fmt.Sprintf("; [[ $PWD == %s ]] || builtin cd %[1]s || exit", quote(c.Dir))
	}
	if c.isJob {
		// With a trap, bash does not replace itself with its last command, and a stop gives that command's exit code.
		prelude += "; trap exit TERM"
	}
	var long *os.File // holds a command that is too long for an argument
	if len(script) >= maxArgument {
		var err error
		if long, err = memoryFile(c.Text); err != nil {
			return nil, err
		}
		defer func() { _ = long.Close() }()
		script = readPrelude + `eval "$(</dev/fd/11)" 11<&-`
	}
	file, err := memoryFile(prelude + "\x00")
	if err != nil {
		return nil, err
	}
	b := &bash{prelude: file}
	cmd := exec.Command("bash", append(options, "-lc", script)...)
	cmd.ExtraFiles = []*os.File{preludeFD - 3: file, long}
	cmd.Dir, cmd.Env = c.Dir, c.Env
	// Of two values the later wins. With no TERM at all, some programs fail without a word.
	// PWD keeps the name of a folder that was reached through a link.
	cmd.Env = append([]string{"LANG=C.UTF-8", "TERM=dumb"}, cmd.Environ()...)
	if c.Dir != "" {
		cmd.Env = append(cmd.Env, "PWD="+c.Dir)
	}
	connect(cmd)
	b.Process, err = group.Start(cmd, proc.Expendable)
	if err != nil {
		b.close()
		return nil, err
	}
	return b, nil
}

// reachedCommand is false only if none of the command has run.
func (b *bash) reachedCommand() bool {
	offset, err := b.prelude.Seek(0, io.SeekCurrent)
	return err != nil || offset > 0
}

// isShell is false once the command has replaced the shell with exec.
func (b *bash) isShell() bool {
	words, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", b.Pid()))
	return strings.Contains(string(words), readPrelude)
}

func (b *bash) close() { _ = b.prelude.Close() }

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func memoryFile(text string) (*os.File, error) {
	fd, err := unix.MemfdCreate("command", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), "command")
	if _, err := file.WriteAt([]byte(text), 0); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}
