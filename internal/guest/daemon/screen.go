package daemon

import (
	"context"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/act"
	"computer-mcp/internal/guest/daemon/desk"
	"computer-mcp/internal/guest/reply"
	"computer-mcp/internal/guest/screen"
)

// onScreen makes a handler that first opens the session's screen, or reopens it.
func onScreen[In any](d *daemon, run func(context.Context, *call, *desk.Desk, In) (reply.Reply, error)) handler[In] {
	return func(ctx context.Context, c *call, in In) (reply.Reply, error) {
		ctx = screen.Arrived(ctx)
		open, err := d.ensureDesk(c.task)
		if err != nil {
			return reply.Reply{}, err
		}
		open.Looker.Serve(c.byScript)
		defer open.Looker.Serve(c.byScript) // the other may have called meanwhile
		died := c.State.died.Swap(false)
		result, err := run(ctx, c, open, in)
		if died && ctx.Err() != nil { // nobody may read this reply
			c.State.died.Store(true)
		}
		if died {
			result = result.Reopened()
		}
		return result, err
	}
}

func observe(ctx context.Context, _ *call, d *desk.Desk, in api.Observe) (reply.Reply, error) {
	observation, err := d.Looker.Observe(ctx, in)
	return reply.Observed(observation), err
}

func observeSettled(ctx context.Context, _ *call, d *desk.Desk, _ api.None) (reply.Reply, error) {
	outcome, err := d.Actor.ObserveSettled(ctx)
	return reply.Shown(outcome), err
}

func read(ctx context.Context, _ *call, d *desk.Desk, in api.Read) (reply.Reply, error) {
	reading, err := d.Looker.Read(ctx, in)
	return reply.Read(reading, in), err
}

func (d *daemon) runActions(ctx context.Context, c *call, open *desk.Desk, in api.Act) (reply.Reply, error) {
	in.Settle = c.byScript // its next call comes at once, with none of the time that a model takes
	outcome, err := open.Actor.Act(ctx, in, c.State.place(), d.lender(c.State, in.Ticket))
	return reply.Acted(outcome), c.verdict(outcome, err)
}

func openPath(ctx context.Context, c *call, d *desk.Desk, in api.OpenPath) (reply.Reply, error) {
	outcome, err := d.Actor.OpenPath(ctx, in, c.State.place())
	return reply.Shown(outcome), c.verdict(outcome, err)
}

func launchApp(ctx context.Context, c *call, d *desk.Desk, in api.LaunchApp) (reply.Reply, error) {
	outcome, err := d.Actor.LaunchApp(ctx, in, c.State.place())
	return reply.Shown(outcome), c.verdict(outcome, err)
}

func (c *call) verdict(outcome act.Outcome, err error) error {
	if err == nil && c.byScript {
		return reply.PageFailure(outcome)
	}
	return err
}
