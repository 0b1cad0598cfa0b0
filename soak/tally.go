package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"

	"computer-mcp/e2e/harness"
)

// tally counts what happened and collects what must not have.
type tally struct {
	mu       sync.Mutex
	counts   map[string]int
	slowest  time.Duration
	failures []string
}

func (t *tally) count(what string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[what]++
}

var particulars = regexp.MustCompile(`[0-9a-f]{32,}|\d+|\n`)

func (t *tally) countError(text string) {
	t.count(fmt.Sprintf("error: %.150s", particulars.ReplaceAllString(text, "#")))
}

func (t *tally) took(d time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.slowest = max(t.slowest, d)
}

func (t *tally) fail(format string, args ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.failures = append(t.failures, time.Now().Format(time.TimeOnly)+" "+fmt.Sprintf(format, args...))
}

// report returns the exit code.
func (t *tally) report(log harness.T) int {
	for _, what := range slices.Sorted(maps.Keys(t.counts)) {
		log.Logf("%6d  %s", t.counts[what], what)
	}
	log.Logf("the slowest call took %s", t.slowest.Round(time.Millisecond))
	for _, failure := range t.failures {
		log.Logf("FAIL %s", failure)
	}
	if len(t.failures) > 0 {
		return 1
	}
	log.Logf("ok")
	return 0
}
