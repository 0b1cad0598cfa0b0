package e2e

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

// sleeper returns a long sleep that is unique to its test, and a command that succeeds while it runs.
func sleeper() (sleep, running string) {
	sleep = fmt.Sprintf("sleep 600.%d", rand.Int32())
	return sleep, "pgrep -fx '" + sleep + "'"
}

func TestLargeWrites(t *testing.T) {
	s := newSession(t)
	s.MustCall("write_file", args{"path": "big", "content": strings.Repeat("12345678\n", 1<<20)}).Contains("wrote 9437184 bytes")
	s.MustFail("write_file", args{"path": "big", "content": strings.Repeat("x", 11<<20)}, "10 MB")
	s.MustFail("write_file", args{"path": "big", "content": strings.Repeat("x", 70<<20)}, "larger than")
	s.Shell("yes 12345678 | head -c 9437184 | cmp - big")
}

func TestACancelledCommandDiesUnanswered(t *testing.T) {
	witness, raw := newSession(t), computer.NewRaw(t)
	id := raw.StartSession()
	sleep, running := sleeper()
	raw.Begin(3, "shell", args{"session": id, "command": "echo so far; " + sleep + " | cat"})
	witness.Await(running)
	raw.Send(args{"method": "notifications/cancelled", "params": args{"requestId": 3}})
	witness.Await("! " + running)

	raw.Begin(4, "shell", args{"session": id, "command": "echo alive"})
	next := raw.Response(4)
	equal(t, "the next call", next.Stdout(), "alive")
	equal(t, "its output", witness.Shell("cat "+keptFile(t, next.Contains("was cancelled"))), "so far")
	equal(t, "closing stdin", raw.Stdin.Close(), nil)
	equal(t, "exit", raw.Wait(), nil)
	for _, m := range raw.Seen {
		if m.ID == 3 {
			t.Errorf("the cancelled call was answered: %+v", m)
		}
	}
}

func TestLongCallsRunTogether(t *testing.T) {
	const calls = 12
	s := newSession(t)
	replies := make(chan harness.Reply, calls)
	for i := range calls {
		go func() {
			command := fmt.Sprintf("touch %d; until [ $(ls | wc -l) = %d ]; do sleep 0.1; done", i, calls)
			reply, _ := s.Try(t.Context(), "shell", args{"command": command, "timeout": 30}) // a failure leaves it empty
			replies <- reply
		}()
	}
	for range calls {
		(<-replies).Contains("exit code: 0")
	}
}

func TestProgressComesOnlyBeforeTheResult(t *testing.T) {
	t.Parallel()
	raw := computer.NewRaw(t)
	id := raw.StartSession()
	before := len(raw.Seen)
	raw.Begin(3, "shell", args{"session": id, "command": "sleep 3"})
	raw.Response(3).OK()
	equal(t, "first message of the call", raw.Seen[before].Method, "notifications/progress")

	before = len(raw.Seen)
	raw.Send(args{"id": 4, "method": "tools/call", "params": args{"name": "shell", "arguments": args{"session": id, "command": "sleep 3"}}})
	raw.Response(4).OK()
	equal(t, "messages during a later call with no token", len(raw.Seen)-before, 1)
}

func TestListingToolsCreatesNothing(t *testing.T) {
	fresh := product.NewComputer(t)
	own := fresh.NewServer(t)
	list, err := own.Client.ListTools(t.Context(), nil)
	if err != nil || len(list.Tools) == 0 {
		t.Fatalf("got %v, %v", list, err)
	}
	own.Attach(t, strings.Repeat("0", 32)).MustFail("list_files", nil, "not running", "start_computer")
	equal(t, "containers", harness.Docker(t, "ps", "-aq", "--filter", "name="+fresh.Name), "")
}
