package e2e

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

// All traffic in these tests is among their own containers.

// fetchEverything uses each program that must work with no set-up.
const fetchEverything = `set -e; cd "$(mktemp -d)"
curl -fsS http://site.test/name https://site.test/name
wget -q https://site.test/name
git clone -q https://site.test/repo.git
python3 -c 'import urllib.request; urllib.request.urlopen("https://site.test/name")'
pip download -q --no-index --find-links https://site.test/wheels/ pip
npm install --no-audit --no-update-notifier https://site.test/tiny.tgz
echo 'deb [trusted=yes] https://site.test/ ./' >site.list
apt="sudo apt-get -qq -o Dir::Etc::SourceList=$PWD/site.list -o Dir::Etc::SourceParts=/nowhere"
$apt update && $apt install --reinstall tiny`

func wantEveryProgramToWork(t *testing.T, s *harness.Session) {
	t.Helper()
	lacks(t, s.MustCall("shell", args{"command": fetchEverything}).Contains("exit code: 0\n").Text(), "refused")
	opened := s.MustCall("open_path", args{"path": "https://site.test/"})
	wantTitle(t, opened, "site, online: true")
	lacks(t, opened.Text(), "refused")
}

func imageName(t *testing.T) string { return statusOf(t, computer).Image.Name }

func TestARestrictionHoldsAgainstRoot(t *testing.T) {
	t.Parallel()
	c := product.NewComputer(t)
	site := c.NewSite(t, imageName(t), "site.test", "turns.wild.test")
	inner := c.NewSite(t, imageName(t), "inner.test")
	settings := []string{"NETWORK=allowed", "ALLOW=site.test,*.wild.test," + site.Address + ":80", "CA_FILE=" + site.Authority()}
	own := c.NewServer(t, settings...)
	own.Call(t, "start_computer", args{"title": "Rules"}).OK().Contains("restricts the network: NETWORK=allowed ALLOW=*.wild.test,")
	s, bystander := own.NewSession(t), own.NewSession(t)
	wantEveryProgramToWork(t, s)
	s.Shell("ssh -v site.test 2>&1 | grep 'remote software version TheSite'")
	wantViewerPage(t, s.Viewer)
	wantScreenStream(t, s.Viewer)
	_, secret, _ := strings.Cut(s.Viewer, "#key=")
	_, err := snapshot(t, c.PortBase+1, secret[:8])
	succeed(t, err)

	const unlisted = "inner.test:%d, which is not in ALLOW (ALLOW=inner.test:%[1]d)"
	s.MustCall("shell", args{"command": "sudo curl -fsSL 'http://site.test/to?http://inner.test/'; ssh inner.test"}).
		Contains(fmt.Sprintf(unlisted, 80), fmt.Sprintf(unlisted, 22))
	s.MustCall("open_path", args{"path": "http://site.test/to?https://inner.test/"}).Contains("failed to load", fmt.Sprintf(unlisted, 443))
	lacks(t, bystander.MustCall("shell", args{"command": "true"}).Text(), "inner.test")
	wantText(t, command(t, c, "status"), "NETWORK=allowed", "ALLOW=inner.test:443 would allow it")

	person := newSession(t)
	link := computer.NewServer(t, fmt.Sprint("HOST_PORTS=", c.PortBase)).NewSession(t)
	person.MustCall("open_path", args{"path": s.Viewer})
	person.Act(args{"kind": "click", "target": "Network: 3 refused"}, waitFor("ALLOW=inner.test:22"))
	link.MustCall("end_session", nil)

	equal(t, "a name with an allowed address", s.Shell("curl -fsS -H 'Connection: close' -p http://turns.wild.test/name"), site.Name)
	site.Rename("site.test")
	inner.Rename("inner.test", "turns.wild.test")
	s.MustCall("shell", args{"command": "curl -fsS -p http://turns.wild.test/name"}).Contains("turns.wild.test:80, which resolves to a private address")

	// Root's own ways out, with the server gone.
	succeed(t, own.Process.Kill())
	inner.Address = strings.Fields(inner.Run("hostname -i"))[0]
	escape := func() {
		t.Helper()
		equal(t, "what got out", harness.Docker(t, "exec", "--user", "root", c.Name, "bash", "-c", `exec 2>/dev/null; to=`+inner.Address+`
			ls /sys/class/net | grep -vx lo | grep '^eth'
			ip link add out type dummy && echo an interface
			touch /run/gateway/file && echo a file
			curl -fsm 5 http://$to/name
			curl -fsm 5 --unix-socket /run/gateway/proxy.sock --request-target http://$to/name http://site.test/
			curl -fsm 5 -px 127.0.0.1:20899 http://$to/name http://inner.test/name
			echo question >/dev/udp/$to/53 && echo a datagram
			echo "nameserver $to" >/etc/resolv.conf; getent hosts secret.inner.test
			echo nameserver 127.0.0.11 >/etc/resolv.conf; getent hosts inner.test; true`), "")
		equal(t, "what the other container heard", inner.Heard(), 0)
	}
	escape()
	equal(t, "what is allowed", c.Exec(t, "curl -fsS -x 127.0.0.1:20899 http://site.test/name"), site.Name)

	s = c.NewServer(t).NewSession(t)
	harness.Docker(t, "kill", c.Name+".gateway")
	escape()
	s.MustCall("shell", args{"command": "curl -fsS http://site.test/name"}).Contains("its gateway has stopped")
	wantText(t, failingCommand(t, c, "status"), "gateway is not running")
	c.NewServer(t).NewSession(t)
	equal(t, "the site, once the gateway is back", s.Shell("curl -fsS http://site.test/name"), site.Name)
	wantViewerPage(t, s.Viewer)

	command(t, c, "stop", "--force")
	c.NewServer(t, "NETWORK=public").NewSession(t).MustCall("shell", args{"command": "curl -s http://inner.test/ http://" + inner.Address}).
		Contains("inner.test:80, which resolves to a private address", inner.Address+":80, which is a private address")
	escape()
	site.Run("curl -fsS http://inner.test/name; echo question >/dev/udp/inner.test/53")
	harness.Eventually(t, "the other container to hear one that is not restricted", func() bool { return inner.Heard() == 2 })
}

