package widgets

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"
)

// widget is one case: what an agent does, and the library's state that it means to bring about.
type widget struct {
	kind  string
	name  string // the library's page, a hyphen, and the widget's name there
	steps [][]args
	want  any

	shows string // what a formatter makes of the typed text, which a reply may quote
	event string // text of a true event that the steps cause, which a reply may tell
}

// declines is the kind of the widgets that rightly do not take the value. They are counted apart.
const declines = "declines"

var kinds = []string{"text", "masked", "date", "select", "autocomplete", "checkbox", "slider", "tree", "grid", "sortable", "code"}

type outcome string

const (
	right         outcome = "right"
	told          outcome = "refused or told"
	silentlyWrong outcome = "silently wrong"
	falseAlarm    outcome = "false alarm"
)

var outcomes = []outcome{right, told, silentlyWrong, falseAlarm}

func (w widget) judge(reached bool, h heard) outcome {
	untrue := func(line string) bool {
		return (w.shows == "" || !quotes(line, w.shows)) && (w.event == "" || !strings.Contains(line, w.event))
	}
	switch {
	case reached && (h.refusal != "" || slices.ContainsFunc(h.notes, untrue)):
		return falseAlarm
	case reached:
		return right
	case h.refusal != "" || len(h.notes) > 0:
		return told
	default:
		return silentlyWrong
	}
}

type result struct {
	widget
	outcome       outcome
	state, wanted string
	replies       []string
}

func (r result) good() bool { return r.outcome == right || r.kind == declines && r.outcome == told }

func (r result) String() string {
	return fmt.Sprintf("%s/%s: %s\n    state  %s\n    wanted %s\n    reply  %s",
		r.kind, r.name, r.outcome, r.state, r.wanted, strings.ReplaceAll(strings.Join(r.replies, "\n"), "\n", "\n           "))
}

func (w widget) try(t *testing.T) result {
	var wanted strings.Builder
	encoder := json.NewEncoder(&wanted)
	encoder.SetEscapeHTML(false) // as JSON.stringify writes it
	if err := encoder.Encode(w.want); err != nil {
		t.Fatal(err)
	}
	r := result{widget: w, wanted: strings.TrimSpace(wanted.String())}

	a := agent{server.Attach(t, sessionID), t}
	library, name, _ := strings.Cut(w.name, "-")
	a.show(library, name)
	if a.state() == r.wanted {
		t.Fatalf("the state is %s before anything is done", r.wanted)
	}
	h := a.run(w.steps)
	if h.refusal == "" && w.kind != declines {
		within(reaction, func() bool { return a.state() == r.wanted })
	}
	time.Sleep(100 * time.Millisecond) // a state that is only passed through does not count
	r.state = a.state()
	reached := r.state == r.wanted
	r.outcome, r.replies = w.judge(reached, h), h.replies

	if reached && w.kind == declines {
		t.Fatalf("the widget holds %s, which no person could give it", r.state)
	}
	if reached && w.shows != "" {
		if shown := a.evaluate("stage.shown()"); shown != w.shows {
			t.Fatalf("the field shows %q, and the case declares %q", shown, w.shows)
		}
	}
	return r
}

// TestWidgets holds the whole suite to its bounds. When -run picks only some cases, each must come out as it should.
func TestWidgets(t *testing.T) {
	var results []result
	picked := 0
	for _, w := range widgets {
		t.Run(w.kind+"/"+w.name, func(t *testing.T) {
			picked++
			r := w.try(t)
			results = append(results, r)
			t.Log(r)
		})
	}
	counts := count(results)
	_, _ = fmt.Print(counts)
	failures := 0
	for _, r := range results {
		if !r.good() {
			failures++
			_, _ = fmt.Println(r)
		}
	}
	if picked == len(widgets) {
		counts.check(t)
	} else if failures > 0 {
		t.Errorf("%d of %d cases did not come out as they should", failures, picked)
	}
}

// tally counts outcomes by kind, and under "all" for every kind but declines.
type tally map[string]map[outcome]int

func count(results []result) tally {
	counts := tally{"all": {}, declines: {}}
	for _, kind := range kinds {
		counts[kind] = map[outcome]int{}
	}
	for _, r := range results {
		counts[r.kind][r.outcome]++
		if r.kind != declines {
			counts["all"][r.outcome]++
		}
	}
	return counts
}

func (c tally) total(kind string) (n int) {
	for _, o := range outcomes {
		n += c[kind][o]
	}
	return n
}

func (c tally) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "kind\twidgets\t%s\t%s\t%s\t%s\n", right, told, silentlyWrong, falseAlarm)
	for _, kind := range slices.Concat(kinds, []string{"all", declines}) {
		if n := c[kind]; c.total(kind) > 0 {
			_, _ = fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\n", kind, c.total(kind), n[right], n[told], n[silentlyWrong], n[falseAlarm])
		}
	}
	_ = table.Flush()
	return text.String()
}

func (c tally) check(t *testing.T) {
	t.Helper()
	all, total := c["all"], c.total("all")
	if total < 60 {
		t.Errorf("%d widgets were measured, want at least 60", total)
	}
	if n := all[silentlyWrong] + c[declines][silentlyWrong]; n > 0 {
		t.Errorf("%d are silently wrong, want none", n)
	}
	if all[right]*100 < total*95 {
		t.Errorf("%d of %d are right, want at least 95%%", all[right], total)
	}
	if all[falseAlarm]*100 > total {
		t.Errorf("%d of %d are false alarms, want at most 1%%", all[falseAlarm], total)
	}
}

func TestJudging(t *testing.T) {
	w := widget{shows: "(555) 123", event: "Saved"}
	for _, c := range []struct {
		reached bool
		heard   heard
		want    outcome
	}{
		{true, heard{}, right},
		{true, heard{notes: []string{`actions[0]: it holds "(555) 123"`, `actions[1]: an alert says "Saved"`}}, right},
		{true, heard{notes: []string{`actions[0]: it holds "(555) 123-4"`}}, falseAlarm},
		{true, heard{refusal: `error: "(555) 123"`}, falseAlarm},
		{false, heard{refusal: "no ref"}, told},
		{false, heard{notes: []string{`actions[0]: it holds ""`}}, told},
		{false, heard{}, silentlyWrong},
	} {
		if got := w.judge(c.reached, c.heard); got != c.want {
			t.Errorf("reached %t, heard %+v: got %s, want %s", c.reached, c.heard, got, c.want)
		}
	}
}
