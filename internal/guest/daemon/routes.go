package daemon

import (
	"context"
	"errors"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/reply"
	"computer-mcp/internal/guest/system/files"
	"computer-mcp/internal/guest/system/shell"
	"computer-mcp/internal/version"
)

// call is one tool call in a session.
type call struct {
	*task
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

	tool(d, s, api.OpEndSession, d.endSession)
	tool(d, s, api.OpAsk, d.askUser)
	tool(d, s, api.OpShell, runShell)
	tool(d, s, api.OpSetCwd, setCwd)
	tool(d, s, api.OpListFiles, onFiles(files.Place.List))
	tool(d, s, api.OpReadFile, onFiles(files.Place.Read))
	tool(d, s, api.OpWriteFile, onFiles(files.Place.Write))
	tool(d, s, api.OpEditFile, onFiles(files.Place.Edit))
	tool(d, s, api.OpObserve, onScreen(d, observe))
	tool(d, s, api.OpRead, onScreen(d, read))
	tool(d, s, api.OpAct, onScreen(d, runActions))
	tool(d, s, api.OpOpenPath, onScreen(d, openPath))
	tool(d, s, api.OpLaunchApp, onScreen(d, launchApp))
	tool(d, s, api.OpStartDevTools, onScreen(d, startDevTools))
	tool(d, s, api.OpStopDevTools, stopDevTools)
	return s
}

// inSession runs work in a session, and cancels it if that ends.
func (d *daemon) inSession(ctx context.Context, id string, work func(context.Context, *call) error) error {
	t, leave, err := d.sessions.Enter(id)
	if err != nil {
		return err
	}
	defer leave()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(t.Context(), func() { cancel(context.Cause(t.Context())) })()
	c := &call{task: t}
	err = work(ctx, c)
	// A call that the session's end cut short says so, whatever it made of being cut short.
	if ended := context.Cause(t.Context()); ended != nil && !c.endedSession && !errors.Is(err, ended) {
		return ended
	}
	return err
}

// tool registers a handler that runs in a session. Its result is recorded, and worded for the agent.
func tool[In any](d *daemon, s *api.Server, op api.Op[In, api.Reply], handle handler[In]) {
	api.Handle(s, op, func(ctx context.Context, r *api.Request[In]) (api.Reply, error) {
		var result reply.Reply
		err := d.inSession(ctx, r.Session, func(ctx context.Context, c *call) error {
			finish := d.record(c, string(op), r.Body)
			err := api.Guard(string(op), func() (err error) {
				result, err = handle(ctx, c, r.Body)
				return err
			})
			finish(result, err)
			if ctx.Err() != nil { // nobody may read this reply
				return err
			}
			if number := c.State.unannounced.Swap(0); number != 0 {
				r.Opened = &api.ScreenOpened{Screen: int(number), PageOpen: d.viewer.PageOpen()}
			}
			return err
		})
		return reply.ForAgent(result, err)
	})
}

func onFiles[In any](run func(files.Place, context.Context, In) (api.Reply, error)) handler[In] {
	return func(ctx context.Context, c *call, in In) (reply.Reply, error) {
		result, err := run(c.State.place(), ctx, in)
		return reply.Plain(result), err
	}
}

func runShell(ctx context.Context, c *call, in api.Shell) (reply.Reply, error) {
	w := c.State
	timeout, err := shell.Timeout(in.TimeoutSeconds, w.config)
	if err != nil {
		return reply.Reply{}, err
	}
	result, err := shell.Run(ctx, shell.Job{Command: in.Command, Dir: w.place().Cwd, Env: environment(c.task), Timeout: timeout, Group: &w.commands})
	return reply.Plain(result), err
}

func setCwd(_ context.Context, c *call, in api.Path) (reply.Reply, error) {
	folder, err := c.State.place().Folder(in.Path)
	if err != nil {
		return reply.Reply{}, err
	}
	c.State.cwd.Store(&folder)
	return reply.Plain(api.TextReply("working folder: " + folder)), nil
}
