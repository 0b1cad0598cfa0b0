package reply

import (
	"fmt"
	"slices"
	"strings"

	"computer-mcp/internal/guest/act"
)

// Acted is the reply to computer_act.
func Acted(o act.Outcome) Reply {
	r := Shown(o)
	r.words = func(w wording) []string {
		return append([]string{fmt.Sprintf("Ran %d actions.", len(o.Effects))}, w.outcome(o)...)
	}
	return r
}

// Shown is the reply to a call that opens something, or waits for the screen to rest.
func Shown(o act.Outcome) Reply {
	r := Reply{words: func(w wording) []string { return w.outcome(o) }, effects: o.Effects, secrets: slices.Clone(o.Secrets)}
	for _, effect := range o.Effects {
		for _, entry := range effect.Entered {
			if entry.Exposure == act.Private {
				r.secrets = append(r.secrets, entry.Text)
			}
		}
	}
	if o.Changes != nil {
		r.secrets = append(r.secrets, o.Changes.Now.Secrets...)
	}
	if o.Observation != nil {
		r.image, r.imageType = o.Observation.Shot.Image, o.Observation.Shot.Type
	}
	return r
}

func (w wording) outcome(o act.Outcome) (blocks []string) {
	var notes []string
	for _, effect := range o.Effects {
		if effect.Windowless != "" {
			notes = append(notes, fmt.Sprintf("No new window came from %s; a command-line program belongs in shell.", effect.Windowless))
		}
	}
	if o.Restless {
		notes = append(notes, "The screen is still changing after 3 s; wait and observe again if this is not the result yet. If it never rests, pass settle_ms.")
	}
	if o.Changes != nil {
		blocks = append(blocks, w.changes(*o.Changes))
	}
	if o.Observation != nil {
		return append(blocks, w.observation(*o.Observation, notes))
	}
	notes = append(notes, w.remarks(o.Situation)...)
	if len(notes) > 0 {
		blocks = append(blocks, strings.Join(notes, " "))
	}
	return blocks
}
