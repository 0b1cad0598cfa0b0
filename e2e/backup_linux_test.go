package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"computer-mcp/e2e/harness"
)

const (
	oddHome = `mkdir -p odd/{empty,locked/in,many} && cd odd
		echo secret >locked/in/file; chmod 400 locked/in/file; chmod 500 locked/in; chmod 0 locked
		echo a >tool; chmod 4751 tool; ln tool hard; ln -s tool soft; ln -s /etc/passwd out; ln -s ../none dangling; mkfifo pipe
		for name in $'new\nline' ' -space ' 'a\b*?"' é e$'\u0301' $'\xff\xfe' CON $(printf %0255d); do echo "$name" >./"$name"; done
		deep=$(printf 'folder-%03d/' $(seq 40)); mkdir -p $deep; touch -d '1969-01-02 03:04:05.678' $deep/old
		truncate -s 20G sparse; echo middle | dd of=sparse bs=1M seek=9000 conv=notrunc status=none
		sudo sh -c 'echo root >roots; chmod 600 roots; mkdir -m 700 theirs; echo x >theirs/x; chown -R 33:44 theirs'
		python3 -c 'import socket; socket.socket(socket.AF_UNIX).bind("../socket"); import os; os.setxattr("tool", "user.a", b"b")
for n in range(100_000): open(f"many/{n}", "w").write("" if n % 100 else str(n))'`
	fingerprint = `cd ~/odd && sudo find . -printf '%p %y %m %U:%G %T@ %n %l\0' | sort -z | sha256sum
		sudo tar c --sort=name --exclude=sparse . | sha256sum; python3 -c 'import os; print(os.getxattr("tool", "user.a"))'
		stat -c %s sparse; test $(du -k sparse | cut -f1) -lt 100 && dd if=sparse bs=1M skip=9000 count=1 status=none | tr -d '\0'`
)

// shellOut runs a script on this machine, in the folder.
func shellOut(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.Command("bash", "-eo", "pipefail", "-c", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %.2000s", script, err, out)
	}
	return string(out)
}

func TestABackupBringsBackAllOfHome(t *testing.T) {
	t.Parallel()
	c, dir := product.NewComputer(t), harness.Folder(t)
	file := filepath.Join(dir, "my home.tar.zst")
	wantText(t, failingCommand(t, c, "backup", file), "no computer named")
	on := c.NewServer(t)
	s := on.NewSession(t)
	c.ServeFixtures(t)
	c.Exec(t, "set -e; cd\n"+oddHome)
	want := c.Exec(t, fingerprint)
	s.InBackground(`mkdir busy; echo busy; while :; do mkdir -p busy/a/b; touch busy/a/b/{1..20}; rm -r busy/a; done &
		head -c 20M /dev/zero >log; while :; do echo . >>log; done`, "busy")
	visit(s, "saved", "cookies")
	// The backup comes at once, before the browser would have passed these on.
	evaluate(s, `document.cookie = 'login=1'; localStorage.token = 1`)
	wantText(t, command(t, c, "backup", file), "saving: ", "Saved the home folder", "may be partial:\n  ~/log\n")
	equal(t, "mode", must(os.Stat(file)).Mode(), 0o600)
	wantText(t, shellOut(t, dir, `tar -xOf my*.zst --occurrence computer-mcp-backup.json computer/odd/roots; ls -A`), `{"version":1,`, "}root\nmy home.tar.zst\n")

	exchange(s, "login=2")
	c.Exec(t, "echo later >~/later; sudo rm -r ~/odd/{roots,locked}")
	wantText(t, failingCommand(t, c, "restore", file), "in use", "--force", "Nothing was changed")

	command(t, c, "stop", "--force")
	wantText(t, failingCommand(t, c, "restore", file), "holds files", "--force", "Nothing was changed")
	wantText(t, command(t, c, "restore", "--force", file), "checking: ", "restoring: ", "Restored the home folder")
	equal(t, "it runs", running(t, c), false)
	again := on.NewSession(t)
	equal(t, "home", c.Exec(t, fingerprint), want)
	equal(t, "what is left", c.Exec(t, "ls -A ~ | grep -e later -e restore -e socket; stat -c %U:%a ~/.computer-mcp{,/site-data,/logins.json}"), "computer:700\ncomputer:700\ncomputer:600")
	equal(t, "the viewer key", viewerKey(again.Viewer), viewerKey(s.Viewer))
	c.ServeFixtures(t)
	again.Observe() // so that the next is a screen whose profile has never had them
	other := on.NewSession(t)
	wantTitle(t, visit(other, "saved", "cookies"), "[login=1]")
	equal(t, "localStorage", evaluate(other, "localStorage.token"), "1")
}

// pausingTar stops in the middle of an archive, until it is told to go on.
const pausingTar = `sudo install /dev/stdin /usr/local/bin/tar <<'END'
#!/bin/sh
{ dd bs=1M count=5 iflag=fullblock status=none; touch /tmp/half; until rm /tmp/go 2>/dev/null; do sleep 0.05; done; cat; } | /usr/bin/tar "$@"
END`

