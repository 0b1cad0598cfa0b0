package e2e

import (
	"testing"

	"computer-mcp/e2e/harness"
)

// The faults here would reach other tests, so they share a small computer of their own.
func TestFaultsInTheComputerAreMendedOrNamed(t *testing.T) {
	t.Parallel()
	own := product.NewComputer(t).NewServer(t, "MEMORY=400m")
	for name, test := range map[string]func(*testing.T, *harness.Session){
		"the memory limit":        memoryLimitIsNamed,
		"a tab's memory":          memoryLimitIsNamedForATab,
		"a killed window manager": windowManagerIsRestarted,
		"a locked home folder":    lockedHomeIsNamed,
		"a file that is written":  fileInUseIsNotEdited,
	} {
		t.Run(name, func(t *testing.T) { test(t, own.NewSession(t)) })
	}
}

func memoryLimitIsNamed(t *testing.T, s *harness.Session) {
	s.MustCall("shell", args{"command": "tail /dev/zero"}).Contains("exit code: 137", "400 MB", "COMPUTER_MCP_MEMORY")
	s.MustCall("shell", args{"command": "tail /dev/zero | wc -c"}).Contains("exit code: 0", "COMPUTER_MCP_MEMORY")
	lacks(t, s.MustCall("shell", args{"command": "kill -KILL $$"}).Contains("exit code: 137").Text(), "memory")
}

func memoryLimitIsNamedForATab(_ *testing.T, s *harness.Session) {
	s.MustCall("write_file", args{"path": "greedy.html", "content": `<body onkeyup="for (const all = [];;) all.push(new Uint8Array(5e7).fill(1))">`})
	s.MustCall("open_path", args{"path": "greedy.html"})
	s.MustFail("computer_act", actions(key("a"), args{"kind": "wait_for", "text": "never", "ms": 45_000}), "failed: the tab has crashed", "400 MB", "COMPUTER_MCP_MEMORY")
	s.MustCall("end_session", nil)
}

func windowManagerIsRestarted(_ *testing.T, s *harness.Session) {
	const kill = `old=$(pgrep -x openbox) && kill -KILL $old && while [ -e /proc/$old ]; do sleep 0.01; done`
	s.Observe()
	s.Shell(kill)
	s.Await("pgrep -x openbox") // with no screen call
	s.MustCall("launch_app", args{"application": "terminal"})
	s.Shell(kill)
	s.Act(args{"kind": "type", "text": "touch ~/typed\n"})
	s.Await("test -e ~/typed")
}

func lockedHomeIsNamed(_ *testing.T, s *harness.Session) {
	const named, fix = "the home folder /home/computer", "sudo chown computer: ~ && chmod u+rwx ~"
	s.Observe()
	s.Shell("chmod 000 ~")
	s.MustFail("launch_app", args{"application": "terminal"}, named, fix)
	s.MustFail("launch_app", args{"application": "browser"}, named, fix)
	s.MustFail("shell", args{"command": "true"}, named, fix)
	s.MustCall("set_cwd", args{"path": "/"})
	s.Shell("pkill -KILL -x Xtigervnc; while pgrep -x Xtigervnc; do sleep 0.01; done")
	s.MustFail("computer_observe", nil, named, fix)
	s.Shell(fix)
	s.Observe().Contains("had died") // though the call that found it dead could not reopen it
}

func fileInUseIsNotEdited(_ *testing.T, s *harness.Session) {
	s.Shell("echo old >log; exec 3>>log; sleep 600 &")
	s.MustFail("edit_file", args{"path": "log", "old_text": "old", "new_text": "new"}, "was not changed", "open for writing")
}
