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
	rounds := flag.Int("n", 30, "samples of each side of a case")
	flag.Parse()
	os.Exit(harness.Main(func(t harness.T) int {
		pattern, err := regexp.Compile(*pick)
		if err != nil {
			t.Fatalf("-run: %v", err)
		}
		if hasCluster() {
			cases, reports = clusterCases, clusterReports
		}
		picked := slices.DeleteFunc(slices.Clone(cases), func(c benchCase) bool { return !pattern.MatchString(c.name) })
		tables := slices.DeleteFunc(slices.Clone(reports), func(r report) bool { return !pattern.MatchString(r.name) })
		if len(picked)+len(tables) == 0 || *rounds < 1 {
			t.Fatalf("nothing to measure: -run must match a case, and -n be at least 1")
		}
		r := rig{t: t, product: harness.Build(t)}.withFixtures()
		if len(picked) > 0 {
			compare(r, picked, *rounds)
		}
		for _, table := range tables {
			fmt.Printf("\n%s\n", table.name)
			r.isolated(table.name, table.print)
		}
		return 0
	}))
}

// rig is what a case works with. Each case has a new session.
type rig struct {
	t        harness.T
	product  *harness.Product
	computer *harness.Computer
	server   *harness.Server
	session  *harness.Session
}

// isolated runs work with a new session. A T of its own ends its sessions and removes its files.
func (r rig) isolated(name string, work func(rig)) {
	if harness.Main(func(t harness.T) int {
		work(rig{t: t, product: r.product, computer: r.computer, server: r.server, session: r.server.NewSession(t)})
		return 0
	}) != 0 {
		r.t.Fatalf("%q failed", name)
	}
}

// withFixtures gives the rig a new computer and server.
func (r rig) withFixtures(settings ...string) rig {
	return r.on(r.product.NewComputer(r.t), settings...)
}

func (r rig) on(computer *harness.Computer, settings ...string) rig {
	r.computer = computer
	r.server = r.computer.NewServer(r.t, settings...)
	r.session = r.server.NewSession(r.t)
	r.computer.ServeFixtures(r.t)
	return r
}

func compare(shared rig, picked []benchCase, rounds int) {
	const row = "%-18s %11s %11s   %-30s %11s %11s %7s %7s  %s\n"
	fmt.Printf(row, "case", "median", "p95", "baseline", "median", "p95", "ratio", "target", "result")
	for _, c := range picked {
		var ours, theirs samples
		shared.isolated(c.name, func(r rig) {
			call, baseline := c.prepare(r)
			ours, theirs = interleave(min(rounds, cmp.Or(c.rounds, rounds)), call, baseline)
		})
		ratio, verdict := ours.percentile(50)/theirs.percentile(50), "met"
		target := fmt.Sprintf("%.2fx", c.target)
		if c.target == 0 {
			target, verdict = "", ""
		} else if ratio > c.target {
			verdict = "MISSED"
		}
		show := func(s samples, p int) string { return fmt.Sprintf(cmp.Or(c.format, "%.1f ms"), s.percentile(p)) }
		fmt.Printf(row, c.name, show(ours, 50), show(ours, 95), c.baseline, show(theirs, 50), show(theirs, 95),
			fmt.Sprintf("%.3fx", ratio), target, verdict)
	}
}
