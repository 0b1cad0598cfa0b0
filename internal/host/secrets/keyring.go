package secrets

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/zalando/go-keyring"
)

const (
	service = "computer-mcp"
	// keyringLimit ends the wait for a keyring that asks a person for its password.
	keyringLimit = 3 * time.Second
)

// ErrNoKeyring means that this machine, or this login, has none.
var ErrNoKeyring = errors.New("there is no system keyring here; run the client in the desktop's session, or set the secret again with --file")

var (
	errLocked  = errors.New("the system keyring is locked; unlock it and try again, or set the secret with --file to keep it in a private file")
	errNoValue = errors.New("its value is gone; set it again with `computer-mcp secret set`")
)

// Keyring keeps values by account. No call waits for a person.
type Keyring interface {
	// Check returns ErrNoKeyring, or why the keyring cannot be used now.
	Check(context.Context) error
	Get(ctx context.Context, account string) (string, error)
	Set(ctx context.Context, account, value string) error
	Delete(ctx context.Context, account string) error
}

type systemKeyring struct{}

func (systemKeyring) Check(ctx context.Context) error {
	_, err := bounded(ctx, func() (string, error) { return "", nil })
	return err
}

func (systemKeyring) Get(ctx context.Context, account string) (string, error) {
	return bounded(ctx, func() (string, error) { return keyring.Get(service, account) })
}

func (systemKeyring) Set(ctx context.Context, account, value string) error {
	_, err := bounded(ctx, func() (string, error) { return "", keyring.Set(service, account, value) })
	return err
}

func (systemKeyring) Delete(ctx context.Context, account string) error {
	_, err := bounded(ctx, func() (string, error) { return "", keyring.Delete(service, account) })
	if errors.Is(err, errNoValue) {
		return nil
	}
	return err
}

// bounded gives up on a call of the library, which has no limit of its own.
func bounded(ctx context.Context, call func() (string, error)) (string, error) {
	type result struct {
		value string
		err   error
	}
	done := make(chan result, 1)
	go func() {
		if err := probeKeyring(); err != nil {
			done <- result{err: err}
			return
		}
		value, err := call()
		if errors.Is(err, keyring.ErrNotFound) {
			err = errNoValue
		} else if err != nil {
			err = fmt.Errorf("the system keyring failed (%w); unlock it and try again, or set the secret with --file to keep it in a private file", err)
		}
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-time.After(keyringLimit):
		return "", fmt.Errorf("there was no answer in %.0f s, so it seems that %w", keyringLimit.Seconds(), errLocked)
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}
