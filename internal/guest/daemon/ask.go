package daemon

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/reply"
)

const (
	maxMessage = 2000
	maxChoices = 12
	maxChoice  = 200
)

func checkQuestion(in api.Ask) error {
	tooLong := func(choice string) bool {
		return strings.TrimSpace(choice) == "" || utf8.RuneCountInString(choice) > maxChoice
	}
	switch {
	case strings.TrimSpace(in.Message) == "" || utf8.RuneCountInString(in.Message) > maxMessage:
		return errors.New("message must have 1 to 2000 characters; say in a few sentences what the user should do")
	case len(in.Choices) > maxChoices || slices.ContainsFunc(in.Choices, tooLong):
		return errors.New("give at most 12 choices, each of 1 to 200 characters; the user can also type an answer")
	}
	return nil
}

func (d *daemon) askUser(ctx context.Context, c *call, in api.Ask) (reply.Reply, error) {
	if err := checkQuestion(in); err != nil {
		return reply.Reply{}, err
	}
	board := &c.State.board
	waiting, cancel := context.WithTimeout(ctx, in.Wait)
	defer cancel()
	asking := reply.Asking{Message: in.Message, Answered: board.Await(waiting, in.Message, in.Choices)}
	asking.PageOpen = d.viewer.PageOpen()
	if asking.Answered {
		asking.Screen, asking.ScreenErr = onScreen(d, observeSettled)(ctx, c, api.None{})
	}
	// A cancelled call's reply is never delivered, so it leaves the answer for the next.
	if err := context.Cause(ctx); err != nil {
		return reply.Reply{}, err
	}
	asking.Answers = board.Collect(in.Message)
	return reply.Asked(asking), nil
}
