package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"computer-mcp/internal/host/secrets"
)

const unhidden = "that is no longer hidden in replies once the computer has restarted."

type secretCommand struct {
	Set    secretSetCommand    `cmd:"" help:"Store a password, or the seed of one-time codes, from a hidden prompt or standard input."`
	List   secretListCommand   `cmd:"" help:"Show the secrets' names and sites."`
	Remove secretRemoveCommand `cmd:"" help:"Delete a secret."`
}

type secretSetCommand struct {
	Secret string   `arg:"" name:"secret-name" help:"What agents call it."`
	More   []string `arg:"" optional:"" hidden:""`
	Site   []string `placeholder:"HOST" help:"Where it may be typed, such as example.com or *.example.com. Give one or more."`
	TOTP   bool     `name:"totp" help:"The value is a setup key or otpauth:// address, and agents type its current code."`
	File   bool     `help:"Keep the value in a private file, even if there is a system keyring."`
}

// describe takes further words for more sites, as in --site a.example b.example. One that is no site may be the
// value, so it is not quoted.
func (c secretSetCommand) describe() (secrets.Secret, error) {
	for _, word := range c.More {
		if !secrets.IsPlainlySite(word) {
			return secrets.Secret{}, errors.New("the value is never an argument, which other programs and your history could read: " +
				"type it at the prompt, or pass it on standard input. If you meant a site, give it its own --site")
		}
	}
	if len(c.Site) == 0 {
		c.More = nil
	}
	return secrets.Describe(c.Secret, append(c.Site, c.More...), c.TOTP)
}

func (c secretSetCommand) Run(ctx context.Context) error {
	secret, err := c.describe()
	if err != nil {
		return err
	}
	store, err := secrets.OfUser()
	var before []secrets.Secret
	if err == nil {
		before, err = store.List()
	}
	if err == nil && !c.File {
		err = store.Keyring.Check(ctx)
	}
	if errors.Is(err, secrets.ErrNoKeyring) {
		fmt.Fprintln(os.Stderr, "There is no system keyring here, so the value goes into a file that only you can read.")
		c.File, err = true, nil
	}
	if err != nil {
		return err
	}
	value, err := askValue(ctx, secret)
	if err != nil {
		return err
	}
	if err := store.Set(ctx, secret, value, c.File); err != nil {
		return err
	}
	place := "the system keyring"
	if c.File {
		place = store.Path
	}
	fmt.Printf("Stored %s in %s. Agents can type it on %s.\n", secret.Name, place, strings.Join(secret.Sites, ", "))
	if i := secrets.Index(before, secret.Name); i >= 0 && before[i].TypedIn != nil {
		fmt.Println("If it had another value, " + unhidden)
	}
	if strings.TrimSpace(value) != value {
		fmt.Println("The value begins or ends with a space, which is typed too.")
	}
	return nil
}

var errNothingStored = errors.New("interrupted; nothing was stored")

type keyboard struct {
	io.Reader
	io.Writer
}

// askValue reads apart from the command, so that a signal ends the wait.
func askValue(ctx context.Context, secret secrets.Secret) (string, error) {
	var value string
	read := func(from io.Reader) (err error) {
		value, err = secret.ReadValue(from)
		return err
	}
	done := make(chan error, 1)
	if in := int(os.Stdin.Fd()); !isTerminal(os.Stdin) {
		go func() { done <- read(os.Stdin) }()
	} else {
		state, err := term.MakeRaw(in)
		if err != nil {
			return "", err
		}
		defer func() { _ = term.Restore(in, state) }()
		go func() {
			typed, err := term.NewTerminal(keyboard{os.Stdin, os.Stderr}, "").ReadPassword("Value of " + secret.Name + " (hidden): ")
			if err != nil {
				fmt.Fprint(os.Stderr, "\r\n")
				done <- errNothingStored
				return
			}
			done <- read(strings.NewReader(typed))
		}()
	}
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return "", errNothingStored
	}
}

type secretListCommand struct{}

func (secretListCommand) Run() error {
	store, err := secrets.OfUser()
	if err != nil {
		return err
	}
	all, err := store.List()
	if err != nil {
		return err
	}
	if len(all) == 0 {
		fmt.Println("There are no secrets. Add one with `computer-mcp secret set NAME --site HOST`.")
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "NAME\tKIND\tKEPT IN\tSITES")
	for _, one := range all {
		kind, place := "value", "keyring"
		if one.TOTP {
			kind = "one-time code"
		}
		if one.Account == "" {
			place = "file"
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", one.Name, kind, place, strings.Join(one.Sites, ", "))
	}
	return table.Flush()
}

type secretRemoveCommand struct {
	Secret string `arg:"" name:"secret-name" help:"The secret to delete."`
}

func (c secretRemoveCommand) Run(ctx context.Context) error {
	store, err := secrets.OfUser()
	if err == nil {
		err = store.Remove(ctx, c.Secret)
	}
	if err == nil {
		fmt.Printf("Removed %s. Logins that were made with it stay. If it was typed, %s\n", c.Secret, unhidden)
	}
	return err
}
