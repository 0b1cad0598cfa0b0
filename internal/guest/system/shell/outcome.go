//go:build linux

package shell

import (
	"fmt"
	"strings"
	"time"

	"computer-mcp/internal/guest/system/memory"
)

const profiles = "a login profile (~/.profile, ~/.bash_profile or /etc/profile)"

// outcome is how a command ended.
type outcome struct {
	code     int
	timedOut time.Duration // zero if it did not
	survived bool          // some of it outlived the kill at its timeout
	reached  bool          // the shell got as far as the command
	output   string

	withoutProfile bool
	took           time.Duration
	memoryKills    int // in the whole computer, while it ran
	memoryLimit    int64
	news           string // of other commands
}

func (o *outcome) countMemoryKills(before int) {
	if o.memoryKills = memory.Kills() - before; o.memoryKills > 0 {
		o.memoryLimit = memory.Limit()
	}
}

// endedEarly reports whether the shell ended by itself before the command, as by a profile's exit or a syntax error.
func (o outcome) endedEarly() bool { return !o.reached && !o.killed() }

func (o outcome) killed() bool {
	const bySIGKILL = 128 + 9
	return o.timedOut > 0 || o.code == bySIGKILL
}

func (o outcome) String() string {
	output := o.output
	if !o.reached {
		output = strings.Replace(output, readPrelude, "", 1) // bash quotes the line of a syntax error
	}
	return o.status() + "duration: " + seconds(o.took) + " s\n" + o.profileNote() + o.memoryNote() +
		terminalAdvice(o.code != 0 || o.timedOut > 0, output) + installAdvice(output) + o.news + output
}

func (o outcome) status() string {
	if o.timedOut == 0 {
		return fmt.Sprintf("exit code: %d\n", o.code)
	}
	status := "timed out after " + seconds(o.timedOut) + " s\n"
	switch {
	case o.survived:
		return status + "Part of the command could not be killed and may still be running; look for it with ps.\n"
	case o.reached:
		return status + "The command was killed. For long work or a server, pass background: true, or raise timeout.\n"
	}
	return status
}

func (o outcome) profileNote() string {
	switch {
	case !o.reached && o.killed():
		return "The command did not run: the shell was killed before " + profiles + " had finished. If this repeats, mend that with edit_file.\n"
	case o.reached && o.withoutProfile:
		return "The command ran with no profile, because " + profiles + " ends the shell. Take the exit or exec out of it.\n"
	}
	return ""
}

func (o outcome) memoryNote() string {
	if o.memoryKills <= 0 {
		return ""
	}
	killed := "a process was"
	if o.memoryKills > 1 {
		killed = fmt.Sprintf("%d processes were", o.memoryKills)
	}
	ranOut := "The computer ran out of memory during this command, and " + killed + " killed. "
	if o.memoryLimit == 0 {
		return ranOut + "Use less, or ask the user to give the Docker engine more.\n"
	}
	return ranOut + fmt.Sprintf("Its limit is %d MB, for all sessions together. "+
		"Use less, or ask the user to raise COMPUTER_MCP_MEMORY and run `computer-mcp remove`.\n", o.memoryLimit>>20)
}
