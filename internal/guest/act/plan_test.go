package act

import (
	"strings"
	"testing"

	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/surface/surfacetest"
)

func TestABadActionStopsTheWholeBatchBeforeItRuns(t *testing.T) {
	for action, want := range map[string]string{
		`{"kind":"poke"}`:                                               "unknown kind",
		`{"kind":"click","x":1}`:                                        "both x and y, or ref",
		`{"kind":"click","x":400,"y":0}`:                                "400x320",
		`{"kind":"click","x":1,"y":1,"count":4}`:                        "count is 4",
		`{"kind":"click","x":1,"y":1,"button":"back"}`:                  "left, right or middle",
		`{"kind":"click","ref":"e99"}`:                                  "unknown ref",
		`{"kind":"down","key":"a"}`:                                     "takes no key",
		`{"kind":"up","y":3}`:                                           "both x and y",
		`{"kind":"move","x":1,"y":1,"modifiers":["fn"]}`:                "unknown key",
		`{"kind":"drag","x":1,"y":1}`:                                   "to_x and to_y, or to_ref",
		`{"kind":"scroll"}`:                                             "direction",
		`{"kind":"scroll","direction":"up","amount":21}`:                "1 to 20",
		`{"kind":"key"}`:                                                "needs key",
		`{"kind":"key","key":"Entr"}`:                                   "unknown key",
		`{"kind":"key","key":"a","ms":5001}`:                            "0 to 5000",
		`{"kind":"type"}`:                                               "needs text",
		`{"kind":"type","text":"\u0007"}`:                               "control character",
		`{"kind":"type","ref":"e1","text":"x"}`:                         "no text field",
		`{"kind":"type","ref":"e2","text":"tomorrow"}`:                  "like 2006-01-02",
		`{"kind":"type","ref":"e3","text":"NaN"}`:                       "from 0 to 10",
		`{"kind":"type","ref":"e4","text":"1"}`:                         "drag it",
		`{"kind":"select","ref":"e1"}`:                                  "needs ref",
		`{"kind":"wait","text":"Saved"}`:                                "the kind wait_for",
		`{"kind":"wait","ms":-1}`:                                       "0 to 5000",
		`{"kind":"wait_for","text":" "}`:                                "needs text",
		`{"kind":"focus"}`:                                              "needs application",
		`{"kind":"focus","application":"browser","uri":"javascript:x"}`: "refused",
	} {
		run(t, want, func(r *rig) {
			day, slider := surfacetest.Element(surface.Textbox, "Day", 1, 1), surfacetest.Element(surface.Slider, "Level", 1, 1)
			day.Input, slider.Range = surface.DateInput, surface.Range{Most: 10, Step: 1}
			r.list(surfacetest.Element(surface.Button, "Go", 1, 1), day, slider, surfacetest.Element(surface.Slider, "Dial", 1, 1))
			_, err := r.try(`{"kind":"key","key":"a"},` + action)
			if invalid := as[*Invalid](r, err); invalid.Index != 1 || !strings.Contains(invalid.Cause.Error(), want) {
				r.Errorf("%s gave %v", action, err)
			}
			r.wantInput("")
		})
	}
}

func TestTheLimitsOfABatch(t *testing.T) {
	repeat := func(action string, n int) string { return strings.TrimSuffix(strings.Repeat(action+",", n), ",") }
	const double, pause = `{"kind":"click","x":1,"y":1,"double":true}`, `{"kind":"wait"}`
	typing := `{"kind":"type","text":"` + strings.Repeat("é", 5000) + `"}`
	run(t, "just within and just past", func(r *rig) {
		for _, within := range []string{repeat(pause, 24), repeat(double, 12), repeat(typing, 2)} {
			r.do(within)
			r.display.Input()
			_, err := r.try(within + `,{"kind":"type","text":"x"}`)
			if as[*Invalid](r, err).Index != -1 {
				r.Errorf("got %v", err)
			}
			r.wantInput("")
		}
		_, err := r.try("")
		if !strings.Contains(as[*Invalid](r, err).Cause.Error(), "empty") {
			r.Errorf("no actions gave %v", err)
		}
	})
}
