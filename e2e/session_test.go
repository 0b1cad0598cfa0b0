package e2e

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"computer-mcp/e2e/harness"
)

func TestAnUnknownSessionSaysToStartOne(t *testing.T) {
	for _, id := range []string{"", "nonsense", strings.Repeat("a", 32)} {
		server.Attach(t, id).MustFail("shell", args{"command": "true"}, "start_computer")
	}
}

func TestEndSessionStopsCommandsButNotDetachedJobs(t *testing.T) {
	witness, s := newSession(t), newSession(t)
	foreground, foregroundRuns := sleeper()
	background, backgroundRuns := sleeper()
	detached, detachedRuns := sleeper()
	folder := s.Shell("echo kept > file; " + background + " & setsid " + detached + " & pwd")
	returned := make(chan error, 1)
	go func() {
		_, err := s.Try(t.Context(), "shell", args{"command": foreground})
		returned <- err
	}()
	witness.Await(foregroundRuns + " && " + backgroundRuns + " && " + detachedRuns)

	equal(t, "reply", s.MustCall("end_session", nil).Text(), "session ended")
	equal(t, "protocol error of the running call", <-returned, nil)
	witness.Await("! " + foregroundRuns + " && ! " + backgroundRuns)
	witness.Shell("kill $(" + detachedRuns + ")")
	equal(t, "file", witness.Shell("cat "+folder+"/file"), "kept")
	s.MustFail("list_files", nil, "ended", "start_computer")
}

func TestAServerTakesOnlyItsOwnSessionsWithIt(t *testing.T) {
	t.Parallel()
	signal := func(s os.Signal) func(*harness.Raw) error {
		return func(raw *harness.Raw) error { return raw.Process.Signal(s) }
	}
	for name, c := range map[string]struct {
		stop   func(*harness.Raw) error
		reason string
	}{
		"end of input": {func(raw *harness.Raw) error { return raw.Stdin.Close() }, "shut down"},
		"SIGINT":       {signal(syscall.SIGINT), "shut down"},
		"SIGTERM":      {signal(syscall.SIGTERM), "shut down"},
		"SIGHUP":       {signal(syscall.SIGHUP), "shut down"},
		"SIGKILL":      {signal(syscall.SIGKILL), "heartbeats"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			witness, raw := newSession(t), computer.NewRaw(t)
			orphan := server.Attach(t, raw.StartSession())
			sleep, running := sleeper()
			raw.Begin(3, "shell", args{"session": orphan.ID, "command": sleep})
			witness.Await(running)

			equal(t, "stopping the server", c.stop(raw), nil)
			if exit := raw.Wait(); c.reason == "shut down" {
				equal(t, "exit", exit, nil)
			} else {
				orphan.MustCall("list_files", nil)
				harness.Eventually(t, "the session to end", func() bool { return orphan.Call("list_files", nil).IsError })
			}
			orphan.MustFail("list_files", nil, c.reason, "start_computer")
			witness.Await("! " + running)
		})
	}
}

func TestAnIdleSessionEndsButABusyOneDoesNot(t *testing.T) {
	t.Parallel()
	witness, s := newSession(t), computer.NewServer(t, "IDLE_TIMEOUT=3s").NewSession(t)
	sleep, running := sleeper()
	s.Shell(sleep + " & sleep 6")
	s.Shell(running)
	witness.Await("! " + running)
	s.MustFail("list_files", nil, "idle", "start_computer")
}

func TestARestartEndsSessionsAndKeepsHome(t *testing.T) {
	t.Parallel()
	fresh := product.NewComputer(t)
	own := fresh.NewServer(t)
	old := own.NewSession(t)
	old.Shell("echo kept > ~/file")

	harness.Docker(t, "kill", fresh.Name)
	harness.Docker(t, "wait", fresh.Name)
	old.MustFail("list_files", nil, "start_computer")

	resumed := own.NewSession(t)
	equal(t, "file", resumed.Shell("cat ~/file"), "kept")
	equal(t, "viewer link", resumed.Viewer, old.Viewer)
	old.MustFail("list_files", nil, "restarted", "start_computer")
}

func TestThreeServersRaceToCreateOneComputer(t *testing.T) {
	t.Parallel()
	fresh := product.NewComputer(t)
	racers := []*harness.Raw{fresh.NewRaw(t), fresh.NewRaw(t), fresh.NewRaw(t)}
	for _, raw := range racers {
		raw.Begin(2, "start_computer", args{"title": "Racer"})
	}
	ids, links := map[string]bool{}, map[string]bool{}
	for _, raw := range racers {
		var id, link string
		if _, err := fmt.Sscanf(raw.Response(2).OK().Text(), "session: %s\nviewer: %s", &id, &link); err != nil {
			t.Fatal(err)
		}
		ids[id], links[link] = true, true
	}
	equal(t, "sessions", len(ids), 3)
	equal(t, "viewer links", len(links), 1)
	equal(t, "containers", harness.Docker(t, "ps", "-a", "--format", "{{.Names}}", "--filter", "name="+fresh.Name), fresh.Name)
	fourth := fresh.NewServer(t)
	for id := range ids {
		fourth.Attach(t, id).Shell("true")
	}
}
