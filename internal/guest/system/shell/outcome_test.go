//go:build linux

package shell

import (
	"strings"
	"testing"
	"time"
)

func TestTheReplyNamesWhatEndedTheCommand(t *testing.T) {
	for _, c := range []struct {
		outcome     outcome
		want, wrong string
	}{
		{outcome{reached: true, code: 137, memoryKills: 1, memoryLimit: 300 << 20}, "a process was killed. Its limit is 300 MB", "profile"},
		{outcome{reached: true, memoryKills: 2, memoryLimit: 300 << 20}, "COMPUTER_MCP_MEMORY", "a process"},
		{outcome{reached: true, memoryKills: 1}, "Docker engine", "limit"},
		{outcome{reached: true, code: 137, memoryLimit: 300 << 20}, "exit code: 137", "memory"},
		{outcome{reached: true, timedOut: time.Second, survived: true}, "may still be running", "was killed"},
	} {
		if text := c.outcome.String(); !strings.Contains(text, c.want) || strings.Contains(text, c.wrong) {
			t.Errorf("want %q and no %q in %q", c.want, c.wrong, text)
		}
	}
}
