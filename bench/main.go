// Command bench times whole MCP calls beside a baseline, on a computer of its own.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"

	"computer-mcp/e2e/harness"
)

func main() {
	pick := flag.String("run", "", "run only the cases whose names match this regular expression")
	rounds := flag.Int("n", 40, "samples of each side of a case")
	flag.Parse()
	os.Exit(harness.Main(func(t harness.T) int {
		pattern, err := regexp.Compile(*pick)
		if err != nil {
			t.Fatalf("-run: %v", err)
		}
		picked := slices.DeleteFunc(slices.Clone(cases), func(c benchCase) bool { return !pattern.MatchString(c.name) })
		if len(picked) == 0 || *rounds < 1 {
			t.Fatalf("nothing to measure: -run must match a case, and -n be at least 1")
		}
		run(t, picked, *rounds)
		return 0
	}))
}

// rig is what a case works with. Each case has a new session.
type rig struct {
	t        harness.T
	computer *harness.Computer
	server   *harness.Server
	session  *harness.Session
}

func run(t harness.T, picked []benchCase, rounds int) {
	computer := harness.Build(t).NewComputer(t)
	server := computer.NewServer(t)
	server.NewSession(t)
	computer.ServeFixtures(t)

	const row = "%-14s %10s %10s   %-28s %10s %10s %7s %7s  %s\n"
	fmt.Printf(row, "case", "median", "p95", "baseline", "median", "p95", "ratio", "target", "result")
	for _, c := range picked {
		var ours, theirs samples
		// A T of its own ends the case's sessions and removes its files.
		if harness.Main(func(t harness.T) int {
			call, baseline := c.prepare(rig{t: t, computer: computer, server: server, session: server.NewSession(t)})
			ours, theirs = interleave(min(rounds, cmp.Or(c.rounds, rounds)), call, baseline)
			return 0
		}) != 0 {
			t.Fatalf("the case %q failed", c.name)
		}

		ratio, verdict := float64(ours.percentile(50))/float64(theirs.percentile(50)), "met"
		if ratio > c.target {
			verdict = "MISSED"
		}
		fmt.Printf(row, c.name, millis(ours.percentile(50)), millis(ours.percentile(95)),
			c.baseline, millis(theirs.percentile(50)), millis(theirs.percentile(95)),
			fmt.Sprintf("%.2fx", ratio), fmt.Sprintf("%.2fx", c.target), verdict)
	}
	fmt.Println("\npeak memory:", peakMemory(t, computer, server))
}
