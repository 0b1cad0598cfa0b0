package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/settings"
)

type stopCommand struct {
	Force bool `help:"Stop it even while sessions are live."`
}

func (c stopCommand) Run(ctx context.Context, given lookup) error {
	computer := newComputer(settings.New(given))
	ran, err := computer.Stop(ctx, unused(ctx, computer, c.Force))
	switch {
	case err != nil:
		return err
	case ran:
		fmt.Println("Stopped the computer. The next start_computer resumes it.")
	default:
		fmt.Println("The computer is not running.")
	}
	return nil
}

type removeCommand struct {
	Home  bool `help:"Also delete the home folder, with its files and logins."`
	Force bool `help:"Remove it even while sessions are live."`
}

func (c removeCommand) Run(ctx context.Context, given lookup) error {
	computer := newComputer(settings.New(given))
	removed := false
	err := computer.Remove(ctx, c.Home, unused(ctx, computer, c.Force), func(what string) {
		removed = true
		fmt.Printf("Removed %s.\n", what)
	})
	switch {
	case err != nil:
		return err
	case !removed:
		fmt.Println("There is nothing to remove.")
	case !c.Home:
		fmt.Println("The home folder is kept for the next start. To delete it too, add --home.")
	}
	return nil
}

// unused returns a check that refuses unless the computer is known to have no session.
func unused(ctx context.Context, computer *backend.Computer, force bool) func() error {
	return func() error {
		if force {
			return nil
		}
		status, err := askDaemon(ctx, computer)
		switch {
		case errors.Is(err, api.ErrNotRunning), err == nil && len(status.Sessions)+status.Moving == 0:
			return nil
		case err != nil:
			return fmt.Errorf("cannot tell whether sessions are live: %w\nAdd --force to go ahead anyway", err)
		}
		if len(status.Sessions) == 0 {
			return errors.New("a backup or restore is under way; wait for it, or add --force to cut it off")
		}
		return fmt.Errorf("the computer is in use; let these sessions end, or add --force to end them:\n  %s",
			strings.Join(sessionLines(status.Sessions), "\n  "))
	}
}
