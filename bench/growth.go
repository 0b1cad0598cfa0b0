package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"time"

	"computer-mcp/e2e/harness"
)

const growthRounds = 15

// megabytes adds up a field of /proc files, such as VmRSS, from their text.
func (r rig) megabytes(field, text string) (sum float64) {
	for _, found := range regexp.MustCompile(`(?m)^`+field+`:\s*(\d+) kB`).FindAllStringSubmatch(text, -1) {
		kilobytes, _ := strconv.ParseFloat(found[1], 64)
		sum += kilobytes * 1024 / 1e6
	}
	if sum == 0 {
		r.t.Fatalf("no %s in %q; memory is measured on Linux only", field, text)
	}
	return sum
}

// ours gives a field for the server, the relay and the daemon.
func (r rig) ours(field string) string {
	host, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", r.server.Process.Pid))
	return fmt.Sprintf("server %.0f MB, relay %.0f MB, daemon %.0f MB",
		r.megabytes(field, string(host)), r.inside("relay", field), r.inside("serve", field))
}

// inside gives a field for one of computerd's commands.
func (r rig) inside(command, field string) float64 {
	return r.megabytes(field, r.computer.Exec(r.t, `cat /proc/$(pgrep -of '^\S*computerd `+command+`')/status`))
}

// whole is the memory of all the computer's processes, with each shared page counted once.
func (r rig) whole() float64 {
	return r.megabytes("Pss", r.computer.Exec(r.t, "cat /proc/[0-9]*/smaps_rollup 2>/dev/null; true"))
}

func memory(r rig) {
	r = r.withFixtures()
	fmt.Println("resident when idle:", r.ours("VmRSS"))
	for _, source := range []string{smallFiles, bigFile} {
		for _, toComputer := range []bool{true, false} {
			r.isolated("copying", func(r rig) {
				copyOnce, _ := copying(source, toComputer)(r)
				copyOnce()
			})
		}
	}
	fmt.Println("peak over the four transfers:", r.ours("VmHWM"))
}

func median(measure sampler) float64 {
	ours, _ := interleave(growthRounds, measure, func() float64 { return 0 })
	return ours.percentile(50)
}

func growthWithScreens(r rig) {
	r = r.withFixtures()
	empty, sessions := r.whole(), append([]*harness.Session{r.session}, r.moreSessions(15)...)
	steps, bare := []int{1, 4, 16}, map[int]float64{}
	for i, s := range sessions {
		s.Observe()
		if slices.Contains(steps, i+1) {
			bare[i+1] = r.whole() - empty
		}
	}
	fmt.Println("screens   no browser   with a browser each   changed screenshot   shell true")
	for i, s := range sessions {
		s.Open("dense.html")
		if slices.Contains(steps, i+1) {
			time.Sleep(3 * time.Second) // for start-up work to end
			shell, _ := shellTrue(r)
			// The screens that have no browser yet are not part of this row.
			used := r.whole() - empty - bare[16] + bare[i+1]
			fmt.Printf("%7d %9.0f MB %18.0f MB %17.1f ms %9.1f ms\n", i+1, bare[i+1], used, median(r.observing(replaced)), median(shell))
		}
	}
}

func growthWithSize(r rig) {
	fmt.Println("     size   no browser   changed screenshot   unchanged")
	for _, size := range []string{"1280x800", "1920x1080", "3840x2160"} {
		r.isolated(size, func(r rig) {
			r = r.withFixtures("SCREEN_SIZE=" + size)
			empty := r.whole()
			r.session.Observe()
			bare := r.whole() - empty
			r.session.Open("dense.html")
			fmt.Printf("%9s %9.0f MB %17.1f ms %8.1f ms\n", size, bare, median(r.observing(replaced)), median(r.observing(unchanged)))
		})
	}
}
