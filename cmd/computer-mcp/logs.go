package main

import (
	"context"
	"os"

	"computer-mcp/internal/settings"
)

type logsCommand struct {
	Follow bool `short:"f" help:"Go on printing until Ctrl-C."`
}

func (c logsCommand) Run(ctx context.Context, given lookup) error {
	return newComputer(settings.New(given)).Logs(ctx, os.Stdout, c.Follow)
}
