package reply

import (
	"errors"
	"strings"
	"testing"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/act"
	"computer-mcp/internal/guest/look"
	"computer-mcp/internal/guest/surface"
)

func dataOf(r Reply, err error) string {
	reply, err := AsData(r, err)
	if err != nil {
		return err.Error()
	}
	return strings.Join(reply.Text, "\n--\n")
}

func TestDataIsNeitherShortenedNorPaged(t *testing.T) {
	const page = `{"title":"Shop","address":"https://shop.example/",`
	long := strings.Repeat("x", 2*maxTextBytes)
	found := listing(known(surface.Element{Role: surface.Textbox, Name: "Note", Value: long, States: surface.Required, Row: "Ann" + surface.CellBreak + "9"}))
	found.View.Texts, found.View.Beyond, found.Omitted = []string{"Sum"}, 2, 1
	const element = `"elements":[{"ref":"e1","role":"textbox","name":"Note","value":"…","states":["required"],"x":1,"y":2,"row":"Ann | 9"}],"texts":["Sum"]`
	brief := func(r Reply) string { return strings.ReplaceAll(dataOf(r, nil), long, "…") }

	equal(t, brief(Read(found, api.Read{})), page+element+`,"leftOut":3}`)
	equal(t, brief(Read(listing(nil), api.Read{})), page+`"elements":[],"texts":[]}`)
	equal(t, brief(Read(look.Text{Situation: shop, Text: surface.Text{Body: "a\n" + long + "\nax"}}, api.Read{Find: "x"})), page+`"text":"…\nax"}`)
	equal(t, brief(Read(look.Clipboard(""), api.Read{})), `{"text":""}`)
	equal(t, brief(Acted(act.Outcome{Effects: []act.Effect{{}}})), `{"text":"Ran 1 actions."}`)
	changed := act.Outcome{Changes: &look.Changes{Situation: shop, Now: found.View}, Earlier: []surface.Event{{Kind: surface.Alerted, Text: "Saved"}}}
	equal(t, brief(Acted(changed)), page+element+`,"leftOut":2,"notes":["The page said \"Saved\"."]}`)
	equal(t, dataOf(Acted(changed), errors.New("failed")), told(Acted(changed), errors.New("failed")))
}
