package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"computer-mcp/e2e/harness"
	"computer-mcp/internal/api"
)

// inventory lists what the computer holds that could leak, one thing to a line.
const inventory = `set -e -o pipefail
ps -eo sid=,comm= | awk -v own="$(ps -o sid= $$)" '$1 != own + 0 { print "process", $2 }'
awk 'NR > 1 { print "SysV segment", $2 }' /proc/sysvipc/shm
find /dev/shm /tmp /var/tmp /run/computerd -mindepth 1 ! -path /tmp/.computerd -printf 'file %p\n'
find ~ \( -name '.tmp-*' -o -name '.computer-mcp-*' -o -path '*/timeline/*/new' -o -name '.org.chromium.*' \) -printf 'file %p\n'`

// census is taken with no server connected.
type census struct {
	api.Usage
	things []string
}

func (r *run) census() census {
	things := strings.Split(r.computer.Exec(r.t, inventory), "\n")
	return census{r.usage(), things}
}

func (r *run) usage() api.Usage {
	var status struct{ DaemonUsage api.Usage }
	out, err := r.computer.Command(nil, "status", "--json").Output()
	if err != nil || json.Unmarshal(out, &status) != nil || status.DaemonUsage.Goroutines == 0 {
		r.t.Fatalf("status does not give the daemon's usage: %v\n%s", err, out)
	}
	return status.DaemonUsage
}

func (c census) beyond(before census) (leaks []string) {
	known := slices.Clone(before.things)
	for _, thing := range c.things {
		if i := slices.Index(known, thing); i >= 0 {
			known = slices.Delete(known, i, i+1)
		} else {
			leaks = append(leaks, thing)
		}
	}
	if c.Goroutines > before.Goroutines {
		leaks = append(leaks, fmt.Sprint(c.Goroutines-before.Goroutines, " goroutines"))
	}
	if c.OpenFiles > before.OpenFiles {
		leaks = append(leaks, fmt.Sprint(c.OpenFiles-before.OpenFiles, " open files"))
	}
	return leaks
}

// checkLeaks allows for the time that the daemon takes to miss a killed server.
func (r *run) checkLeaks(before census) {
	after := r.census()
	for deadline := time.Now().Add(recovery); len(after.beyond(before)) > 0 && time.Now().Before(deadline); after = r.census() {
		time.Sleep(2 * time.Second)
	}
	r.t.Logf("before: %+v\nafter:  %+v", before, after)
	for _, leak := range after.beyond(before) {
		r.tally.fail("leaked: %s", leak)
	}
	if after.Goroutines > before.Goroutines {
		harness.Docker(r.t, "exec", "--detach", r.computer.Name, "pkill", "-QUIT", "-xf", "computerd serve")
		harness.Docker(r.t, "wait", r.computer.Name)
		stacks, _ := exec.Command("docker", "logs", r.computer.Name).CombinedOutput()
		_, dump, _ := strings.Cut(string(stacks), "SIGQUIT")
		r.t.Logf("the daemon's goroutines:%s", dump)
	}
}

// checkCycles opens and closes sessions that have a screen. A first few let memory reach its working size.
func (r *run) checkCycles() {
	server := r.computer.NewServer(r.t)
	defer func() { _ = server.Client.Close() }()
	measure := func(cycles int) (daemon api.Usage, host int) {
		for range cycles {
			s := server.NewSession(r.t)
			s.Observe()
			s.Shell("sleep 3600 &")
			s.MustCall("end_session", nil)
		}
		out, _ := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(server.Process.Pid)).Output()
		host, err := strconv.Atoi(strings.TrimSpace(string(out)))
		if err != nil {
			r.t.Fatalf("ps does not give the server's memory: %v", err)
		}
		return r.usage(), host << 10
	}
	const heapLeeway = 2 << 20
	first, firstHost := measure(5)
	last, lastHost := measure(r.cycles)
	// The daemon collects a session's memory after it has answered end_session.
	for deadline := time.Now().Add(recovery); last.HeapBytes > first.HeapBytes+heapLeeway && time.Now().Before(deadline); last = r.usage() {
		time.Sleep(time.Second)
	}
	for _, m := range []struct {
		what                string
		first, last, leeway int
	}{
		{"the daemon's heap", first.HeapBytes, last.HeapBytes, heapLeeway},
		{"the daemon's resident memory", first.ResidentBytes, last.ResidentBytes, 12 << 20},
		{"the server's resident memory", firstHost, lastHost, 12 << 20},
	} {
		change := fmt.Sprintf("%d cycles took %s from %.1f to %.1f MB", r.cycles, m.what, float64(m.first)/1e6, float64(m.last)/1e6)
		r.t.Logf("%s", change)
		if m.last > m.first+m.leeway {
			r.tally.fail("%s", change)
		}
	}
}