func runningParts(t *testing.T, c *harness.Computer) string {
	return harness.Docker(t, "ps", "--filter", "name="+c.Name, "--format", "{{.Names}}")
}

func TestARestrictionLastsUntilTheSettingLiftsIt(t *testing.T) {
	t.Parallel()
	c := product.NewComputer(t)
	start := func(settings ...string) harness.Reply {
		t.Helper()
		return c.NewServer(t, settings...).Call(t, "start_computer", args{"title": "Test"})
	}
	refused := func(reply harness.Reply, texts ...string) {
		t.Helper()
		equal(t, "is an error", reply.Contains(texts...).IsError, true)
	}
	stop := func() {
		t.Helper()
		command(t, c, "stop", "--force")
		equal(t, "what still runs", runningParts(t, c), "")
	}
	refused(start("NETWORK=allowed", "ALLOW=a.test,http://b.test"), `"http://b.test"`)
	equal(t, "the state after a malformed rule", statusOf(t, c).State, "missing")

	link := c.NewServer(t).NewSession(t).Viewer
	refused(start("NETWORK=none"), "has NETWORK=open", "computer-mcp stop")
	stop()
	start("NETWORK=none").OK().Contains(link, "made again", "NETWORK=none")
	start("NETWORK=public").OK().Contains("more restricted than", "network: NETWORK=none")
	c.Exec(t, "touch /tmp/installed")
	stop()

	// New rules, and a taken port, cost the computer nothing.
	harness.Listen(t, "tcp", fmt.Sprint("127.0.0.1:", c.PortBase+3))
	start("NETWORK=allowed", "ALLOW=a.test").OK().Contains("ALLOW=a.test", "was taken")
	c.Exec(t, "test -e /tmp/installed")
	refused(start("NETWORK=allowed", "ALLOW=b.test"), "may allow more")
	stop()

	newer := c.Name + ":newer"
	relabel(t, imageName(t), newer, "999")
	t.Cleanup(func() {
		command(t, c, "remove", "--force")
		harness.Docker(t, "rmi", newer)
	})
	upgrader := c.NewServer(t, "IMAGE="+newer, "STOP_AFTER=1s")
	started := upgrader.Call(t, "start_computer", args{"title": "Test"}).OK().Contains("was upgraded", "(version 999)", "ALLOW=a.test")
	images := strings.Fields(harness.Docker(t, "inspect", "--format", "{{.Image}}", c.Name, c.Name+".gateway"))
	equal(t, "the gateway's image", images[1], images[0])
	upgrader.Attach(t, strings.Fields(started.Text())[1]).MustCall("end_session", nil)
	harness.Eventually(t, "the idle stop", func() bool { return runningParts(t, c) == "" })

	killDuringStart(t, c, c.NewServer(t, "NETWORK=open"), "create")
	start().OK().Contains("ALLOW=a.test")
	harness.Docker(t, "rm", "--force", c.Name+".gateway")
	refused(start("NETWORK=public"), "held its rules, is gone")
	harness.Docker(t, "rm", "--force", c.Name) // both are now gone, as after `docker system prune`
	refused(start(), "was restricted", "a server with COMPUTER_MCP_NETWORK")
	errs := make(chan string, 3)
	for range cap(errs) {
		racer := c.NewServer(t, "NETWORK=none")
		go func() {
			reply, err := racer.Try(t.Context(), "start_computer", args{"title": "Race"})
			errs <- fmt.Sprint(reply.Text(), err)
		}()
	}
	for range cap(errs) {
		wantText(t, <-errs, "network: NETWORK=none")
	}
	stop()

	lacks(t, start("NETWORK=open").OK().Contains("made again").Text(), "restricts")
	leftovers := func() string {
		out, _ := exec.Command("sh", "-c", `docker ps -af "name=$0" --format '{{.Names}}'; docker volume ls -qf "name=$0"; docker network ls -qf "name=$0"`, c.Name).Output()
		return string(out)
	}
	lacks(t, leftovers(), "gateway")
	stop()
	start("NETWORK=none").OK()
	wantText(t, command(t, c, "remove", "--force"), c.Name+".gateway", "the network restriction")
	equal(t, "what is left", leftovers(), c.Name+"-home\n")
}

