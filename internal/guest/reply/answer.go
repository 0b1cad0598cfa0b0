package reply

import (
	"fmt"
	"strings"

	"computer-mcp/internal/guest/viewer/ask"
)

// Asking is what came of a call of ask_user.
type Asking struct {
	Message  string
	Answered bool           // perhaps to another call with the same message
	Answers  []ask.Answered // that this call collected, to this message or earlier ones
	PageOpen bool

	// Once it is answered: the screen, or why that cannot be shown.
	Screen    Reply
	ScreenErr error
}

// Asked is the reply to ask_user. The answer matters more than the picture, so a screen that fails only adds a note.
func Asked(a Asking) Reply {
	r := Reply{words: func(w wording) []string {
		if a.ScreenErr != nil {
			return []string{w.answers(a), "No screenshot: " + a.Screen.failure(w, a.ScreenErr)}
		}
		return append([]string{w.answers(a)}, a.Screen.blocks(w)...)
	}}
	r.image, r.imageType = a.Screen.image, a.Screen.imageType
	return r
}

func (w wording) answers(a Asking) string {
	status := "The user answered, and another call has taken the answer."
	if !a.Answered {
		status = "still waiting for the user. The request stays in the viewer: call ask_user again with the same message to go on waiting."
	}
	if !a.Answered && !a.PageOpen {
		status += " No viewer page is open: give the user the viewer link, or ask them in the chat."
	}
	var earlier []string
	for _, answered := range a.Answers {
		if answered.Message == a.Message {
			status = "The user answered: " + w.answer(answered.Answer)
		} else {
			earlier = append(earlier, fmt.Sprintf("To your earlier request %q the user answered: %s", answered.Message, w.answer(answered.Answer)))
		}
	}
	return strings.Join(append([]string{status}, earlier...), "\n")
}

func (w wording) answer(a ask.Answer) string {
	if a.Choice == "" && a.Text == "" {
		return "Done"
	}
	return strings.Trim(a.Choice+"\n"+w.private(a.Text), "\n")
}
