package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"

	"computer-mcp/internal/egress"
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/settings"
)

type setupCommand struct {
	Rebuild bool `help:"Build again with Debian's current security updates, or pull again."`
}

func (c setupCommand) Run(ctx context.Context, given lookup) error {
	s := settings.New(given)
	if err := s.Check(); err != nil {
		return err
	}
	program, err := os.Executable()
	if err != nil {
		return fmt.Errorf("cannot find this program's own path: %w", err)
	}
	image, err := prepare(ctx, newComputer(s), c.Rebuild)
	if err != nil {
		return err
	}
	// Clients pass few variables on, so the settings go into the command.
	fmt.Printf("The image %s is ready. Add the server to your MCP client:\n\n%s",
		image, clientConfigurations(program, given.flags(), runtime.GOOS))
	if proxy := given("PROXY"); egress.HidePasswords(proxy) != proxy {
		fmt.Printf("\nPut your proxy's password in place of PASSWORD. Other users of this machine can see a program's flags, "+
			"so where that matters give the client the variable %sPROXY instead.\n", settings.Prefix)
	}
	return nil
}

// prepare gets the image, with progress on stderr.
func prepare(ctx context.Context, computer *backend.Computer, rebuild bool) (string, error) {
	show, finish := progressOn(os.Stderr)
	defer finish()
	image, err := computer.Prepare(ctx, rebuild, show)
	if err != nil && ctx.Err() != nil {
		return "", errors.New("interrupted; run this again to go on from the last finished step")
	}
	return image, err
}
