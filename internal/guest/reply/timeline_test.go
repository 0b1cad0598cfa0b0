package reply

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/act"
	"computer-mcp/internal/guest/look"
	"computer-mcp/internal/guest/surface"
)

const (
	viewerKey = "Kq7ZpX2mAAAABBBBCCCCDDDDEEEEFFFF"
	card      = "4929 1234 5678 9012"
)

func whole(r Record) string { return r.Summary + "\n" + r.Arguments + "\n" + r.Result }

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func TestOnlyTextThatTheScreenShowsIsRecorded(t *testing.T) {
	request := api.Act{Actions: []api.Action{
		{Kind: "type", Text: "ann\thunter2\n"}, {Kind: "set_clipboard", Text: "pasted"}, {Kind: "key", Key: "Shift+Z"}, {Kind: "key", Key: "ctrl+s"},
		{Kind: "select", Text: "Norway"}, {Kind: "select", Text: "April"}, {Kind: "type", Text: "never ran"},
	}}
	effects := make([]act.Effect, 6)
	effects[0].Entered = []act.Entry{{Text: "ann\t", Exposure: act.Shown}, {Text: "hunter2\n"}}
	effects[5].Entered = []act.Entry{{Text: "April", Exposure: act.Private}}
	redactor := NewRedactor(viewerKey, new(Vault))

	lacks(t, redactor.Summary("computer_act", request), "ann", "hunter2")
	record := redactor.Record("computer_act", request, Acted(act.Outcome{Effects: effects}), errors.New("stopped"))
	equal(t, record.Summary, "type ann [7 characters], set_clipboard [6 characters], key [1 characters], key ctrl+s, "+
		"select Norway, select [5 characters], type [9 characters]")
	lacks(t, whole(record), "hunter2", "pasted", "Z", "April", "never")
	equal(t, request.Actions[0].Text, "ann\thunter2\n")

	equal(t, redactor.Record("computer_read", api.Read{What: "clipboard"}, Read(look.Clipboard("copied"), api.Read{}), nil).Result, "[6 characters]")
}

func TestAPrivateFieldsValueIsToldButNotRecorded(t *testing.T) {
	secrets := []string{card, "737", ""}
	all := known(
		surface.Element{Role: surface.Textbox, Name: "Card", Value: card, Private: true},
		surface.Element{Role: surface.Textbox, Name: "Code", Value: "737", Private: true},
		surface.Element{Role: surface.Button, Name: strings.Repeat("x", 105) + " 4929-1234-5678-9012"}, // which is cut short
		surface.Element{Role: surface.Button, Row: "code 737 of 17370"},
	)
	all[3].At.X = 737
	view := look.View{Elements: all, Secrets: secrets}
	view.Texts = []string{"Paying with 4929123456789012"}
	changes := look.Changes{Now: view, Changed: map[string]bool{"e1": true, "e2": true}, NewTexts: []int{0}}
	text := look.Text{Text: surface.Text{Body: "Card " + card + " Code 737", Secrets: secrets}}

	paid := act.Outcome{Secrets: secrets, Changes: &look.Changes{Now: look.View{Texts: []string{text.Text.Body}}, NewTexts: []int{0}}}
	for _, r := range []Reply{Read(look.Elements{View: view}, api.Read{}), Acted(act.Outcome{Changes: &changes}), Acted(paid), Read(text, api.Read{})} {
		if got := told(r, nil); !strings.Contains(got, card) || !strings.Contains(got, "737") {
			t.Errorf("the agent is told only:\n%s", got)
		}
		lacks(t, NewRedactor(viewerKey, new(Vault)).Record("tool", nil, r, nil).Result, "4929", "5678", `"737`, " 737")
	}
	equal(t, strings.Split(NewRedactor(viewerKey, new(Vault)).Record("tool", nil, Read(look.Elements{View: view}, api.Read{}), nil).Result, "\n")[4],
		`e4 button "" (737,2) in "code [3 characters] of 17370"`)
}

