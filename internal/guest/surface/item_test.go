package surface_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/surface/surfacetest"
)

// rows returns a control for each row, which is written as "node/name/cell|cell".
func rows(lines ...string) (elements []surface.Element) {
	var names []string
	var texts [][]string
	for _, line := range lines {
		parts := strings.Split(line, "/")
		names, texts = append(names, parts[1]), append(texts, surface.Clauses(parts[2]))
		elements = append(elements, surface.Element{Node: &surfacetest.Node{Name: parts[0]}, Role: surface.Button, Name: parts[1]})
	}
	for i := range elements {
		peers := slices.Delete(slices.Clone(names), i, i+1)
		alike := slices.Contains(peers, names[i])
		elements[i].Item = surface.Item{Document: "page", Peers: peers, Alike: alike, Named: !alike && len(peers) > 0}
		elements[i].Item.Among(texts[i], slices.Delete(slices.Clone(texts), i, i+1))
	}
	return elements
}

func TestWhatARefStillMeans(t *testing.T) {
	for name, c := range map[string]struct {
		before, now string // the ref is that of the first
		used        bool
		want        string // the node that stands for it
	}{
		"reused for the next":        {"a/Drop/figs b/Drop/oats", "a/Drop/oats", true, ""},
		"moved up":                   {"b/Drop/oats a/Drop/figs", "a/Drop/oats", false, "a"},
		"drawn anew":                 {"a/Drop/figs b/Drop/oats", "c/Drop/oats d/Drop/figs", false, "d"},
		"drawn anew, twice":          {"a/Drop/figs b/Drop/oats", "c/Drop/figs d/Drop/figs", false, ""},
		"drawn anew and ticking":     {"a/Buy/tin|3.50 b/Buy/lead|1.20", "c/Buy/lead|3.50 d/Buy/tin|3.75", false, "d"},
		"its age ticks":              {"a/Open/5_min_ago|Order_1001 b/Open/9_min_ago|Order_1002", "a/Open/6_min_ago|Order_1001", false, "a"},
		"another number":             {"a/Open/Order_7|Oslo b/Open/Order_8|Rome", "a/Open/Order_17|Oslo", false, ""},
		"same rank":                  {"a/Up/1|figs b/Up/2|oats", "a/Up/1|kale b/Up/2|rice", false, ""},
		"another rank":               {"a/Up/2|figs b/Up/1|oats", "a/Up/1|figs b/Up/2|oats", true, "a"},
		"same first name":            {"a/Edit/Ann_Lee b/Edit/Bob_Ray", "a/Edit/Ann_Fox", false, ""},
		"its status toggles":         {"a/Flip/todo|figs b/Flip/done|oats", "a/Flip/done|figs b/Flip/done|oats", true, "a"},
		"two cells make the key":     {"a/Go/Ann|Mon b/Go/Ann|Tue c/Go/Bob|Mon", "a/Go/Ann|Tue", false, ""},
		"toggled in its row":         {"a/Follow/Ann b/Following/Bob", "a/Following/Ann b/Following/Bob", true, "a"},
		"a label that ticks":         {"a/Retry_in_2_seconds/", "a/Retry_in_1_second/", false, "a"},
		"a label that toggles":       {"a/Pause/", "a/Play/", false, "a"},
		"toggled by its own click":   {"a/Connect/", "a/Hang_up/", true, "a"},
		"relabelled by the page":     {"a/Archive/", "a/Erase/", false, ""},
		"the next of a series":       {"a/Drop_figs/ b/Drop_oats/", "a/Drop_kale/", true, ""},
		"the next page of numbers":   {"a/Item_1/ b/Item_2/", "a/Item_11/ b/Item_12/", false, ""},
		"a badge that moved":         {"a/Drop/Default|Ann b/Drop/Bob", "a/Drop/Ann b/Drop/Default|Bob", false, ""},
		"a badge that was inherited": {"a/Drop/Default|Ann b/Drop/Bob c/Drop/Cyd", "a/Drop/Default|Bob b/Drop/Cyd", true, ""},
		"a badge on a new row":       {"a/Drop/Latest|figs b/Drop/oats", "a/Drop/Latest|kale b/Drop/figs c/Drop/oats", false, ""},
		"a badge on another page":    {"a/Drop/Latest|figs b/Drop/oats", "a/Drop/Latest|kale b/Drop/rice", false, ""},
		"a badge that came":          {"b/Drop/Bob a/Drop/Default|Ann", "a/Drop/Ann b/Drop/Default|Bob", false, "b"},
		"a new status":               {"a/Drop/figs|Queued b/Drop/oats|Sent", "c/Drop/figs|Sent d/Drop/oats|Sent", false, "c"},
		"another id":                 {"a/Cancel_#1001/", "a/Cancel_#1002/", false, ""},
		"numbers among twins":        {"a/Item_1/ b/Item_2/ c/Item_2/", "a/Item_7/", false, ""},
		"one of two alike":           {"a/Save/ b/Save/", "b/Save/", false, ""},
	} {
		parse := func(text string) []surface.Element {
			lines := strings.Fields(text)
			for i := range lines {
				lines[i] = strings.ReplaceAll(lines[i], "_", " ")
			}
			return rows(lines...)
		}
		now, got := parse(c.now), ""
		if i := surface.Successor(surface.Known{Element: parse(c.before)[0], Used: c.used}, now); i >= 0 {
			got = now[i].Node.Key()
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTheButtonOfOneDialogIsNotThatOfTheNext(t *testing.T) {
	before, now := rows("a/OK/"), rows("b/OK/")
	before[0].Item.Place, now[0].Item.Place = "Save?", "Erase?"
	if i := surface.Successor(surface.Known{Element: before[0]}, now); i >= 0 {
		t.Error("it was taken for the same")
	}
}

func TestARefGoesWithItsItemHoweverAListIsDrawn(t *testing.T) {
	stock := strings.Fields("figs limes oats rice kale plums")
	rapid.Check(t, func(t *rapid.T) {
		var refs surface.Refs
		meaning := map[string]string{}
		for round := range 5 {
			items := rapid.Permutation(stock).Draw(t, "order")[:rapid.IntRange(2, len(stock)).Draw(t, "count")]
			generation := round * rapid.IntRange(0, 1).Draw(t, "anew")
			var lines []string
			for i, item := range items {
				lines = append(lines, fmt.Sprintf("%d.%d/Drop/%d|%s|%d.50", generation, i, i+1, item, rapid.IntRange(1, 99).Draw(t, "price")))
			}
			listed := rows(lines...)
			lost := func(n surface.Node) bool {
				return !slices.ContainsFunc(listed, func(e surface.Element) bool { return e.Node.Key() == n.Key() })
			}
			for i, k := range refs.Name(surface.Listing{Elements: listed, Lost: lost}, 1, true) {
				for ref, item := range meaning {
					if (ref == k.Ref) != (item == items[i]) {
						t.Fatalf("%s meant %s, and %s is now %s", ref, item, items[i], k.Ref)
					}
				}
				meaning[k.Ref] = items[i]
			}
		}
	})
}
