package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"

	"computer-mcp/internal/egress"
	"computer-mcp/internal/host/clients"
	"computer-mcp/internal/settings"
)

func findClients(names []string) (found []clients.Client, err error) {
	for _, name := range names {
		client, err := clients.Find(name)
		if err != nil {
			return nil, err
		}
		found = append(found, client)
	}
	return found, nil
}

// register adds the server to each client. One that fails does not keep it from the others.
func register(ctx context.Context, out io.Writer, to []clients.Client, program string, given lookup) error {
	say := func(format string, values ...any) { _, _ = fmt.Fprintf(out, format+"\n", values...) }
	hasPassword := egress.HidePasswords(given("PROXY")) != given("PROXY")
	if hasPassword {
		given = given.with("PROXY", "")
	}
	command := append([]string{program}, given.flags()...)
	var failures []error
	for _, client := range to {
		result, err := client.Add(ctx, command)
		switch {
		case err != nil:
			failures = append(failures, err)
			continue
		case result.Before == nil:
			say("Added the server to %s, in %s. Start the client again to use it.", client.Title, result.File)
		case slices.Equal(result.Before, command):
			say("%s has the server already, in %s.", client.Title, result.File)
		default:
			say("Changed the server's command for %s, in %s. Start the client again to use it.\n  was: %s\n  now: %s", client.Title, result.File,
				egress.HidePasswords(shellWords(result.Before, runtime.GOOS)), shellWords(command, runtime.GOOS))
		}
		if hasPassword {
			say("The proxy was left out, as it has a password. Give the entry the variable %sPROXY, which later runs keep.", settings.Prefix)
		}
		for _, note := range result.Notes {
			say("%s", note)
		}
	}
	return errors.Join(failures...)
}
