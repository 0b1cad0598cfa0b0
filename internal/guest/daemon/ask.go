package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface/elements"
	"computer-mcp/internal/guest/viewer/ask"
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

func (d *daemon) askUser(ctx context.Context, c *call, in api.Ask) (api.Reply, error) {
	if err := checkQuestion(in); err != nil {
		return api.Reply{}, err
	}
	board, reply := &c.State.board, api.Reply{}
	waiting, cancel := context.WithTimeout(ctx, in.Wait)
	defer cancel()
	status := "still waiting for the user. The request stays in the viewer: call ask_user again with the same message to go on waiting."
	if board.Await(waiting, in.Message, in.Choices) {
		// The answer matters more than the picture, so a screen that fails only adds a note.
		var err error
		if reply, err = onScreen(d, (*screen.Screen).ObserveSettled)(ctx, c, api.None{}); err != nil {
			reply = api.TextReply("No screenshot: " + err.Error())
		}
		status = "The user answered, and another call has taken the answer."
	} else if !d.viewer.PageOpen() {
		status += " No viewer page is open: give the user the viewer link, or ask them in the chat."
	}
	// A cancelled call's reply is never delivered, so it leaves the answer for the next.
	if err := context.Cause(ctx); err != nil {
		return api.Reply{}, err
	}
	lines, masked := []string{status}, []string{status}
	for _, a := range board.Collect(in.Message) {
		hidden := ask.Answer{Choice: a.Choice, Text: elements.Mask(a.Text)}
		if a.Message == in.Message {
			lines[0], masked[0] = "The user answered: "+word(a.Answer), "The user answered: "+word(hidden)
			continue
		}
		earlier := fmt.Sprintf("To your earlier request %q the user answered: ", a.Message)
		lines, masked = append(lines, earlier+word(a.Answer)), append(masked, earlier+word(hidden))
	}
	c.recordedText = slices.Concat(masked, reply.Text)
	reply.Text = slices.Insert(reply.Text, 0, strings.Join(lines, "\n"))
	return reply, nil
}

func word(a ask.Answer) string {
	if a.Choice == "" && a.Text == "" {
		return "Done"
	}
	return strings.Trim(a.Choice+"\n"+a.Text, "\n")
}
