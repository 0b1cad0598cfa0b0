package settle

import (
	"image"
	"testing"
	"testing/synctest"
	"time"

	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/surface/surfacetest"
)

func TestFollowWaitsForWhatTheNextInputCouldOvertake(t *testing.T) {
	loadFor := func(duration time.Duration) func(scene) {
		return func(s scene) {
			s.front.Set(func(state *surfacetest.State) { state.LoadingUntil = time.Now().Add(duration) })
		}
	}
	drawFor := func(duration time.Duration) func(scene) {
		return func(s scene) {
			s.activityFor(surface.Unconfirmed, time.Hour)
			s.animate(image.Rect(0, 0, 200, 200), duration)
		}
	}
	for name, c := range map[string]struct {
		effect      func(scene)
		least, most time.Duration
		gaveUp      bool
	}{
		"nothing":                    {effect: func(scene) {}},
		"a change of colour":         {effect: func(s scene) { s.activityFor(surface.Changing, time.Second) }},
		"a spinner":                  {effect: func(s scene) { s.activityFor(surface.Spinning, time.Hour) }},
		"a closing dialog":           {effect: func(s scene) { s.activityFor(surface.Shifting, 400*ms) }, least: 400 * ms, most: 500 * ms},
		"a request":                  {effect: loadFor(800 * ms), least: 850 * ms, most: 900 * ms},
		"a request with no answer":   {effect: loadFor(time.Hour), least: Limit, most: Limit, gaveUp: true},
		"an application that draws":  {effect: drawFor(200 * ms), least: 200 * ms, most: 260 * ms},
		"one that never stops":       {effect: drawFor(time.Hour), least: calmLimit, most: calmLimit + 20*ms},
		"motion that does not cease": {effect: func(s scene) { s.activityFor(surface.Shifting, time.Hour) }, least: Limit, most: Limit},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, began := newScene(t), time.Now()
			settler := Begin(s.screen, s.front)
			settler.Expect(TypingGrace)
			c.effect(s)
			landed := settler.Follow(t.Context(), false)
			if took := time.Since(began); took < c.least || took > c.most || landed == c.gaveUp {
				t.Errorf("%s: took %v, landed %v", name, took, landed)
			}
		})
	}
}
