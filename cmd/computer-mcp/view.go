package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/viewerlink"
	"computer-mcp/internal/settings"
)

type viewCommand struct{}

func (viewCommand) Run(ctx context.Context, given lookup) error {
	s := settings.New(given)
	how, err := s.Open()
	if err != nil {
		return err
	}
	computer := newComputer(s)
	status, err := askDaemon(ctx, computer)
	if errors.Is(err, api.ErrNotRunning) {
		return fmt.Errorf("%w, so there is nothing to view; it starts when an agent calls start_computer, or with `computer-mcp demo`", err)
	}
	if err != nil {
		return err
	}
	address, err := computer.ViewerAddress(ctx)
	if err != nil {
		return err
	}
	link := viewerlink.Page(address, status.ViewerKey, 0)
	fmt.Println(link)
	if how != settings.OpenNone {
		if err := viewerlink.Open(link); err != nil {
			fmt.Fprintf(os.Stderr, "No browser opened (%v). Open the link yourself.\n", err)
		}
	}
	if computer.Forwarding() {
		fmt.Fprintln(os.Stderr, "The engine is remote, so the link works while this runs. Ctrl-C ends it.")
		<-ctx.Done()
	}
	return nil
}
