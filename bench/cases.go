package main

import (
	"time"

	"computer-mcp/e2e/harness"
)

type benchCase struct {
	name, baseline string
	target         float64 // the most that our median may be, as a share of the baseline's
	rounds         int     // for a slow case, the most samples to take
	prepare        func(rig) (call, baseline sampler)
}

var cases = []benchCase{
	{name: "screenshot", baseline: "scrot", target: 0.4, prepare: changedScreenshot},
	{name: "shell", baseline: "docker exec bash -lc true", target: 0.2, prepare: shellTrue},
	{name: "idle logins", baseline: "one core", target: 0.03, rounds: 3, prepare: idleLogins},
	{name: "idle tiles", baseline: "one core", target: 0.03, rounds: 3, prepare: idleTiles},
	{name: "1GiB in", baseline: "docker cp", target: 1.25, rounds: 3, prepare: copying(bigFile, true)},
	{name: "1GiB out", baseline: "docker cp", target: 1.25, rounds: 3, prepare: copying(bigFile, false)},
	{name: "10k files in", baseline: "docker cp", target: 1.25, rounds: 3, prepare: copying(smallFiles, true)},
	{name: "10k files out", baseline: "docker cp", target: 1.25, rounds: 3, prepare: copying(smallFiles, false)},
}

func changedScreenshot(r rig) (call, baseline sampler) {
	r.install("scrot")
	r.session.Open("dense.html")
	replaceText := func() {
		r.session.MustCall("computer_act", harness.Args{"observe": false, "actions": []harness.Args{
			{"kind": "key", "key": "a"}, {"kind": "wait", "ms": 250},
		}})
	}
	call = func() time.Duration {
		replaceText()
		var reply harness.Reply
		took := timed(func() { reply = r.session.MustCall("computer_observe", nil) })
		reply.Picture() // an unchanged screen would have sent none
		return took
	}
	baseline = func() time.Duration {
		replaceText()
		return r.timedInside("scrot --overwrite /tmp/scrot.png")
	}
	return call, baseline
}

func shellTrue(r rig) (call, baseline sampler) {
	call = func() time.Duration { return timed(func() { r.session.Shell("true") }) }
	baseline = func() time.Duration {
		return timed(func() { harness.Docker(r.t, "exec", r.computer.Name, "bash", "-lc", "true") })
	}
	return call, baseline
}
