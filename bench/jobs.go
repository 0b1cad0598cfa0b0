package main

import (
	"fmt"
	"strings"
	"time"

	"computer-mcp/e2e/harness"
)

// jobAnswer times a line typed to a terminal job, up to the reply with the job's answer.
func jobAnswer(waitFor bool) func(rig) (call, baseline sampler) {
	return func(r rig) (call, baseline sampler) {
		job, n := r.session.OnTerminal(`echo ready; while read -r line; do echo "got $line."; done`, "ready"), 0
		call = func() float64 {
			n++
			answer, wanted := fmt.Sprintf("got %d.", n), ""
			if waitFor {
				wanted = answer
			}
			return timed(func() { job.Type(fmt.Sprintln(n), wanted).Contains(answer) })
		}
		return call, func() float64 { return timed(func() { harness.Docker(r.t, "exec", r.computer.Name, "true") }) }
	}
}

// floodMemory gives the daemon's peak memory as a job's output grows. It is flat if the last step adds little to the first.
func floodMemory(r rig) {
	const flat = 1.1
	fmt.Println("       job   before   peak at 100 MB   peak at 1 GB   ratio   target   result    speed")
	for _, kind := range []string{"background", "terminal"} {
		r.isolated(kind, func(r rig) {
			r = r.withFixtures()
			before := r.inside("serve", "VmRSS")
			r.session.MustCall("shell", args{kind: true, "command": `for size in 100MB 900MB; do
				read; yes 'A line of a build log, about as long as those are: compiling one file of many, with no warnings' | head -c $size
				echo; echo "printed $size"; done; read`})
			peakAfter := func(size string) float64 {
				for input := "\n"; ; input = "" {
					reply := r.session.MustCall("shell_job", args{"job": "j1", "input": input, "wait_for": "printed " + size, "wait_seconds": 30})
					if !strings.Contains(reply.Contains("running\n").Text(), "has not printed") {
						return r.inside("serve", "VmHWM")
					}
				}
			}
			began := time.Now()
			early, late, verdict := peakAfter("100MB"), peakAfter("900MB"), "met"
			if late > flat*early {
				verdict = "MISSED"
			}
			fmt.Printf("%10s %5.0f MB %13.0f MB %11.0f MB %6.2fx %7.2fx %8s %4.0f MB/s\n",
				kind, before, early, late, late/early, flat, verdict, 1000/time.Since(began).Seconds())
		})
	}
}
