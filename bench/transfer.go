package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"time"

	"computer-mcp/e2e/harness"
)

// Shell commands that make "source" in the working folder.
const (
	bigFile    = "head -c 1073741824 /dev/urandom > source"
	smallFiles = "for d in $(seq 100); do mkdir -p source/$d; head -c 204800 /dev/urandom | (cd source/$d; split -b 2048); done"
)

// copying times a copy between a temporary folder on this machine and the home volume.
func copying(makeSource string, toComputer bool) func(rig) (call, baseline sampler) {
	return func(r rig) (call, baseline sampler) {
		dir, err := os.MkdirTemp("", "bench")
		if err != nil {
			r.t.Fatalf("%v", err)
		}
		r.t.Cleanup(func() { _ = os.RemoveAll(dir) })
		onHost := func(script string) {
			if out, err := exec.Command("sh", "-c", `cd "$0" && `+script, dir).CombinedOutput(); err != nil {
				r.t.Fatalf("%s: %v: %s", script, err, out)
			}
		}
		r.session.Shell("sudo rm -rf source copy")
		inside := r.computer.Name + ":/home/computer"
		request := harness.Args{"direction": "from_computer", "computer_path": "source", "host_path": dir + "/copy"}
		from, to := inside+"/source", dir+"/copy"
		if toComputer {
			onHost(makeSource)
			request = harness.Args{"direction": "to_computer", "host_path": dir + "/source", "computer_path": "copy"}
			from, to = dir+"/source", inside+"/copy"
		} else {
			r.session.Shell(makeSource)
		}
		afresh := func(work func()) sampler {
			return func() time.Duration {
				defer onHost("rm -rf copy; sync")
				defer r.session.Shell("sudo rm -rf copy")
				return timed(work)
			}
		}
		return afresh(func() { r.session.MustCall("file_transfer", request) }), afresh(func() { harness.Docker(r.t, "cp", from, to) })
	}
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakMemory gives the most that the server, the relay and the daemon have had resident. It needs Linux.
func peakMemory(t harness.T, computer *harness.Computer, server *harness.Server) string {
	host, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Process.Pid))
	inside := func(command string) string {
		return computer.Exec(t, `cat /proc/$(pgrep -of '^\S*computerd `+command+`')/status`)
	}
	return fmt.Sprintf("server %s, relay %s, daemon %s", megabytes(string(host)), megabytes(inside("relay")), megabytes(inside("serve")))
}

func megabytes(status string) string {
	var kilobytes float64
	if match := highWaterMark.FindStringSubmatch(status); match != nil {
		_, _ = fmt.Sscan(match[1], &kilobytes)
		return fmt.Sprintf("%.0f MB", kilobytes/1000)
	}
	return "unknown"
}