func TestAKillInTheMiddleOfARestoreLeavesTheOldHome(t *testing.T) {
	t.Parallel()
	c, file := product.NewComputer(t), filepath.Join(harness.Folder(t), "home.tar.zst")
	c.NewServer(t).NewSession(t).Shell("head -c 30M /dev/urandom >saved")
	command(t, c, "backup", file)
	want := c.Exec(t, pausingTar+"\nmv ~/saved ~/later; ls -A ~; sha256sum ~/later")
	for _, kill := range []func(*os.Process){
		func(restore *os.Process) { _ = restore.Kill() },
		func(restore *os.Process) { _ = restore.Signal(syscall.SIGINT) },
		func(*os.Process) { harness.Docker(t, "kill", c.Name) },
	} {
		var said bytes.Buffer
		restore := c.Command(nil, "restore", "--force", file)
		restore.Stderr = &said
		succeed(t, restore.Start())
		c.Exec(t, "timeout 60 sudo sh -c 'until rm /tmp/half 2>/dev/null; do sleep 0.05; done'")
		kill(restore.Process)
		_ = exec.Command("docker", "exec", c.Name, "touch", "/tmp/go").Run() // the computer may be gone
		_ = restore.Wait()
		if restore.ProcessState.Exited() {
			wantText(t, said.String(), "Nothing was changed")
		}
		harness.Eventually(t, "the old home alone", func() bool { return c.Exec(t, "ls -A ~; sha256sum ~/later") == want })
	}
}

func TestABadArchiveOrAFullDiskChangesNothing(t *testing.T) {
	t.Parallel()
	c, dir := product.NewComputer(t), harness.Folder(t)
	harness.Docker(t, "volume", "create", "--label", "computer-mcp.name="+c.Name, "-o", "type=tmpfs", "-o", "device=tmpfs", "-o", "o=size=30m,uid=20900", c.Name+"-home")
	s := c.NewServer(t).NewSession(t)
	s.Shell("head -c 20M /dev/urandom >work")
	const look = "ls -A ~; sha256sum ~/work"
	want, good := c.Exec(t, look), filepath.Join(dir, "good")
	command(t, c, "backup", good)
	shellOut(t, dir, `head -c 9000000 good >cut; head -c -2 good >nearly; : >empty; echo some notes >notes; tar cf foreign --zstd notes
		cp good flipped; echo x | dd of=flipped bs=1 seek=9000000 conv=notrunc
		zstd -d <good >plain; head -c 1024 plain | zstd >recut
		echo '{"version": 2, "release": "9.0.0"}' >computer-mcp-backup.json; tar cf later --zstd computer-mcp-backup.json
		echo '{"version": 1}' >computer-mcp-backup.json; mkdir computer; ln -s /home/computer computer/link
		hostile() { tar cPf $1 --zstd --transform "s,^notes,$2," computer-mcp-backup.json computer notes; }
		hostile up computer/../../../work; hostile through computer/link/work; hostile absolute /home/computer/work`)

	missing := product.NewComputer(t)
	for name, words := range map[string]string{
		"cut": "cut short", "nearly": "cut short", "recut": "cut short", "flipped": "damaged", "later": "upgrade computer-mcp", "none": "no such file", "computer": "no plain file",
		"empty": "no backup", "notes": "no backup", "foreign": "no backup", "plain": "no backup",
	} {
		wantText(t, failingCommand(t, missing, "restore", "--force", filepath.Join(dir, name)), words)
	}
	equal(t, "the computer that they were for", statusOf(t, missing).State, "missing")
	for name, words := range map[string]string{"good": "disk is full", "up": "cannot be unpacked", "through": "cannot be unpacked", "absolute": "cannot be unpacked"} {
		wantText(t, failingCommand(t, c, "restore", "--force", filepath.Join(dir, name)), words, "Nothing was changed")
		equal(t, "home after "+name, s.Shell(look), want)
	}

	wantText(t, failingCommand(t, c, "backup", filepath.Join(dir, "notes")), "no earlier backup")
	wantText(t, failingCommand(t, c, "backup", filepath.Join(dir, "no/folder")), "choose a folder that exists")
	// The disk has room for the earlier backup, and not for a second beside it.
	full := c.Command(nil)
	full.Path, full.Dir, full.Stderr = "/bin/sh", dir, nil
	full.Args = []string{"sh", "-c", `exec unshare -rm sh -c 'mount -t tmpfs -o size=30m none computer && cp good computer &&
		! "$0" backup computer/good && cmp good computer/good && ls -A computer' "$0"`, product.Binary}
	out, err := full.CombinedOutput()
	wantText(t, string(out), "was not written: no space left on device", "has room\ngood\n")
	succeed(t, err)

	s.Shell("cat /dev/zero >filler; true")
	wantText(t, command(t, c, "backup", good), "Saved")
}
