package reply

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"computer-mcp/internal/guest/act"
	"computer-mcp/internal/guest/surface"
)

const maxEffectBytes = 5000

// effectLines gives a line for each action that did more, or less, than it says.
func (w wording) effectLines(effects []act.Effect) []string {
	var all []string
	for i, effect := range effects {
		if sentences := w.effect(effect); len(sentences) > 0 {
			all = append(all, cut(fmt.Sprintf("actions[%d]: %s", i, strings.Join(sentences, " ")), maxEffectBytes/2))
		}
	}
	lines := within(all, maxEffectBytes)
	if more := len(all) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("(%d later actions also did not go as they say; call computer_read.)", more))
	}
	return lines
}

func (w wording) effect(e act.Effect) (sentences []string) {
	if e.Windowless != "" {
		sentences = append(sentences, fmt.Sprintf("No new window came from %s; a command-line program belongs in shell.", e.Windowless))
	}
	for _, note := range e.Notes {
		sentences = append(sentences, w.note(note))
	}
	for _, event := range e.Events {
		sentences = append(sentences, w.event(event))
	}
	if e.Answered {
		sentences = append(sentences, w.answered(e.Prompt))
	} else if e.Prompt.Kind != 0 {
		sentences = append(sentences, w.prompt(e.Prompt))
	}
	return sentences
}

func (w wording) note(n act.Note) string {
	subject := "The field"
	if n.Element != nil {
		subject = w.label(*n.Element)
	}
	switch n.Kind {
	case act.Holds:
		value := w.clip(n.Value, maxValue)
		if n.Exposure != act.Shown {
			value = w.private(value)
		}
		return fmt.Sprintf("%s holds %q.", subject, value)
	case act.HoldsPassword:
		return fmt.Sprintf("%s holds %d characters, not %d.", subject, n.Length, n.Wanted)
	case act.DroppedSecret:
		return subject + " took the secret, but the page has since changed or emptied it."
	case act.Stayed:
		return fmt.Sprintf("%s did not take the click, and is %s.", subject, cmp.Or(n.State.String(), "not selected"))
	case act.Fieldless:
		return "No field had the keyboard, so the keys went to the page or window itself; to fill a field, click it first or give its ref."
	case act.Unanswered:
		return "A request that it started had no answer after 3 s, and the batch went on."
	case act.Loading:
		return w.address(n.Value) + " is still loading."
	}
	return "Its effect was not checked: " + w.unchecked(n.Cause) + "."
}

// unchecked words an obstacle, which otherwise follows an element's label.
func (w wording) unchecked(cause error) string {
	switch {
	case errors.Is(cause, surface.ErrGone):
		return "the field went away"
	case errors.Is(cause, surface.ErrBlocked):
		return "a dialog or a crash stopped the page"
	case errors.Is(cause, surface.ErrMoving):
		return "the page keeps drawing the element anew"
	}
	return w.failure(cause)
}
