package reply

import (
	"fmt"
	"slices"
	"strings"

	"computer-mcp/internal/guest/act"
	"computer-mcp/internal/guest/look"
	"computer-mcp/internal/guest/surface"
)

// Acted is the reply to computer_act.
func Acted(o act.Outcome) Reply {
	r := Shown(o)
	r.words = func(w wording) []string {
		ran := append([]string{fmt.Sprintf("Ran %d actions.", len(o.Effects))}, w.effectLines(o.Effects)...)
		return append([]string{strings.Join(ran, "\n")}, w.outcome(o, nil)...)
	}
	r.afterFailure = func(w wording) []string {
		lines := w.effectLines(o.Effects)
		if o.Changes == nil {
			return append(lines, w.standing(o)...)
		}
		// The changes' heading tells of a prompt, and of the downloads under way.
		events := slices.DeleteFunc(slices.Clone(o.Situation.Events), func(e surface.Event) bool { return e.Kind == surface.Downloading })
		return slices.Concat(lines, w.remarks(look.Situation{Events: slices.Concat(o.Earlier, events)}), []string{w.changes(*o.Changes)})
	}
	return r
}

// Shown is the reply to a call that opens something, or waits for the screen to rest.
func Shown(o act.Outcome) Reply {
	r := Reply{effects: o.Effects, secrets: slices.Clone(o.Secrets), afterFailure: func(w wording) []string { return w.standing(o) }}
	r.words = func(w wording) []string {
		var notes []string
		for _, effect := range o.Effects {
			notes = append(notes, w.effect(effect)...)
		}
		if o.Changes == nil && o.Observation == nil {
			notes = append([]string{"In front: " + w.quote(o.Situation.Front.Title, maxTitle) + "."}, notes...)
		}
		return w.outcome(o, notes)
	}
	for _, effect := range o.Effects {
		for _, entry := range effect.Entered {
			if entry.Exposure == act.Private {
				r.secrets = append(r.secrets, entry.Text)
			}
		}
	}
	if o.Changes != nil {
		r.secrets = append(r.secrets, o.Changes.Now.Secrets...)
		r.data = func(w wording) data { return w.changesData(o) }
	}
	if o.Observation != nil {
		r.image, r.imageType = o.Observation.Shot.Image, o.Observation.Shot.Type
	}
	return r
}

// standing is what the call's actions did not cause, but the agent needs to know.
func (w wording) standing(o act.Outcome) []string {
	o.Situation.Events = slices.Concat(o.Earlier, o.Situation.Events)
	return w.remarks(o.Situation)
}

func (w wording) outcome(o act.Outcome, notes []string) (blocks []string) {
	if o.Restless {
		notes = append(notes, "The screen is still changing after 3 s; wait and observe again if this is not the result yet. If it never rests, pass settle_ms.")
	}
	notes = append(notes, w.standing(o)...)
	if o.Changes != nil {
		blocks = append(blocks, w.changes(*o.Changes))
	}
	if o.Observation != nil {
		return append(blocks, w.observation(*o.Observation, notes))
	}
	if len(notes) > 0 {
		blocks = append(blocks, strings.Join(notes, " "))
	}
	return blocks
}
