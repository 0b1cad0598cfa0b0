//go:build linux

package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/system/proc"
)

// Step is a part of a restore that needs root, and so a process of its own.
type Step string

// The steps.
const (
	Stage  Step = "stage" // takes the archive on its input
	Commit Step = "commit"
	Swap   Step = "swap"
	Clear  Step = "clear"
)

// stepFailed is the exit code of a step that gives its own words. Sudo's is 1.
const stepFailed = 3

// Run has "computerd restore" do a step. A step is never killed; a stage ends when its archive does.
func (h Home) Run(step Step, request api.Restore, archive io.Reader) error {
	var said proc.Tail
	cmd := h.command(api.DaemonPath, "restore", string(step), request.ID, strconv.FormatBool(request.Copy))
	cmd.Stdin, cmd.Stderr = archive, &said
	child, err := proc.Start(cmd)
	if err != nil {
		return err
	}
	child.Wait(context.Background())
	switch child.ExitCode() {
	case 0:
		return nil
	case stepFailed:
		return errors.New(said.String())
	}
	return fmt.Errorf("the step %q ended with code %d (%s); try again, and if it repeats, `computer-mcp remove` gives a new container "+
		"with the same home folder", step, child.ExitCode(), cmp.Or(said.String(), "it was killed"))
}

// Main is the other end of Run, and returns the exit code.
func (h Home) Main(args []string) int {
	err := errors.New("only the daemon runs computerd restore")
	if len(args) == 3 {
		switch Step(args[0]) {
		case Stage:
			err = h.Stage(os.Stdin, api.Restore{ID: args[1], Copy: args[2] == "true"})
		case Commit:
			err = h.Commit()
		case Swap:
			err = h.Swap()
		case Clear:
			err = h.Clear()
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return stepFailed
	}
	return 0
}
