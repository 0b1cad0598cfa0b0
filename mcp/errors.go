package mcp

import (
	"errors"
	"fmt"
	"time"

	"computer-mcp/internal/api"
)

// overdue is the error of a call that reached its deadline.
type overdue time.Duration

func (o overdue) Error() string {
	return fmt.Sprintf("The computer did not answer within %.0f s, so the call was cancelled; part of it may have run. "+
		"The computer may be overloaded or frozen. Check the result and try again; if this repeats, ask the user to restart it.",
		time.Duration(o).Seconds())
}

// explain renders an error for the agent, with the next step where the error does not carry one.
func explain(err error) string {
	switch {
	case errors.Is(err, api.ErrNoHome):
		return "The computer is not running, so its sessions have ended. Call start_computer for a new session; " +
			"any earlier home folder has been deleted, with its files and logins."
	case errors.Is(err, api.ErrNotRunning):
		text := "The computer is not running, so its sessions have ended. Call start_computer for a new session; files in the home folder are kept."
		if ended, ok := errors.AsType[*api.Ended](err); ok {
			text += " It stopped because " + ended.Cause + "."
		}
		return text
	case errors.Is(err, api.ErrDropped):
		return "The connection to the computer was lost, so this call may or may not have run. Check before you repeat it. " +
			"If the session is gone, call start_computer."
	case errors.Is(err, api.ErrUnsupported):
		return err.Error() + ". To upgrade, ask the user to run `computer-mcp stop` when no agent is using it, then call start_computer. " +
			"The home folder is kept."
	}
	return err.Error()
}
