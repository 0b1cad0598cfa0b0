package daemon

import (
	"context"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/daemon/desk"
	"computer-mcp/internal/guest/reply"
)

// onScreen makes a handler that first opens the session's screen, or reopens it.
func onScreen[In any](d *daemon, run func(context.Context, *call, *desk.Desk, In) (reply.Reply, error)) handler[In] {
	return func(ctx context.Context, c *call, in In) (reply.Reply, error) {
		open, reopened, err := d.ensureDesk(c.task)
		if err != nil {
			return reply.Reply{}, err
		}
		result, err := run(ctx, c, open, in)
		if reopened {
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

func runActions(ctx context.Context, c *call, d *desk.Desk, in api.Act) (reply.Reply, error) {
	outcome, err := d.Actor.Act(ctx, in, c.State.place())
	return reply.Acted(outcome), err
}

func openPath(ctx context.Context, c *call, d *desk.Desk, in api.Path) (reply.Reply, error) {
	outcome, err := d.Actor.OpenPath(ctx, in, c.State.place())
	return reply.Shown(outcome), err
}

func launchApp(ctx context.Context, c *call, d *desk.Desk, in api.LaunchApp) (reply.Reply, error) {
	outcome, err := d.Actor.LaunchApp(ctx, in, c.State.place())
	return reply.Shown(outcome), err
}
