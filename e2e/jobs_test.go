package e2e

import (
	"fmt"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

func TestTerminalJobsWorkRealPrograms(t *testing.T) {
	t.Parallel()
	s := newSession(t)

	asking := s.OnTerminal(`python3 -c 'import getpass; name = input("Name: "); print(name, len(getpass.getpass()))'`, "Name:")
	lacks(t, asking.Type("Åse\nhunter2\n", "Åse 7").Text(), "hunter2")
	asking.End().Contains("exit code: 0\n", "Name: Åse\nPassword:\nÅse 7")

	node := s.OnTerminal("node", "> ")
	node.Type(`await new Promise(done => setTimeout(done, 500, "LATE"))`+"\n", "LATE").Contains("\n'LATE'")
	node.Type("\x1b[A\x15 6 * 7\n", "42")
	node.Type("\x04", "")
	node.End().Contains("exit code: 0\n")

	s.Shell(`git init -q && git config user.name A && git config user.email a@example.org &&
		for n in one two three; do touch $n && git add $n && git commit -qm $n; done`)
	rebase := s.OnTerminal("git rebase -i HEAD~2", "Write Out")
	rebase.Type("\x0b\x0f\n\x18", "Successfully rebased") // cut the first line, save and leave
	equal(t, "commits", s.Shell("git log --format=%s"), "three\none")

	pager := s.OnTerminal("seq -f 'line %g' 500 | less", "line 39")
	pager.Type("\x1b[B\x1b[B", "line 41").Contains("--- screen ---\nline 3\n")
	pager.Type("/line 333\n", "line 370").Contains(`highlighted: "line 333"`, "--- screen ---\nline 333\n")
	pager.Type("q", "")
	pager.End().Contains("exit code: 0\n")

	top := s.OnTerminal("top", "COMMAND")
	equal(t, "headings on the screen", strings.Count(top.Type(" ", "Tasks:").Text(), "load average"), 1)
	s.MustCall("shell_job", args{"job": top.ID, "stop": true}).Contains("exit code: ", "It was stopped.")

	python := s.OnTerminal("python3", ">>> ")
	python.Type("def f(x):\n    if x:\n        return 1\n    return 6 * 7\n\nf(0)\n", "42")

	asRoot := s.InBackground(`sudo sh -c 'sh -c "trap \"echo tidied; exit\" INT; echo up; sleep 99"; true'`, "up")
	asRoot.Type("\x03", "tidied")

	for _, command := range []string{"top", "python3 -c 'input()'", "git commit --amend", "python3 -c 'import getpass; getpass.getpass()'"} {
		s.MustCall("shell", args{"command": command}).Contains("exit code: 1\n", "terminal: true")
	}
}

func TestJobsEndWithAnIdleSessionAndLeaveNothing(t *testing.T) {
	t.Parallel()
	witness, s := newSession(t), computer.NewServer(t, "IDLE_TIMEOUT=3s").NewSession(t)
	asRoot, rootRuns := sleeper()
	inBackground, backgroundRuns := sleeper()
	file := keptFile(t, s.MustCall("shell", args{"command": "seq 20000"}))
	witness.Shell("seq 20000 | cmp - " + file)
	s.OnTerminal("sudo nohup "+asRoot+" >/dev/null & echo started; bash", "started")
	s.MustCall("shell", args{"command": inBackground + " & while sleep 0.5; do computer read; done", "background": true})
	witness.Await(rootRuns + " && " + backgroundRuns)

	witness.Await(fmt.Sprintf("! %s && ! %s && ! test -e $(dirname %s)", rootRuns, backgroundRuns, file))
	s.MustFail("shell_job", args{"job": "j1"}, "idle", "start_computer")
}

// keptFile returns the file of output that a reply names.
func keptFile(t *testing.T, reply harness.Reply) string {
	t.Helper()
	const folder = "/tmp/.computerd/"
	_, rest, _ := strings.Cut(reply.Contains(folder).Text(), folder)
	return folder + strings.Fields(rest)[0]
}

// It has a computer of its own, since it installs software and then replaces the container.
func TestWhatIsInstalledWorksAndLasts(t *testing.T) {
	slow(t)
	t.Parallel()
	fresh := product.NewComputer(t)
	own := fresh.NewServer(t)
	s := own.NewSession(t)

	s.MustCall("shell", args{"command": "cowsay"}).Contains("exit code: 127\n", "apt-get install -y --no-install-recommends cowsay\n")
	s.MustCall("shell", args{"command": "sudo apt-get -qq -o Acquire::Retries=5 update && sudo apt-get install cowsay"}).Contains("terminal: true")
	apt := s.OnTerminal("sudo apt-get -o Acquire::Retries=5 install cowsay", "[Y/n]")
	apt.Type("y\n", "Setting up cowsay")
	apt.End().Contains("exit code: 0\n")
	s.Shell("cowsay")

	// Debian's own wheel of pip stands for any, so that no index is needed.
	equal(t, "pip's place", s.Shell("pip install -q --ignore-installed /usr/share/python-wheels/pip-*.whl && hash -r && which pip"), "/home/computer/.local/bin/pip")
	equal(t, "npm's place", s.Shell("NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt npm install -g vite@7.1.12 >&2 && which vite"), "/home/computer/.local/bin/vite")
	equal(t, "npm's place under sudo", s.Shell("sudo npm prefix -g"), "/usr/local")

	s.Shell("mkdir site && echo '<title>first</title>' >site/index.html")
	vite := s.InBackground("vite site --port 5199", "http://localhost:5199")
	// The page and its WebSocket go out by a shared port, and come into another computer by a host port.
	link := share(t, s, 5199)
	user := computer.NewServer(t, "HOST_PORTS="+link.Port()).NewSession(t)
	wantTitle(t, user.MustCall("open_path", args{"path": link.String()}), "first")
	s.Shell("echo '<title>second</title>' >site/index.html")
	vite.Type("", "page reload")
	awaitTitle(t, user, "second")

	harness.Docker(t, "rm", "-f", fresh.Name)
	next := own.NewSession(t)
	s.MustFail("shell_job", args{"job": vite.ID}, "restarted", "start_computer")
	next.MustFail("shell_job", args{"job": vite.ID}, "no job", "restarts")
	next.MustCall("launch_app", args{"application": "terminal"})
	next.Act(typing("pip --version; vite --version; cowsay\n"), waitFor("Debian has cowsay"))
	next.MustCall("computer_read", args{"what": "text"}).Contains("/home/computer/.local/lib", "vite/7.1.12")
}
