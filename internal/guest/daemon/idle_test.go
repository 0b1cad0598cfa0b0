package daemon

import (
	"path/filepath"
	"testing"
	"time"

	"computer-mcp/internal/api"
)

// lasts returns how long the computer runs unused, up to a day.
func lasts(i *idleStop) (d time.Duration) {
	for d < 24*time.Hour && !i.advance(time.Second, false) {
		d += time.Second
	}
	return d
}

func TestTheLatestStopAfterWinsAndSurvivesARestart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "stop.json")
	for _, c := range []struct {
		sent          []time.Duration
		now, nextBoot time.Duration
	}{
		{nil, 8 * time.Hour, 8 * time.Hour},
		{[]time.Duration{time.Hour, time.Minute, 0}, time.Minute, time.Minute},
		{[]time.Duration{api.StopNever}, 24 * time.Hour, 24 * time.Hour},
		{[]time.Duration{2 * time.Second}, 2 * time.Second, bootGrace},
	} {
		i := loadIdleStop(path)
		for _, limit := range c.sent {
			i.admit(limit)
		}
		if now, next := lasts(i), lasts(loadIdleStop(path)); now != c.now || next != c.nextBoot {
			t.Errorf("%v: ran for %v, and for %v after a restart", c.sent, now, next)
		}
	}
}

func TestUseRestartsTheWaitUntilItIsTooLate(t *testing.T) {
	i := loadIdleStop(filepath.Join(t.TempDir(), "stop.json"))
	i.admit(time.Minute)
	if i.advance(50*time.Second, false) || i.advance(time.Hour, true) || lasts(i) != time.Minute || i.admit(time.Hour) {
		t.Errorf("%+v", i)
	}
}
