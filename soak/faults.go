package main

import (
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

type fault struct {
	name string
	// strike reports whether it found a victim.
	strike func(*run, *rand.Rand) bool
}

var (
	partFaults = []fault{
		{"browser", killOne("--remote-debugging-port", "--type=")},
		{"tab", killOne("--type=renderer", "")},
		{"X server", killOne("^Xtigervnc", "")},
		{"stream", killOne("computerd relay", "")},
		{"server", killServer},
	}
	// wholeFaults restart the computer, which would hide a leak. So they come only in the first half.
	wholeFaults = []fault{
		{"daemon", killOne("^computerd serve", "")},
		{"container", func(r *run, _ *rand.Rand) bool { return exec.Command("docker", "kill", r.computer.Name).Run() == nil }},
	}
)

// injectFaults deals shuffled rounds of faults, so that the shortest run has each kind.
func (r *run) injectFaults() {
	dice, began := r.random(-1), time.Now()
	for half, faults := range [][]fault{slices.Concat(wholeFaults, partFaults[2:]), partFaults} {
		end := began.Add(r.duration / 2 * time.Duration(half+1))
		rounds := max(1, int(r.duration/2/time.Minute))
		gap := r.duration / 2 / time.Duration(rounds*len(faults)+1)
		for range rounds {
			for _, i := range dice.Perm(len(faults)) {
				time.Sleep(gap)
				r.inject(faults[i], dice)
			}
		}
		time.Sleep(time.Until(end))
	}
}

// inject waits a while for a victim, since an earlier fault may have left none.
func (r *run) inject(f fault, dice *rand.Rand) {
	victims := rand.New(rand.NewPCG(dice.Uint64(), 0))
	for deadline := time.Now().Add(recovery); time.Now().Before(deadline); time.Sleep(500 * time.Millisecond) {
		if f.strike(r, victims) {
			r.t.Logf("%s killed: %s", time.Now().Format(time.TimeOnly), f.name)
			r.tally.count("fault: " + f.name)
			return
		}
	}
	r.tally.fail("found no %s to kill", f.name)
}

// killOne kills a process in the computer whose command line matches the pattern and, if given, lacks the text.
func killOne(pattern, without string) func(*run, *rand.Rand) bool {
	return func(r *run, dice *rand.Rand) bool {
		listed, _ := exec.Command("docker", "exec", r.computer.Name, "pgrep", "-af", "--", pattern).Output()
		var pids []string
		for line := range strings.Lines(string(listed)) {
			pid, command, _ := strings.Cut(line, " ")
			if _, err := strconv.Atoi(pid); err == nil && (without == "" || !strings.Contains(command, without)) {
				pids = append(pids, pid)
			}
		}
		if len(pids) == 0 {
			return false
		}
		kill := exec.Command("docker", "exec", r.computer.Name, "kill", "-KILL", pids[dice.IntN(len(pids))])
		// The daemon's death may take the kill command with it.
		return kill.Run() == nil || kill.ProcessState.ExitCode() == 137
	}
}

func killServer(r *run, dice *rand.Rand) bool {
	slot := &r.slots[dice.IntN(len(r.slots))]
	err := slot.Load().Process.Kill()
	slot.Store(r.computer.NewServer(r.t))
	return err == nil
}
