package e2e

import (
	"fmt"
	"net"
	"testing"
	"time"

	"computer-mcp/e2e/harness"
)

func browse(t *testing.T, s *harness.Session) {
	t.Helper()
	s.Shell("echo '<title>alive</title>' >~/page.html")
	s.MustCall("open_path", args{"path": "~/page.html"})
	awaitTitle(t, s, "alive")
}

func running(t *testing.T, c *harness.Computer) bool {
	t.Helper()
	return harness.Docker(t, "inspect", "--format", "{{.State.Running}}", c.Name) == "true"
}

func TestTheBrowserWorksAfterAKillACrashAndARemake(t *testing.T) {
	t.Parallel()
	fresh := product.NewComputer(t)
	own := fresh.NewServer(t)
	s := own.NewSession(t)
	browse(t, s)
	for _, blow := range []func(){
		func() { harness.Docker(t, "kill", fresh.Name) },
		func() {
			s.MustFail("shell", args{"command": "pkill -9 -xf 'computerd serve'; sleep 60"}, "was lost", "start_computer")
		},
		func() { harness.Docker(t, "rm", "-f", fresh.Name) },
	} {
		blow()
		next := own.NewSession(t)
		s.MustFail("list_files", nil, "restarted", "start_computer")
		equal(t, "viewer link", next.Viewer, s.Viewer)
		s = next
		browse(t, s)
	}
}

func TestTheLinkWorksWhenAPortIsTaken(t *testing.T) {
	t.Parallel()
	for name, offset := range map[string]int{"viewer": 0, "VNC": 1} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fresh := product.NewComputer(t)
			own, base := fresh.NewServer(t), fresh.PortBase
			for _, note := range []string{"was taken", "outside it is gone"} {
				l, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", base+offset))
				if err != nil {
					t.Fatal(err)
				}
				t.Cleanup(func() { _ = l.Close() })
				var id, link string
				_, err = fmt.Sscanf(own.Call(t, "start_computer", args{"title": "Ports"}).OK().Contains(note).Text(), "session: %s\nviewer: %s", &id, &link)
				equal(t, "reading the reply", err, nil)
				own.Attach(t, id).Observe()
				watch(t, link)()
				_, err = fmt.Sscanf(link, "http://127.0.0.1:%d/", &base)
				equal(t, "reading the port", err, nil)
				harness.Docker(t, "stop", fresh.Name)
			}
		})
	}
}

func TestAnUnusedComputerStopsItself(t *testing.T) {
	t.Parallel()
	fresh := product.NewComputer(t)
	own := fresh.NewServer(t, "STOP_AFTER=1s")
	s := own.NewSession(t)
	s.Shell("sleep 2")
	s.Observe()
	leave := watch(t, s.Viewer)
	s.MustCall("end_session", nil)
	fresh.Exec(t, "sleep 3")
	leave()
	harness.Eventually(t, "the stop", func() bool { return !running(t, fresh) })
	equal(t, "exit code", harness.Docker(t, "inspect", "--format", "{{.State.ExitCode}}", fresh.Name), "0")
}

func TestAStartThatMeetsTheIdleStopStartsTheComputerAgain(t *testing.T) {
	t.Parallel()
	fresh := product.NewComputer(t)
	first := fresh.NewServer(t, "STOP_AFTER=1s")
	first.NewSession(t)
	startedAt := func() string { return harness.Docker(t, "inspect", "--format", "{{.State.StartedAt}}", fresh.Name) }
	runs := func(command string) bool {
		return fresh.Exec(t, "pgrep -cxf '[a-z/]*computerd "+command+"' || true") != "0"
	}
	before := startedAt()

	// With its init frozen, the container still counts as running when the daemon has stopped.
	harness.Docker(t, "kill", "--signal", "STOP", fresh.Name)
	succeed(t, first.Client.Close())
	harness.Eventually(t, "the idle stop", func() bool { return !runs("(serve|relay)") })
	second, started := fresh.NewServer(t), make(chan string, 1)
	go func() {
		reply, err := second.Try(t.Context(), "start_computer", args{"title": "Late"})
		started <- fmt.Sprint(reply.Text(), err)
	}()
	harness.Eventually(t, "the start to dial the daemon that has gone", func() bool { return runs("relay") })
	harness.Docker(t, "kill", "--signal", "CONT", fresh.Name)

	wantText(t, <-started, "session: ")
	if startedAt() == before {
		t.Error("the computer did not stop")
	}
}

func TestASessionSurvivesAFreeze(t *testing.T) {
	slow(t)
	t.Parallel()
	fresh := product.NewComputer(t)
	s := fresh.NewServer(t, "IDLE_TIMEOUT=15s", "STOP_AFTER=5s").NewSession(t)
	sleep, alive := sleeper()
	s.Shell(sleep + " &")
	harness.Docker(t, "pause", fresh.Name)
	thaw := time.After(35 * time.Second) // past three heartbeats
	s.MustFail("shell", args{"command": "true"})
	s.MustFail("list_files", nil, "paused", "docker unpause")
	<-thaw
	harness.Docker(t, "unpause", fresh.Name)
	s.Shell("sleep 1; " + alive)
}

func TestASessionSurvivesItsStreamItsScreenAndTheEngine(t *testing.T) {
	t.Parallel()
	fresh := product.NewComputer(t)
	engine := harness.NewEngineProxy(t)
	fresh.Env = append(fresh.Env, "DOCKER_HOST="+engine.Host)
	own := fresh.NewServer(t)
	s := own.NewSession(t)
	sleep, alive := sleeper()
	s.Shell(sleep + " &")

	s.MustFail("shell", args{"command": "pkill -9 -xf '.*/computerd relay'; sleep 60"}, "connection to the computer was lost")
	s.Shell(alive)

	s.Observe()
	s.Shell("pkill -9 -x 'Xvnc|Xtigervnc'")
	s.Await("! pgrep -x 'Xvnc|Xtigervnc'")
	s.Observe().Contains("screen had died")
	browse(t, s)

	engine.Cut()
	s.MustFail("list_files", nil) // on the old stream, if its end has not been noticed
	s.MustFail("list_files", nil, engine.Host, "does not answer")
	own.Call(t, "start_computer", args{"title": "Down"}).Contains(engine.Host, "does not answer")
	engine.Restore()
	s.Shell(alive)
	own.NewSession(t)
}

func TestAKilledBrowsersHalfWrittenFilesGoWithItsScreen(t *testing.T) {
	s := newSession(t)
	s.Observe()
	draft := s.Shell(`cd; d=.computer-mcp/browser/screen-${DISPLAY#:}/Default; mkdir -p $d; mktemp ~/$d/.org.chromium.Chromium.XXXXXX`)
	s.MustCall("end_session", nil)
	computer.Exec(t, "test ! -e "+draft)
}
