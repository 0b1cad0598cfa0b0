package main

import (
	"slices"
	"strconv"
	"time"
)

const warmUpRounds = 3

// sampler does the work once and returns the milliseconds of the part that counts, or another amount.
type sampler func() float64

type samples []float64

// interleave takes turns, so that the machine's noise falls on both sides alike.
func interleave(rounds int, call, baseline sampler) (ours, theirs samples) {
	warmUp := min(warmUpRounds, (rounds+2)/3)
	for range warmUp + rounds {
		ours, theirs = append(ours, call()), append(theirs, baseline())
	}
	return ours[warmUp:], theirs[warmUp:]
}

// percentile is by nearest rank.
func (s samples) percentile(p int) float64 {
	return slices.Sorted(slices.Values(s))[(len(s)*p+99)/100-1]
}

func millis(d time.Duration) float64 { return d.Seconds() * 1000 }

func timed(work func()) float64 {
	began := time.Now()
	work()
	return millis(time.Since(began))
}

// timedInside times a command by the container's clock, which leaves out the cost of getting there.
func (r rig) timedInside(command string) float64 {
	out := r.session.Shell("began=${EPOCHREALTIME/./}; " + command + " >&2 && echo $((${EPOCHREALTIME/./} - began))")
	microseconds, err := strconv.Atoi(out)
	if err != nil {
		r.t.Fatalf("timing %s: %v", command, err)
	}
	return float64(microseconds) / 1000
}

// install adds a baseline's Debian package to the benchmark's container.
func (r rig) install(name string) {
	r.session.Shell("dpkg -s " + name + " || { sudo apt-get update -qq && sudo apt-get install -qq --no-install-recommends " + name + "; }")
}
