package daemon

import (
	"context"
	"errors"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/reply"
	"computer-mcp/internal/guest/system/files"
	"computer-mcp/internal/version"
)

// call is one tool call in a session.
type call struct {
	*task
	byScript     bool // a program in the computer made it, and not the agent
	endedSession bool
}

type handler[In any] func(context.Context, *call, In) (reply.Reply, error)

func (d *daemon) routes() *api.Server {
	s := api.NewServer(version.Version, api.FeaturePrivate, api.FeatureOpenOptions, api.FeatureTargets)
	api.Handle(s, api.OpStatus, d.status)
	api.Handle(s, api.OpHeartbeat, d.heartbeat)
	api.Handle(s, api.OpGoodbye, d.goodbye)
	api.Handle(s, api.OpStartSession, d.startSession)
	api.Handle(s, api.OpOpenBrowser, d.openBrowser)
	api.Handle(s, api.OpDevTools, d.devTools)
	api.Handle(s, api.OpUpload, d.upload)
	api.HandleReceive(s, api.OpDownload, d.download)
	api.Handle(s, api.OpAwaitField, d.awaitField)
	api.Handle(s, api.OpGiveSecret, d.giveSecret)
	api.Handle(s, api.OpHideSecrets, d.hideSecrets)
	api.HandleFetch(s, api.OpBackup, d.backUp)
	api.Handle(s, api.OpCheckRestore, d.checkRestore)
	api.Handle(s, api.OpRestore, d.restore)
	api.Handle(s, api.OpRestored, d.restored)
	api.HandleTunnel(s, d.network.ServeTunnel)

	tool(d, s, api.OpEndSession, d.endSession)
	tool(d, s, api.OpAsk, d.askUser)
	tool(d, s, api.OpShell, runShell)
	tool(d, s, api.OpShellJob, tendJob)
	tool(d, s, api.OpSetCwd, setCwd)
	tool(d, s, api.OpSharePort, sharePort)
	tool(d, s, api.OpListFiles, onFiles(files.Place.List))
	tool(d, s, api.OpReadFile, onFiles(files.Place.Read))
	tool(d, s, api.OpWriteFile, d.writeFile)
	tool(d, s, api.OpEditFile, d.editFile)
	tool(d, s, api.OpObserve, onScreen(d, observe))
	tool(d, s, api.OpRead, onScreen(d, read))
	tool(d, s, api.OpAct, onScreen(d, d.runActions))
	tool(d, s, api.OpOpenPath, onScreen(d, openPath))
	tool(d, s, api.OpLaunchApp, onScreen(d, launchApp))
	tool(d, s, api.OpStartDevTools, onScreen(d, startDevTools))
	tool(d, s, api.OpStopDevTools, stopDevTools)
	return s
}

// inSession runs work in a session, and cancels it if that ends.
func inSession[In any](ctx context.Context, d *daemon, r *api.Request[In], work func(context.Context, *call) error) error {
	t, leave, err := d.enter(r.Session, r.Script != nil)
	if err != nil {
		return err
	}
	defer leave()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(t.Context(), func() { cancel(context.Cause(t.Context())) })()
	c := &call{task: t, byScript: r.Script != nil}
	err = work(ctx, c)
	// A call that the session's end cut short says so, whatever it made of being cut short.
	if ended := context.Cause(t.Context()); ended != nil && !c.endedSession && !errors.Is(err, ended) {
		return ended
	}
	return err
}

// enter does not count a script's call as use of the session, or a forgotten job would keep that alive.
func (d *daemon) enter(id string, byScript bool) (t *task, leave func(), err error) {
	if !byScript {
		return d.sessions.Enter(id)
	}
	t, err = d.sessions.Find(id)
	return t, func() {}, err
}

// tool registers a handler that runs in a session. Its result is recorded, and worded for the agent.
func tool[In any](d *daemon, s *api.Server, op api.Op[In, api.Reply], handle handler[In]) {
	api.Handle(s, op, func(ctx context.Context, r *api.Request[In]) (api.Reply, error) {
		var result reply.Reply
		err := inSession(ctx, d, r, func(ctx context.Context, c *call) error {
			finish := d.record(c, string(op), r.Body)
			err := api.Guard(string(op), func() (err error) {
				result, err = handle(ctx, c, r.Body)
				return err
			})
			if ctx.Err() == nil && !c.byScript {
				result = result.WithNetwork(c.State.network.News())
			}
			result = result.Hiding(&d.vault)
			finish(result, err)
			if ctx.Err() != nil || c.byScript { // the host will not read this reply
				return err
			}
			if number := c.State.unannounced.Swap(0); number != 0 {
				r.Opened = &api.ScreenOpened{Screen: int(number), PageOpen: d.viewer.PageOpen()}
			}
			return err
		})
		if r.Script != nil && r.Script.Data {
			return reply.AsData(result, err)
		}
		return reply.ForAgent(result, err)
	})
}

func onFiles[In any](run func(files.Place, context.Context, In) (api.Reply, error)) handler[In] {
	return func(ctx context.Context, c *call, in In) (reply.Reply, error) {
		return plain(run(c.State.place(), ctx, in))
	}
}

func plain(result api.Reply, err error) (reply.Reply, error) { return reply.Plain(result), err }
