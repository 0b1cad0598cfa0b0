//go:build linux

package shell

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"computer-mcp/internal/guest/system/home"
	"computer-mcp/internal/guest/system/proc"
)

// Command is what `bash -lc` is to run.
type Command struct {
	Text, Dir string
	// Env is the whole environment; nil is this process's. A UTF-8 locale is added if it names none.
	Env []string
	// Timeout of zero is none.
	Timeout time.Duration

	isJob bool
}

func (c Command) check() error {
	switch {
	case strings.TrimSpace(c.Text) == "":
		return errors.New("command is empty; give a bash command to run")
	case strings.ContainsRune(c.Text, 0):
		return errors.New(`command holds a NUL character, which bash cannot take; to output one, write printf '\0'`)
	}
	return nil
}

// brief names the command in a line.
func (c Command) brief() string { return excerpt(strings.Join(strings.Fields(c.Text), " ")) }

func excerpt(text string) string {
	const most = 80
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "…"
	}
	return text
}

// explain looks for the cause itself, since a failed start blames bash for a bad folder.
func (c Command) explain(err error) error {
	if errors.Is(err, proc.ErrKilled) {
		return errors.New("the session has ended; call start_computer for a new one")
	}
	if c.Dir != "" {
		if cause := unix.Access(c.Dir+"/.", unix.X_OK); errors.Is(cause, fs.ErrNotExist) {
			return fmt.Errorf("the working folder %s no longer exists; choose another with set_cwd", c.Dir)
		} else if cause != nil {
			return cmp.Or(home.Locked(), fmt.Errorf("cannot enter the working folder %s: %w; choose another with set_cwd", c.Dir, cause))
		}
	}
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.ENOMEM) {
		return fmt.Errorf("the computer is out of processes or memory (%w); try again, or call end_session to stop this session's jobs", err)
	}
	return fmt.Errorf("cannot start bash: %w; try again, and see `computer-mcp logs` if it repeats", err)
}
