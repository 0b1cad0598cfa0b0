package e2e

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

// Not parallel: the kernel counts the user's processes across computers, so others would use up this one's share.
func TestRunawayCommandsLeaveTheComputerUsable(t *testing.T) {
	slow(t)
	small := product.NewComputer(t)
	own := small.NewServer(t, "MEMORY=1g", "CPUS=0.5")
	own.NewSession(t)
	harness.Docker(t, "update", "--pids-limit", "1536", small.Name)
	harness.Docker(t, "stop", small.Name) // the daemon reads its limit once
	s, bystander := own.NewSession(t), own.NewSession(t)
	bystander.Observe()
	const strays = `ps -eo sid=,comm= | grep -E ' (bash|sh|sleep|tail|sudo)$' | grep -v "^ *$$ "`

	for _, runaway := range []struct {
		name, command, want string
		timeout             int
	}{
		{"fork bomb", "sleep 0.5; b() { b | b & }; b & exec sleep 600", "fork: retry", 10},
		{"memory hog", "tail /dev/zero; echo ended with $?", "ended with 137", 40},
		{"memory hogs that come back", "for i in 1 2 3 4; do while :; do tail /dev/zero; done & done; wait", "timed out", 8},
		{"shared memory hog", "cat /dev/zero >/dev/shm/hog; rm /dev/shm/hog", "No space left", 40},
		{"root's command", "sudo sh -c 'trap \"\" TERM HUP; sleep 600 & sleep 600'", "timed out after 3 s", 3},
	} {
		t.Log(runaway.name)
		s.MustCall("shell", args{"command": runaway.command, "timeout": runaway.timeout}).Contains(runaway.want)
		s.Await("! " + strays)
		if text := bystander.Observe().Text(); strings.Contains(text, "had died") {
			t.Errorf("the %s took a screen down: %s", runaway.name, text)
		}
	}

	t.Log("fork bomb that outlives its command")
	s.MustCall("shell", args{"command": "b() { b | b & wait; }; b &>/dev/null & read -t 3 <> <(:)"})
	small.Exec(t, "test $(pgrep -cx bash) -gt 20")
	s.MustCall("end_session", nil)
	bystander.Await("! " + strays)
}

var peakLine = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// wantPeak takes the text of a process's status file.
func wantPeak(t *testing.T, who, status string, mebibytes int) {
	t.Helper()
	match := peakLine.FindStringSubmatch(status)
	if match == nil {
		t.Fatalf("no peak of %s in %q", who, status)
	}
	peak, _ := strconv.Atoi(match[1])
	t.Logf("%s peaked at %d MiB", who, peak>>10)
	if peak > mebibytes<<10 {
		t.Errorf("want at most %d MiB", mebibytes)
	}
}

// hugePNG is a header that claims 50,000 pixels a side, as escapes for printf.
func hugePNG() string {
	header := []byte("IHDR\x00\x00\xc3\x50\x00\x00\xc3\x50\x08\x06\x00\x00\x00")
	file := binary.BigEndian.AppendUint32(append([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\x0d"), header...), crc32.ChecksumIEEE(header))
	return strings.ReplaceAll(fmt.Sprintf(" % x", append(file, "\x00\x00\x00\x02IDAT\x78\x9c"...)), " ", `\x`)
}

func TestInputPastALimitIsRefusedInBoundedMemory(t *testing.T) {
	t.Parallel()
	fresh := product.NewComputer(t) // a daemon whose peak no other test has raised
	s, raw := fresh.NewServer(t).NewSession(t), fresh.NewRaw(t)
	s.Shell("printf '" + hugePNG() + "' >huge.png")
	s.MustFail("read_file", args{"path": "huge.png"}, "50000x50000", "megapixels")

	deep := strings.Repeat("[", 500_000) + strings.Repeat("]", 500_000)
	for i, c := range []struct{ actions, want string }{
		{deep, "nested"},
		{`"` + deep + `"`, "actions"}, // as JSON text, which the transport does not look into
		{"[" + strings.Repeat("0,", 1<<20) + "0]", "values"},
		{`"[` + strings.Repeat(`{\"kind\":\"up\"},`, 55_000) + `{\"kind\":\"up\"}]"`, "55001 items"},
		{`"` + strings.Repeat("x", 100<<20) + `"`, "larger than"},
		{`"` + strings.Repeat("x", 200<<20) + `"`, "larger than"},
	} {
		id := 10 + i
		_, err := io.WriteString(raw.Stdin, fmt.Sprintf(
			`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"computer_act","arguments":{"session":%q,"actions":%s}}}`+"\n", id, s.ID, c.actions))
		equal(t, "writing", err, nil)
		equal(t, "refused", raw.Response(id).Contains(c.want).IsError, true)
	}
	raw.Begin(20, "shell", args{"session": s.ID, "command": "cat /proc/$PPID/status"})
	wantPeak(t, "the daemon", raw.Response(20).Stdout(), 60)
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", raw.Process.Pid))
	equal(t, "reading the server's status", err, nil)
	wantPeak(t, "the server", string(status), 180)
}
