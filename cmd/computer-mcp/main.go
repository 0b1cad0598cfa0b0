// Command computer-mcp is an MCP server that gives agents a Linux desktop in a Docker container.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"computer-mcp/internal/host/clients"
	"computer-mcp/internal/version"
)

const description = "An MCP server that gives agents a Linux desktop in a Docker container."

type commandLine struct {
	Version kong.VersionFlag `help:"Print the version."`
	kong.Plugins

	Serve serveCommand `cmd:"" default:"1" help:"Serve MCP on standard input and output. This is the default."`
	Setup setupCommand `cmd:"" help:"Build or pull the image, and add the server to an MCP client or print how to."`
	Demo  demoCommand  `cmd:"" help:"Drive the computer through its own tools, save a screenshot and print the viewer link."`

	Status statusCommand `cmd:"" help:"Show the engine, the computer, its sessions, and each problem with its fix."`
	View   viewCommand   `cmd:"" help:"Open the viewer and print its link."`
	Logs   logsCommand   `cmd:"" help:"Print the computer's log."`
	Stop   stopCommand   `cmd:"" help:"Stop the computer, unless sessions are live."`
	Remove removeCommand `cmd:"" help:"Remove the container and its network, unless sessions are live. Home stays without --home."`

	Secret  secretCommand  `cmd:"" help:"Keep passwords that agents type by name, and never see."`
	Backup  backupCommand  `cmd:"" help:"Save the home folder, with its files and logins, to a .tar.zst file."`
	Restore restoreCommand `cmd:"" help:"Replace the home folder with a backup. With another --name, this makes a copy of the computer."`
}

func main() {
	log.SetPrefix("computer-mcp: ")
	log.SetFlags(log.LstdFlags | log.Lmsgprefix)
	// With a handler, writing to a client that has gone is an error, and sessions still get ended.
	// Ignoring the signal would do the same, but children would inherit that.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "computer-mcp:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	command, err := parse(args, os.Getenv)
	if err != nil {
		return fmt.Errorf("%w; see computer-mcp --help", err)
	}
	// Later signals are caught too: a client may send SIGTERM while the SIGINT before it is being handled.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	command.BindTo(ctx, (*context.Context)(nil))
	return command.Run()
}

func parse(args []string, getenv func(string) string) (*kong.Context, error) {
	flags, given := settingFlags(getenv)
	return kong.Must(&commandLine{Plugins: kong.Plugins{flags}},
		kong.Name("computer-mcp"),
		kong.Description(description),
		kong.Vars{"version": "computer-mcp " + version.Version, "clients": clients.Names()},
		kong.ExplicitGroups([]kong.Group{settingsGroup}),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true, WrapUpperBound: 110}),
		kong.Bind(given),
	).Parse(args)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }
