package daemon

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"sync"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/act"
	"computer-mcp/internal/guest/reply"
	"computer-mcp/internal/guest/system/store"
	"computer-mcp/internal/wait"
)

var errNotWanted = errors.New("no action waits for a secret")

// wanted is an action's request for a secret. A screen runs one batch at a time, so a session has at most one.
type wanted struct {
	ticket string
	field  api.SecretField
	answer chan api.GiveSecret
}

// homeID tells this home, and its copies, from every other. By it the host knows which values may be in its files.
type homeID struct {
	mu   sync.Mutex
	file store.File[string]
	id   string
}

func loadHomeID(path string) *homeID {
	h := &homeID{file: store.File[string]{Path: path, Version: 1}}
	h.id, _ = h.file.Load() // Save fails for the same reason
	return h
}

// get is empty until it has been asked to create one.
func (h *homeID) get(create bool) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.id == "" && create {
		h.id = rand.Text()
		if err := h.file.Save(h.id); err != nil {
			log.Printf("secrets are hidden for this run only: %v", err)
		}
	}
	return h.id
}

// lender asks the host that sent the batch with that ticket. It is nil for a script's batch, which has none.
func (d *daemon) lender(w *workspace, ticket string) act.Lender {
	if ticket == "" {
		return nil
	}
	return func(ctx context.Context, field api.SecretField) (api.Secret, error) {
		field.Home = d.homeID.get(true)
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
	result, err := place.Write(ctx, in)
	return d.noteMarker(string(in.Content), result, err)
}

func (d *daemon) editFile(ctx context.Context, c *call, in api.EditFile) (reply.Reply, error) {
	result, err := c.State.place().Edit(ctx, in)
	return d.noteMarker(in.OldText+"\n"+in.NewText, result, err)
}

func (d *daemon) noteMarker(given string, result api.Reply, err error) (reply.Reply, error) {
	name := d.vault.Marked(given)
	if name == "" {
		return plain(result, err)
	}
	note := fmt.Sprintf("[secret %s] was taken as those very words, and not the value that they hide. Leave that out of an edit, or copy it with shell.", name)
	if err != nil {
		return plain(result, fmt.Errorf("%w. %s", err, note))
	}
	return plain(api.TextReply(append(result.Text, note)...), nil)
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