func TestACardNumberStaysHiddenWhereverItShowsUpLater(t *testing.T) {
	redactor := NewRedactor(viewerKey, new(Vault))
	typed := []act.Effect{{Entered: []act.Entry{{Text: card + "\t", Exposure: act.Private}, {Text: "737\t", Exposure: act.Private}, {Text: "Martin", Exposure: act.Private}}}}
	redactor.Record("computer_act", api.Act{}, Acted(act.Outcome{Effects: typed}), errors.New("a later action failed"))

	receipt := shop
	receipt.Front.Address += "?card=4929%201234%205678+9012"
	for _, record := range []Record{
		redactor.Record("computer_read", api.Read{Find: card}, Read(look.Elements{Situation: receipt}, api.Read{Find: card}), nil),
		redactor.Record("shell", api.Shell{Command: "echo " + card}, Plain(api.TextReply("4929123456789012")), nil),
		redactor.Record("computer_act", api.Act{Actions: []api.Action{{Kind: "wait_for", Text: card}}}, Reply{}, &act.TimedOut{Text: card}),
	} {
		lacks(t, whole(record), "4929", "9012")
	}
	equal(t, redactor.Record("shell", api.Shell{}, Plain(api.TextReply("737 files of martin")), nil).Result, "737 files of martin")
}

func TestOnlySoManySecretsAreKept(t *testing.T) {
	var s secrets
	for i := range 100 {
		s = s.with([]string{fmt.Sprint(1_000_000 + i)}, distinctive)
	}
	equal(t, s.hide("1000000 1000099"), "1000000 [7 characters]")
}

func TestTheViewerKeyIsNeverRecordedNorAnyImageAfterIt(t *testing.T) {
	picture := Plain(api.Reply{Image: []byte{1}})
	padding := strings.Repeat("x", 140)
	for name, leak := range map[string]func(*Redactor) string{
		"printed": func(r *Redactor) string {
			return whole(r.Record("shell", api.Shell{}, Plain(api.TextReply(viewerKey)), nil))
		},
		"in an error": func(r *Redactor) string {
			return whole(r.Record("shell", api.Shell{}, Reply{}, errors.New(viewerKey[:8])))
		},
		"where a summary ends": func(r *Redactor) string { return r.Summary("shell", api.Shell{Command: padding + viewerKey}) },
		"typed and masked": func(r *Redactor) string {
			return r.Summary("computer_act", api.Act{Actions: []api.Action{{Kind: "type", Text: viewerKey}}})
		},
	} {
		r := NewRedactor(viewerKey, new(Vault))
		before := r.Record("computer_observe", nil, picture, nil).Image
		lacks(t, leak(r), viewerKey[:8], viewerKey[8:16])
		if after := r.Record("computer_observe", nil, picture, nil).Image; before == nil || after != nil {
			t.Errorf("%s: the image was %v, and then %v", name, before, after)
		}
	}
}

func TestWhatAFieldHoldsIsRecordedOnlyIfTheScreenShowsIt(t *testing.T) {
	result := Acted(act.Outcome{Effects: []act.Effect{
		{Notes: []act.Note{{Kind: act.Holds, Value: "ANN", Exposure: act.Shown}}}, {}, {Notes: []act.Note{{Kind: act.Holds, Value: "49 29", Exposure: act.Private}}},
	}})
	const lines = "\nactions[0]: The field holds \"ANN\".\nactions[2]: The field holds %q."
	equal(t, told(result, nil), "Ran 3 actions."+fmt.Sprintf(lines, "49 29"))
	equal(t, NewRedactor(viewerKey, new(Vault)).Record("computer_act", api.Act{}, result, errors.New("stopped")).Result, "stopped"+fmt.Sprintf(lines, "[5 characters]"))
}

func TestAJobsInputIsNotRecorded(t *testing.T) {
	redactor, request := NewRedactor(viewerKey, new(Vault)), api.ShellJob{Job: "j1", Input: "hunter2\n"}
	equal(t, redactor.Summary("shell_job", request), "type [8 characters] to job j1")
	lacks(t, whole(redactor.Record("shell_job", request, Reply{}, nil)), "hunter2")
}
