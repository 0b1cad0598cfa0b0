package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"computer-mcp/internal/api"
	"computer-mcp/internal/egress"
	"computer-mcp/internal/host/viewerlink"
)

const (
	maxTitle   = 80
	startTries = 8
)

type startInput struct {
	Title   string `arg:"title,required" help:"The task in a few words, shown to the user. 1 to 80 characters."`
	Private bool   `arg:"private" help:"A browser without the shared logins, which keeps nothing. Default false."`
}

var startComputer = tool[startInput]{
	name:  "start_computer",
	title: "Start a session",
	description: "Call this first. Starts a session on a Linux desktop in a container and returns the session id that every " +
		"other tool needs, and a viewer link to pass to the user. Use one session per task; a subagent that needs a screen " +
		"starts its own. The first start can take minutes: if the reply says so, call again.",
	limit: func(*server, startInput) time.Duration { return startPatience + 12*time.Second },
	run: func(ctx context.Context, s *server, in startInput) (api.Reply, error) {
		request, err := s.sessionRequest(ctx, in)
		if err != nil {
			return api.Reply{}, err
		}
		setStatus(ctx, s.starter.progress)
		return s.start(ctx, request)
	},
}

// start tries again if the computer goes away between its start and the session, as when it stops itself just then.
func (s *server) start(ctx context.Context, request api.StartSession) (api.Reply, error) {
	deadline := time.Now().Add(startPatience)
	for try := 1; ; try++ {
		switch err := s.starter.await(ctx, s.life, s.computer, deadline); {
		case errors.Is(err, errStillStarting):
			return api.TextReply("The computer is not ready yet; a first start or an upgrade builds its image, which takes a few minutes.\n" +
				"progress: " + s.starter.progress() + "\n" +
				"The work goes on. Call start_computer again to keep waiting and get a session."), nil
		case err != nil:
			// Flattened, or explain would swap the cause for advice about sessions.
			return api.Reply{}, errors.New(err.Error())
		}
		reply, err := s.startSession(ctx, request)
		if _, refused := errors.AsType[*api.Error](err); err == nil || refused || errors.Is(err, api.ErrUnsupported) || ctx.Err() != nil {
			return reply, err
		}
		if try == startTries {
			return api.Reply{}, errors.New("the computer starts but gives no session: " + err.Error() + ". Ask the user to look at `computer-mcp logs`.")
		}
		time.Sleep(time.Duration(try) * 200 * time.Millisecond) // the engine takes a moment to see a container end
	}
}

// sessionRequest checks all that can be checked before a start that may take minutes.
func (s *server) sessionRequest(ctx context.Context, in startInput) (api.StartSession, error) {
	title := strings.TrimSpace(in.Title)
	if length := utf8.RuneCountInString(title); length < 1 || length > maxTitle {
		return api.StartSession{}, fmt.Errorf("title must be 1 to %d characters, not %d: name the task in a few words", maxTitle, length)
	}
	config, configErr := s.settings.Session()
	_, openErr := s.settings.Open()
	stopAfter, stopErr := s.settings.StopAfter()
	network, networkErr := s.settings.Network()
	config.MaxShortSide, config.Private = s.client.maxShortSide(ctx), in.Private
	request := api.StartSession{Owner: s.owner, Title: title, Options: config, StopAfter: stopAfter, Network: network}
	return request, errors.Join(configErr, openErr, stopErr, networkErr)
}

// restrictable is a Computer that can have a network restriction.
type restrictable interface {
	Restricted(context.Context) (bool, error)
}

func (s *server) startSession(ctx context.Context, request api.StartSession) (api.Reply, error) {
	address, err := s.computer.ViewerAddress(ctx)
	if err != nil {
		return api.Reply{}, err
	}
	// A stream from before a restart may look alive until it is used. A harmless call takes that failure.
	_, _ = api.Call(ctx, s.daemon, api.OpHello, "", api.None{})
	if request.Options.Private {
		if err := s.daemon.Require(ctx, api.FeaturePrivate); err != nil {
			return api.Reply{}, err
		}
	}
	// A restricted computer has no use for the proxy's password, and is not trusted with it.
	if c, ok := s.computer.(restrictable); ok && request.Network.Proxy.URL != "" {
		if restricted, err := c.Restricted(ctx); err != nil {
			return api.Reply{}, err
		} else if restricted {
			request.Network.Proxy = egress.Upstream{}
		}
	}
	if !request.Network.IsZero() {
		if err = s.daemon.Require(ctx, api.FeatureNetwork); err == nil {
			err = s.ports.Offer(ctx, request.Network.HostPorts)
		}
		if err != nil {
			return api.Reply{}, err
		}
	}
	secretLines := s.introduceSecrets(ctx) // before there is a session that could read them
	s.own()
	started, err := api.Call(ctx, s.daemon, api.OpStartSession, "", request)
	if err != nil {
		return api.Reply{}, err
	}
	lines := []string{
		"session: " + started.Session,
		"viewer: " + viewerlink.Page(address, started.ViewerKey, 0),
		"Pass the viewer link to the user so that they can watch. It is for them alone: do not open it yourself.",
	}
	return api.TextReply(strings.Join(slices.Concat(lines, secretLines, s.starter.takeNotes(), started.Notes), "\n")), nil
}

var endSession = tool[inSession]{
	name:  "end_session",
	title: "End the session",
	description: "Ends the session when your task is done: closes its screen and stops its commands. " +
		"Files stay, and so do programs started with setsid.",
	effects: effects{destructive: true, idempotent: true},
	run: func(ctx context.Context, s *server, in inSession) (api.Reply, error) {
		return api.Call(ctx, s.daemon, api.OpEndSession, in.Session, api.None{})
	},
}
