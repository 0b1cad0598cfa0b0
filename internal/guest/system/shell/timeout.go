package shell

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"computer-mcp/internal/api"
)

// For a session whose server sent no settings.
const (
	defaultTimeout    = 120 * time.Second
	defaultTimeoutMax = 600 * time.Second
)

// Timeout is how long a command may run: what was requested, or the session's default for zero, and
// never more than the session's maximum.
func Timeout(requestedSeconds float64, cfg api.SessionConfig) (time.Duration, error) {
	longest := cmp.Or(cfg.ShellTimeoutMax, defaultTimeoutMax)
	usual := min(cmp.Or(cfg.ShellTimeout, defaultTimeout), longest)
	switch {
	case requestedSeconds < 0 || math.IsNaN(requestedSeconds):
		return 0, fmt.Errorf("timeout is %v; give a positive number of seconds up to %s, or leave it out for %s s",
			requestedSeconds, seconds(longest), seconds(usual))
	case requestedSeconds == 0:
		return usual, nil
	case requestedSeconds >= longest.Seconds():
		return longest, nil
	}
	return time.Duration(max(math.Round(requestedSeconds*1000), 1)) * time.Millisecond, nil
}

// JobTimeout is how long a job may run: without limit for zero, and otherwise what was requested.
func JobTimeout(requestedSeconds float64) (time.Duration, error) {
	if requestedSeconds == 0 {
		return 0, nil
	}
	const year = 365 * 24 * time.Hour
	return Timeout(requestedSeconds, api.SessionConfig{ShellTimeoutMax: year})
}

func seconds(d time.Duration) string {
	return fmt.Sprint(float64(d.Milliseconds()) / 1000)
}
