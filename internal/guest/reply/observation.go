package reply

import (
	"fmt"
	"slices"
	"strings"

	"computer-mcp/internal/guest/look"
)

const maxActiveWindow = 300

type point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

type facts struct {
	FrameID      int    `json:"frameId"`
	CapturedAt   string `json:"capturedAt"`
	Width        int    `json:"width"`
	Height       int    `json:"height"`
	Cursor       point  `json:"cursor"`
	ActiveWindow string `json:"activeWindow"`
}

// Observed is the reply to computer_observe.
func Observed(o look.Observation) Reply {
	words := func(w wording) []string { return []string{w.observation(o, nil)} }
	return Reply{words: words, image: o.Shot.Image, imageType: o.Shot.Type}
}

// observation is the status line, which takes the notes, and then the facts as JSON.
func (w wording) observation(o look.Observation, notes []string) string {
	status := slices.Concat([]string{shotNote(o)}, notes)
	if o.Controlled {
		status = append(status, "The user has control.")
	}
	status = append(status, w.remarks(o.Situation)...)
	return strings.Join(status, " ") + "\n" + asJSON(facts{
		FrameID:      o.Shot.Frame,
		CapturedAt:   o.Taken.UTC().Format("2006-01-02T15:04:05.000Z"),
		Width:        o.View.X,
		Height:       o.View.Y,
		Cursor:       point(o.Cursor),
		ActiveWindow: w.clip(o.Situation.Front.Title, maxActiveWindow),
	})
}

func shotNote(o look.Observation) string {
	switch r := o.Region; {
	case !r.Empty():
		return fmt.Sprintf("Screen %d, the region %dx%d at (%d,%d), enlarged to %dx%d for reading. Actions still use the whole screen's coordinates.",
			o.Screen, r.Dx(), r.Dy(), r.Min.X, r.Min.Y, o.Shot.Size.X, o.Shot.Size.Y)
	case o.Shot.Image == nil:
		return fmt.Sprintf("Screen %d is unchanged since your last image, so none is sent; computer_observe with force: true brings one.", o.Screen)
	}
	return fmt.Sprintf("Screen %d.", o.Screen)
}
