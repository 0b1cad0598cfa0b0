package main

import (
	"context"
	"fmt"
	"os"

	"computer-mcp/internal/settings"
	"computer-mcp/mcp"
)

const introduction = description + `
An MCP client normally starts it. It is now waiting for MCP messages on standard input; Ctrl-C ends it.

  computer-mcp setup    get the image and print each client's configuration
  computer-mcp demo     see it work
  computer-mcp status   find out what is wrong
  computer-mcp --help   all commands and settings
`

type serveCommand struct{}

func (serveCommand) Run(ctx context.Context, given lookup) error {
	if isTerminal(os.Stdin) {
		fmt.Fprint(os.Stderr, introduction)
	}
	s := settings.New(given)
	return mcp.Serve(ctx, os.Stdin, os.Stdout, newComputer(s), s)
}
