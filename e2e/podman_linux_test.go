package e2e

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

func TestPodman(t *testing.T) {
	slow(t)
	podman := harness.StartPodman(t)
	podman.Load(t, statusOf(t, computer).Image.Name)
	c := product.NewComputer(t)
	c.Env = []string{"DOCKER_HOST=" + podman.Host, "COMPUTER_MCP_CPUS=1.9"}
	s := mainJob(t, c)
	wantViewerPage(t, s.Viewer, podman.Beside()...)
	equal(t, "seccomp", s.Shell(`awk '/^Seccomp:/ {print $2}' /proc/self/status`), "2")
	got := statusOf(t, c)
	equal(t, "sandbox", got.Sandbox, statusOf(t, computer).Sandbox)
	wantText(t, got.Engine.Version, "Podman")
	equal(t, "warnings", strings.Join(got.Warnings, "\n"), "")
	wantText(t, command(t, c, "logs"), "is ready")

	command(t, c, "stop", "--force")
	// In its own network namespace, as in a virtual machine, the engine does not see this listener.
	harness.Listen(t, "tcp", fmt.Sprint("127.0.0.1:", c.PortBase))
	moved := c.NewServer(t).NewSession(t)
	equal(t, "the link has left the taken port", moved.Viewer != s.Viewer, true)
	wantViewerPage(t, moved.Viewer, podman.Beside()...)
	equal(t, "home after a stop", moved.Shell("ls form.html"), "form.html")

	command(t, c, "stop", "--force")
	newer := "localhost/" + c.Name + ":newer"
	commit := exec.Command("podman", "--url", podman.Host, "commit", "--change", "LABEL=computer-mcp.version=999.0.0", c.Name, newer)
	if out, err := commit.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	upgrader := c.NewServer(t, "IMAGE="+newer)
	upgrader.Call(t, "start_computer", args{"title": "Upgrade"}).OK().Contains("was upgraded")
	equal(t, "home after an upgrade", upgrader.NewSession(t).Shell("ls form.html"), "form.html")

	command(t, c, "stop", "--force")
	restricted := c.NewServer(t, "NETWORK=none").NewSession(t)
	restricted.MustCall("shell", args{"command": "ls /sys/class/net | grep eth; curl -s http://site.test"}).Contains("--- stdout ---\nThe computer's", "as NETWORK is none (")
	wantViewerPage(t, restricted.Viewer, podman.Beside()...)
	wantText(t, command(t, c, "remove", "--home", "--force"), ".gateway", "network", "volume")
	harness.Docker(t, "-H", podman.Host, "rmi", newer)
}
