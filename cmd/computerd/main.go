//go:build linux

// Command computerd runs inside the computer.
//
//	computerd serve         is the daemon
//	computerd gateway       is a restricted computer's gateway, in a container of its own
//	computerd relay         hands its standard input and output to the daemon
//	computerd forward PORT  joins them to the viewer's port or a VNC port
//	computerd connect H P   joins them to a host's port, through the computer's proxy
//	computerd browser URL…  opens addresses in the caller's screen's browser
//	computerd devtools …    calls a tool of the session's DevTools bridge
//	computerd computer …    calls one of the session's screen tools
//	computerd missing NAME  says which of Debian's packages has a command
//	computerd restore STEP  does a step of a restore as root, for the daemon
//	computerd version       prints the version, by which a cluster's images are ordered
//	computerd adblock       turns filter lists into Chromium's rules, for the image's build
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/backup"
	"computer-mcp/internal/guest/daemon"
	"computer-mcp/internal/guest/network/gateway"
	"computer-mcp/internal/guest/system/debian"
	"computer-mcp/internal/version"
)

func main() {
	if len(os.Args) > 1 && os.Args[1] == "restore" { // which has exit codes of its own
		os.Exit(backup.Home{Path: api.Home}.Main(os.Args[2:]))
	}
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch append(args, "")[0] {
	case "serve":
		// The heap is mostly frames, which hold no pointers and so cost a collection next to nothing.
		debug.SetGCPercent(40)
		ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
		defer stop()
		return daemon.Run(ctx)
	case "gateway":
		ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
		defer stop()
		return gateway.Run(ctx, os.Getenv(api.GatewayVariable))
	case "connect":
		return connect(args[1:])
	case "relay":
		return relay()
	case "forward":
		return forward(args[1:])
	case "browser":
		return openBrowser(args[1:])
	case "devtools":
		return devtools(args[1:])
	case "computer":
		return computer(args[1:])
	case "missing":
		return errors.New(debian.NotFound(strings.Join(args[1:], " ")))
	case "version":
		_, err := fmt.Println(version.Version)
		return err
	case "adblock":
		return convertFilters()
	}
	return errors.New("usage: computerd serve | gateway | relay | forward PORT | connect HOST PORT | " +
		"browser [URL...] | devtools TOOL [JSON] | computer TOOL [JSON] | missing NAME | version | adblock")
}