func TestACompanysProxyAndAuthority(t *testing.T) {
	slow(t)
	t.Parallel()
	c := product.NewComputer(t)
	site := c.NewSite(t, imageName(t), "proxy.test", "near.test")
	// Only the proxy knows the site's name.
	site.Run(`set -e; apt-get -qq -o Acquire::Retries=5 update && apt-get -qq -o Acquire::Retries=5 install tinyproxy-bin
		echo 127.0.0.1 site.test >>/etc/hosts
		printf 'Port 3128\nBasicAuth me s3cret-word\nConnectPort 443\nLogFile "/tmp/proxy.log"\n' >/tmp/proxy.conf; tinyproxy -c /tmp/proxy.conf`)
	company := []string{"PROXY=http://me:s3cret-word@proxy.test:3128", "NO_PROXY=near.test", "CA_FILE=" + site.Authority()}

	for _, restriction := range [][]string{nil, {"NETWORK=allowed", "ALLOW=site.test,near.test"}} {
		s := c.NewServer(t, append(restriction, company...)...).NewSession(t)
		c.NewServer(t, "PROXY=proxy.test:81").NewSession(t) // another server's is not this session's
		wantEveryProgramToWork(t, s)
		equal(t, "a name in NO_PROXY", s.Shell("curl -fsS http://near.test/name"), site.Name)
		lacks(t, site.Run("cat /tmp/proxy.log"), "near.test")
		lacks(t, s.Shell(`env; sudo cat /proc/[0-9]*/{environ,cmdline} 2>/dev/null | tr '\0' '\n' | grep -a 3128; sudo grep -rsl s3cret-wor[d] /etc /tmp ~; true`), "s3cret-word")
		lacks(t, command(t, c, "logs")+command(t, c, "status"), "s3cret")
		command(t, c, "stop", "--force")
	}
	lacks(t, command(t, c, "setup", "--proxy=http://me:s3cret-word@proxy.test:3128"), "s3cret")

	s := c.NewServer(t, "NETWORK=allowed", "ALLOW=site.test", "PROXY=me:wrong@proxy.test:3128").NewSession(t)
	s.MustCall("open_path", args{"path": "https://site.test/"}).Contains("site.test:443 could not be reached: the user's proxy")
	lacks(t, s.Shell("cat /etc/ssl/certs/ca-certificates.crt /etc/chromium/policies/managed/*"), strings.Split(site.Run("cat /site/ca.pem"), "\n")[1])
}
