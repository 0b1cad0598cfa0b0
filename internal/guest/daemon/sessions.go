package daemon

import (
	"context"
	"fmt"
	"log"
	"runtime/debug"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/reply"
	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/guest/system/store"
	"computer-mcp/session"
)

const maxTitle = 80

func (d *daemon) startSession(ctx context.Context, r *api.Request[api.StartSession]) (api.Started, error) {
	title := strings.TrimSpace(r.Body.Title)
	if n := utf8.RuneCountInString(title); n < 1 || n > maxTitle {
		return api.Started{}, fmt.Errorf("title has %d characters and must have 1 to %d; name the task in a few words", n, maxTitle)
	}
	d.starting.Add(1)
	defer d.starting.Add(-1)
	if !d.idle.admit(r.Body.StopAfter) {
		// The exit drops this call, upon which the server starts the computer again.
		<-ctx.Done()
		return api.Started{}, ctx.Err()
	}
	member, notes, err := d.network.Join(ctx, r.Body.Owner, r.Body.Network)
	if err != nil {
		return api.Started{}, err
	}
	title = d.vault.Hide(reply.WithoutKey(title, d.key))
	d.owners.Beat(r.Body.Owner)
	t := d.sessions.Start(r.Body.Owner, title, r.Body.Options.IdleTimeout, newWorkspace(r.Body.Options, reply.NewRedactor(d.key, &d.vault), member))
	member.Begin(t.Context(), t.ID)
	log.Printf("session %.8s started: %q", t.ID, title)
	d.saveRecords()
	return api.Started{Session: t.ID, ViewerKey: d.key, Notes: notes}, nil
}

func (d *daemon) heartbeat(_ context.Context, r *api.Request[api.Owner]) (api.None, error) {
	d.owners.Beat(r.Body.ID)
	return api.None{}, nil
}

func (d *daemon) goodbye(_ context.Context, r *api.Request[api.Owner]) (api.None, error) {
	d.end(session.OwnerShutDown, func(t *task) bool { return t.Owner == r.Body.ID })
	return api.None{}, nil
}

func (d *daemon) endSession(_ context.Context, c *call, _ api.None) (reply.Reply, error) {
	c.endedSession = true
	await := d.end(session.Finished, func(t *task) bool { return t == c.task })
	await()
	return reply.Plain(api.TextReply("session ended")), nil
}

func (d *daemon) end(reason session.Reason, match func(*task) bool) (await func()) {
	return d.cleanUp(d.sessions.End(reason, match))
}

// cleanUp ends the commands and screens of ended sessions. Await does not wait for a screen that is being watched.
func (d *daemon) cleanUp(ended []*task) (await func()) {
	released := make(chan struct{}, len(ended))
	for _, t := range ended {
		log.Printf("session %.8s: %v", t.ID, context.Cause(t.Context()))
		release := sync.OnceFunc(func() { released <- struct{}{} })
		d.closing.Go(func() { crash.Contain(func() { d.closeSession(t, release) }) })
	}
	return func() {
		for range ended {
			<-released
		}
	}
}

// closeSession calls release as soon as nothing is left to do but wait for a watcher or keep the books.
func (d *daemon) closeSession(t *task, release func()) {
	defer release()
	t.State.shell.Close()
	for s := t.State.screen(); s != nil && d.viewer.Watched(s.Number); {
		release()
		time.Sleep(200 * time.Millisecond)
	}
	d.closeDesk(t)
	release()
	d.saveRecords()
	debug.FreeOSMemory()
}

// records is the stored list of session ids, by which a later run can say why each ended.
type records struct {
	Sessions []session.Record `json:"sessions"`
}

var recordsFile = store.File[records]{Path: store.Path("sessions.json"), Version: 1}

func loadRecords() []session.Record {
	stored, err := recordsFile.Load()
	if err != nil {
		log.Print(err) // only the wording of a later error depends on it
	}
	return stored.Sessions
}

func (d *daemon) saveRecords() {
	d.saving.Lock()
	defer d.saving.Unlock()
	if err := recordsFile.Save(records{d.sessions.Records()}); err != nil {
		log.Print(err) // only the wording of a later error depends on it
	}
}
