package reply

import (
	"errors"
	"math"
	"slices"
	"strings"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/act"
	"computer-mcp/internal/guest/look"
	"computer-mcp/internal/guest/surface"
)

// data is a reply for a script. Nothing in it is shortened or paged.
type data struct {
	Title    string        `json:"title,omitempty"`
	Address  string        `json:"address,omitempty"`
	Elements []elementData `json:"elements,omitzero"`
	Texts    []string      `json:"texts,omitzero"`
	LeftOut  int           `json:"leftOut,omitempty"`
	Text     *string       `json:"text,omitempty"`
	Notes    []string      `json:"notes,omitempty"`
}

type elementData struct {
	Ref     string   `json:"ref"`
	Role    string   `json:"role"`
	Name    string   `json:"name"`
	Value   string   `json:"value"`
	States  []string `json:"states"`
	X       int      `json:"x"`
	Y       int      `json:"y"`
	Type    string   `json:"type,omitempty"`
	Options []string `json:"options,omitempty"`
	Address string   `json:"address,omitempty"`
	Row     string   `json:"row,omitempty"`
}

// AsData is ForAgent for a script that asked for data. The reply's only block is a JSON object.
func AsData(r Reply, err error) (api.Reply, error) {
	if err != nil {
		return ForAgent(r, err)
	}
	var w wording
	var d data
	if r.data == nil {
		d.Text = new(strings.Join(r.blocks(w), "\n"))
	} else if d = r.data(w); r.reopened {
		d.Notes = append(d.Notes, reopenedNote)
	}
	text := asJSON(d)
	if r.vault != nil {
		text = string(r.vault.HideInJSON([]byte(text)))
	}
	return api.Reply{Text: []string{text}, Image: r.image, ImageType: r.imageType}, nil
}

// PageFailure returns an error if a page did not load, or its server failed. An agent reads of that in the reply, but
// a script looks only at the exit code.
func PageFailure(o act.Outcome) error {
	const firstServerError = 500
	for _, effect := range o.Effects {
		for _, e := range effect.Events {
			if e.Kind == surface.LoadFailed || e.Kind == surface.StatusFailed && e.Count >= firstServerError {
				return errors.New("the call ran, but " + wording{}.screenEvent(e))
			}
		}
	}
	return nil
}

func (w wording) whole(text string) string { return w.clip(text, math.MaxInt) }

func (w wording) wholeOfEach(texts []string) []string {
	all := make([]string, len(texts))
	for i, text := range texts {
		all[i] = w.whole(text)
	}
	return all
}

func (w wording) situationData(s look.Situation, gaps surface.Gaps) data {
	d := data{Title: w.whole(s.Front.Title), Notes: slices.Concat(w.remarks(s), gapNotes(gaps))}
	if s.Front.Address != "" {
		d.Title, d.Address = w.whole(s.Front.Name), w.whole(s.Front.Address)
	}
	return d
}

func (w wording) viewData(s look.Situation, view look.View, omitted int) data {
	d := w.situationData(s, view.Gaps)
	d.Texts, d.LeftOut = w.wholeOfEach(view.Texts), view.Beyond+view.Covered+view.Crowded+omitted
	d.Elements = make([]elementData, len(view.Elements))
	for i, k := range view.Elements {
		e := elementData{
			Ref: k.Ref, Role: string(k.Role), Name: w.whole(k.Name), Value: w.whole(k.Value), States: strings.Fields(k.States.String()),
			X: k.At.X, Y: k.At.Y, Type: string(k.Input), Options: w.wholeOfEach(k.Options), Address: w.whole(k.Address),
			Row: w.whole(k.Row),
		}
		if !k.InView {
			e.States = append(e.States, "offscreen")
		}
		d.Elements[i] = e
	}
	return d
}

func (w wording) textData(r look.Text, find string) data {
	query := surface.Query{Find: find}
	lines := slices.DeleteFunc(strings.Split(r.Text.Body, "\n"), func(line string) bool { return !query.Matches(line) })
	d := w.situationData(r.Situation, r.Text.Gaps)
	d.Text = new(w.whole(strings.Join(lines, "\n")))
	return d
}

// changesData gives all that is in view after a call, since a script keeps no earlier listing to apply changes to.
func (w wording) changesData(o act.Outcome) data {
	d := w.viewData(o.Changes.Situation, o.Changes.Now, 0)
	if o.Changes.Unread != nil {
		d.Notes = append(d.Notes, w.noElements(o.Changes.Unread))
	}
	o.Changes, o.Observation = nil, nil
	d.Notes = slices.Concat(w.effectLines(o.Effects), w.outcome(o, nil), d.Notes)
	return d
}
