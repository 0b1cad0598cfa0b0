package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

func onHost(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.Command("bash", "-ec", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func toComputer(host, inside string) args {
	return args{"direction": "to_computer", "host_path": host, "computer_path": inside}
}

func fromComputer(inside, host string) args {
	return args{"direction": "from_computer", "host_path": host, "computer_path": inside}
}

func overwriting(request args, value any) args {
	request["overwrite"] = value
	return request
}

func TestTransferRoundTrip(t *testing.T) {
	s, dir := newSession(t), t.TempDir()
	onHost(t, dir, `mkdir -p d/empty d/locked; head -c 9000000 /dev/urandom > d/big; echo x > 'd/locked/語 é'; chmod 750 d/big; chmod 555 d/locked
		ln -s nowhere d/dangling; ln -s /etc d/absolute; mkfifo d/pipe; touch -d 2001-02-03 d/big d/empty d`)
	t.Cleanup(func() { onHost(t, dir, "chmod -R u+w .") })
	const describe = `find . ! -type p -printf '%p %y %m %T@ %l\n' | LC_ALL=C sort; sha256sum big`
	want := onHost(t, dir+"/d", describe)

	s.MustCall("file_transfer", toComputer(dir+"/d", ".")).Contains("copied to "+s.Shell("pwd")+"/d\n", "2 files, 3 folders, 2 links, 9000002 bytes", `"pipe": it is a pipe`)
	equal(t, "in the computer", s.Shell("cd d; "+describe), want)
	s.MustFail("file_transfer", overwriting(toComputer(dir+"/d", "."), "false"), "/d already exists", "overwrite")
	s.MustCall("file_transfer", overwriting(toComputer(dir+"/d", "."), "true"))
	s.MustCall("file_transfer", fromComputer("d", dir+"/new/back")).Contains("copied to " + dir + "/new/back\n")
	equal(t, "back on the host", onHost(t, dir+"/new/back", describe), want)
}

func TestTransferErrors(t *testing.T) {
	s, dir := newSession(t), t.TempDir()
	onHost(t, dir, "touch 'Shot 1\u202fPM.png'; mkdir out sibling")
	s.Shell("touch Report.txt; mkdir d; ln -s ../../sibling d/l; mkfifo pipe")
	s.MustFail("file_transfer", toComputer(dir+"/Shot 1 PM.png", "."), "does not exist", `\u202f`)
	s.MustFail("file_transfer", toComputer(dir+"/out", "/etc/new"), "/etc/new", "sudo")
	s.MustFail("file_transfer", fromComputer("report.txt", dir), "Report.txt")
	s.MustFail("file_transfer", fromComputer("pipe", dir), "is a pipe")
	server.Attach(t, "nope").MustFail("file_transfer", fromComputer("x", dir), "start_computer")

	s.MustCall("file_transfer", fromComputer("d", dir+"/out"))
	s.Shell("rm d/l; mkdir d/l; touch d/l/x")
	s.MustFail("file_transfer", overwriting(fromComputer("d", dir+"/out"), true), "d/l is a file or link")
	equal(t, "sibling", onHost(t, dir, "ls -A sibling"), "")
}

func TestTransferFromAReadOnlyFolder(t *testing.T) {
	elsewhere := *computer
	elsewhere.Dir = "/dev/pts" // not even root can write here
	s := elsewhere.NewServer(t).NewSession(t)
	s.MustFail("file_transfer", fromComputer("/etc/hostname", "out.txt"), "/dev/pts/out.txt", "~/Downloads")
}

func TestTransferGuardsTheHost(t *testing.T) {
	home := t.TempDir()
	onHost(t, home, "mkdir .ssh work; echo secret > .ssh/id; echo a > work/a; ln -s ../.ssh work/keys")
	t.Setenv("DOCKER_CONFIG", os.ExpandEnv("$HOME/.docker"))
	t.Setenv("HOME", home)
	s := computer.NewServer(t).NewSession(t)
	s.MustCall("set_cwd", args{"path": s.Shell("mktemp -d")})
	s.MustFail("file_transfer", toComputer("~/work/keys/id", "."), "~/.ssh", "HOST_ROOTS")
	s.MustCall("file_transfer", toComputer("~", "home")).Contains(`".ssh": ~/.ssh is a credential`)
	s.Shell("test ! -e home/.ssh && mkdir -p back/.ssh && touch back/.ssh/new back/.bashrc back/fine && ln -s work back/.config")
	s.MustFail("file_transfer", fromComputer("back/.bashrc", "~"), "~/.bashrc")
	s.MustCall("file_transfer", overwriting(fromComputer("back/.", "~"), true)).Contains("skipped 3")
	equal(t, "home", onHost(t, home, "ls -A .ssh; ls -d fine; ! ls -d .bashrc .config 2>/dev/null"), "id\nfine")

	confined := computer.NewServer(t, "HOST_ROOTS=~/.ssh").Attach(t, s.ID)
	confined.MustCall("file_transfer", toComputer("~/.ssh/id", "."))
	confined.MustFail("file_transfer", toComputer("~/work/a", "."), "outside COMPUTER_MCP_HOST_ROOTS")
	confined.MustFail("file_transfer", fromComputer("id", "~/work/new/id"), "outside COMPUTER_MCP_HOST_ROOTS")
	computer.NewServer(t, "HOST_ROOTS=relative").Attach(t, s.ID).MustFail("file_transfer", toComputer("~/work/a", "."), "COMPUTER_MCP_HOST_ROOTS")
}

func TestCancelledTransferLeavesNothing(t *testing.T) {
	s, dir := newSession(t), t.TempDir()
	onHost(t, dir, "mkdir out; truncate -s 8G big")
	s.Shell("mkdir in; truncate -s 8G big")
	busy := map[string]func() bool{
		"to_computer": func() bool {
			return s.Shell(`ls -l /proc/$(pgrep -of '^computerd serve')/fd | grep -c "$PWD/in/"; true`) != "0"
		},
		"from_computer": func() bool {
			return strings.Contains(onHost(t, dir, fmt.Sprintf("ls -l /proc/%d/fd || true", server.Process.Pid)), dir+"/out/")
		},
	}
	for _, request := range []args{toComputer(dir+"/big", "in"), fromComputer("big", dir+"/out")} {
		writing := busy[request["direction"].(string)]
		ctx, cancel := context.WithCancel(t.Context())
		go func() { _, _ = s.Try(ctx, "file_transfer", request) }()
		harness.Eventually(t, "the copy to begin", writing)
		cancel()
		harness.Eventually(t, "the copy to stop", func() bool { return !writing() })
	}
	equal(t, "left behind", s.Shell("ls -A in")+onHost(t, dir, "ls -A out"), "")
	s.Shell("rm big")
}

// A large file has a stream of its own, on which a refusal comes while the sender is still writing.
func TestALargeFileArrivesOrSaysWhyNot(t *testing.T) {
	s, dir := newSession(t), t.TempDir()
	onHost(t, dir, "head -c 999999 /dev/urandom > big; truncate -s 130M big; head -c 777 /dev/urandom >> big")
	s.MustCall("file_transfer", toComputer(dir+"/big", ".")).Contains("136315657 bytes")
	equal(t, "the copy", s.Shell("cksum big"), onHost(t, dir, "cksum big"))
	for range 3 {
		s.MustFail("file_transfer", toComputer(dir+"/big", "."), "already exists")
		s.MustFail("file_transfer", toComputer(dir+"/big", "/etc/new"), "/etc/new", "sudo")
		server.Attach(t, "nope").MustFail("file_transfer", toComputer(dir+"/big", "."), "start_computer")
	}
	s.Shell("rm big")
}
