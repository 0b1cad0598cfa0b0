package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/act"
	"computer-mcp/internal/guest/reply"
	"computer-mcp/internal/wait"
)

var errNotWanted = errors.New("no action waits for a secret")

// wanted is an action's request for a secret. A screen runs one batch at a time, so a session has at most one.
type wanted struct {
	ticket string
	field  api.SecretField
	answer chan api.GiveSecret
}

// lender asks the host that sent the batch with that ticket. It is nil for a script's batch, which has none.
func (d *daemon) lender(w *workspace, ticket string) act.Lender {
	if ticket == "" {
		return nil
	}
	return func(ctx context.Context, field api.SecretField) (api.Secret, error) {
		request := &wanted{ticket: ticket, field: field, answer: make(chan api.GiveSecret, 1)}
		w.wanted.Store(request)
		defer w.wanted.Store(nil)
		select {
		case <-ctx.Done():
			return api.Secret{}, context.Cause(ctx)
		case given := <-request.answer:
			if given.Refusal != "" {
				return api.Secret{}, errors.New(given.Refusal)
			}
			d.vault.Add(given.Secret)
			return given.Secret, nil
		}
	}
}

func (d *daemon) awaitField(ctx context.Context, r *api.Request[api.Ticket]) (field api.SecretField, err error) {
	err = inSession(ctx, d, r, func(ctx context.Context, c *call) error {
		var request *wanted
		isAsked := func() bool {
			request = c.State.wanted.Load()
			return request != nil && request.ticket == r.Body.Ticket
		}
		if !wait.Until(ctx, time.Hour, isAsked) {
			return errNotWanted
		}
		field = request.field
		return nil
	})
	return field, err
}

func (d *daemon) giveSecret(ctx context.Context, r *api.Request[api.GiveSecret]) (api.None, error) {
	return api.None{}, inSession(ctx, d, r, func(_ context.Context, c *call) error {
		request := c.State.wanted.Load()
		if request == nil || request.ticket != r.Body.Ticket || !c.State.wanted.CompareAndSwap(request, nil) {
			return errNotWanted
		}
		request.answer <- r.Body
		return nil
	})
}

func (d *daemon) hideSecrets(_ context.Context, r *api.Request[[]api.Secret]) (api.None, error) {
	for _, secret := range r.Body {
		d.vault.Add(secret)
	}
	return api.None{}, nil
}

// writeFile keeps an agent that has read a file from writing it back with a marker in place of the value.
func (d *daemon) writeFile(ctx context.Context, c *call, in api.WriteFile) (reply.Reply, error) {
	place := c.State.place()
	if name, path := d.vault.Marked(string(in.Content)), place.Resolve(in.Path); name != "" && d.holdsSecret(path) {
		return reply.Reply{}, fmt.Errorf("%s was not written: it holds the value of a secret, which the words [secret %s] would replace; "+
			"change the text around it with edit_file", path, name)
	}
	return plain(place.Write(ctx, in))
}

func (d *daemon) holdsSecret(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > api.MaxWriteBytes {
		return false
	}
	text, _ := os.ReadFile(path) // the write reports a file that is out of reach
	return d.vault.Hide(string(text)) != string(text)
}

// hidingLog takes whole entries, as package log writes them.
type hidingLog struct {
	out   io.Writer
	vault *reply.Vault
}

func (l hidingLog) Write(entry []byte) (int, error) {
	_, err := io.WriteString(l.out, l.vault.Hide(string(entry)))
	return len(entry), err
}
