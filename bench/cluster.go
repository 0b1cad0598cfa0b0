package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"computer-mcp/e2e/harness"
)

// clusterCases and clusterReports need the cluster of make bench-kubernetes.
var (
	clusterCases = []benchCase{
		{name: "cluster picture", baseline: "the same on Docker", target: 1.5, prepare: besideDocker(changedScreenshot)},
		{name: "cluster shell", baseline: "the same on Docker", target: 1.5, prepare: besideDocker(emptyCommand)},
		{name: "cluster resume", baseline: "a bare pod, to ready", target: 2, rounds: 9, prepare: resumeBesidePod},
	}
	clusterReports = []report{{"cluster fleet", fleet}}
)

func hasCluster() bool { return os.Getenv(harness.ClusterVariable) != "" }

func changedScreenshot(r rig) sampler {
	r.session.Open("dense.html")
	return r.observing(replaced)
}

func emptyCommand(r rig) sampler {
	return func() float64 { return timed(func() { r.session.Shell("true") }) }
}

func besideDocker(work func(rig) sampler) func(rig) (call, baseline sampler) {
	return func(r rig) (call, baseline sampler) {
		return work(r), work(r.on(r.product.NewComputerOnDocker(r.t)))
	}
}

func (r rig) stop(c *harness.Computer) {
	if err := c.Command(nil, "stop", "--force").Run(); err != nil {
		r.t.Fatalf("stop: %v", err)
	}
}

// resumeBesidePod times start_computer on a stopped computer. The bare pod has no volume, and only sleeps.
func resumeBesidePod(r rig) (call, baseline sampler) {
	own := r.product.NewComputer(r.t)
	server, n := own.NewServer(r.t), own.Namespace
	server.NewSession(r.t)
	call = func() float64 {
		r.stop(own)
		return timed(func() { server.NewSession(r.t) })
	}
	return call, func() float64 {
		defer n.Kubectl("delete", "pod", "bare", "--now")
		return timed(func() {
			n.Kubectl("run", "bare", "--image", harness.ClusterFact(r.t, "image"), "--command", "--", "tini", "--", "sleep", "600")
			n.Kubectl("wait", "--for=condition=Ready", "pod/bare")
		})
	}
}

// fleet starts eight computers at once, each with a server of its own, and measures them idle.
func fleet(r rig) {
	const count, idle = 8, 60 * time.Second
	n := harness.NewNamespace(r.t, r.product.Role(r.t))
	members := make([]rig, count)
	for i := range members {
		members[i] = rig{t: r.t, computer: r.product.NewComputerIn(r.t, n)}
		members[i].server = members[i].computer.NewServer(r.t)
	}
	start := func(what string) {
		before, took := n.Requests(), make(samples, count)
		var starts sync.WaitGroup
		for i := range members {
			starts.Go(func() { took[i] = timed(func() { members[i].session = members[i].server.NewSession(r.t) }) })
		}
		starts.Wait()
		fmt.Printf("%d %s at once: median %.1f s, slowest %.1f s, %.0f requests each\n",
			count, what, took.percentile(50)/1000, slices.Max(took)/1000, float64(n.Requests()-before)/count)
	}
	// Each container's working set, as the kubelet counts it against its limit and in an eviction.
	memory := func(state string) {
		var used samples
		for _, m := range members {
			bytes, _ := strconv.ParseFloat(m.computer.Exec(r.t, `cd /sys/fs/cgroup; [ ! -d memory ] || cd memory
				echo $(($(cat memory.current memory.usage_in_bytes 2>/dev/null) - $(sed -n 's/^inactive_file //p' memory.stat)))`), 64)
			used = append(used, bytes/1e6)
		}
		fmt.Printf("a pod's memory %s: median %.0f MB, most %.0f MB\n", state, used.percentile(50), slices.Max(used))
	}
	start("new computers")
	for _, m := range members {
		r.stop(m.computer)
	}
	start("resumes")
	memory("with a session")
	for _, m := range members {
		m.computer.ServeFixtures(r.t)
		m.session.Open("dense.html")
	}
	time.Sleep(10 * time.Second)
	before, worked := n.Requests(), processorSeconds(r.t)
	time.Sleep(idle)
	fmt.Printf("in %s idle with a browser each: %d requests, and %.1f%% of a core each\n",
		idle, n.Requests()-before, 100*(processorSeconds(r.t)-worked)/idle.Seconds()/count)
	memory("with a browser")
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", members[0].server.Process.Pid))
	fmt.Printf("a server's memory: %.0f MB\n", r.megabytes("VmRSS", string(status)))
	for _, m := range members {
		r.stop(m.computer)
	}
	time.Sleep(10 * time.Second)
	before = n.Requests()
	time.Sleep(idle / 2)
	fmt.Printf("in %s stopped, with their servers running: %d requests\n", idle/2, n.Requests()-before)
}

// processorSeconds is what the computers' processes on the node have used.
func processorSeconds(t harness.T) float64 {
	ticks, _ := strconv.ParseFloat(harness.OnNode(t, `for pid in $(pgrep -u 20900); do sed 's/.*) //' /proc/$pid/stat; done | awk '{ sum += $12 + $13 } END { print sum }'`), 64)
	return ticks / 100
}
