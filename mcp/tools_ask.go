package mcp

import (
	"context"
	"time"

	"computer-mcp/internal/api"
)

type askInput struct {
	inSession
	Message     string   `arg:"message,required" help:"What the user should do or decide."`
	Choices     []string `arg:"choices" help:"Up to 12 answers to offer as buttons."`
	WaitSeconds *float64 `arg:"wait_seconds" help:"Default 45, at most 600."`
}

func (in askInput) wait() time.Duration {
	if in.WaitSeconds == nil {
		return 45 * time.Second
	}
	return time.Duration(min(max(*in.WaitSeconds, 0), 600) * float64(time.Second))
}

var askUser = tool[askInput]{
	name:  "ask_user",
	title: "Ask the user",
	description: "Shows the user a request in the viewer, where they can take control of your screen. Use it for logins, codes, " +
		"CAPTCHAs and choices; never ask for a password as text. Returns their answer and a screenshot, or `still waiting`: " +
		"then call again with the same message.",
	effects: effects{readOnly: true, openWorld: true},
	limit:   func(_ *server, in askInput) time.Duration { return in.wait() + 12*time.Second },
	run: func(ctx context.Context, s *server, in askInput) (api.Reply, error) {
		setStatus(ctx, func() string { return "waiting for the user" })
		return api.Call(ctx, s.daemon, api.OpAsk, in.Session, api.Ask{Message: in.Message, Choices: in.Choices, Wait: in.wait()})
	},
}
