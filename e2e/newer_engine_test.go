//go:build engines

package e2e

import (
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

// `make test-engines` runs this on each of its engines.
func TestAComputersLifeOnANewerEngine(t *testing.T) {
	c := product.NewComputer(t)
	c.Env = []string{"COMPUTER_MCP_CPUS=1.9"}
	s := mainJob(t, c)
	wantViewerPage(t, s.Viewer)
	wantScreenStream(t, s.Viewer)
	got := statusOf(t, c)
	t.Log(got.Engine.Version)
	equal(t, "sandbox", got.Sandbox, true)
	equal(t, "warnings", strings.Join(got.Warnings, "\n"), "")

	command(t, c, "stop", "--force")
	equal(t, "home after a stop", c.NewServer(t).NewSession(t).Shell("ls form.html"), "form.html")

	command(t, c, "stop", "--force")
	newer := "localhost/" + c.Name + ":newer"
	relabel(t, got.Image.Name, newer, "999.0.0")
	upgraded := c.NewServer(t, "IMAGE="+newer, "NETWORK=none").NewSession(t)
	equal(t, "the image", harness.Docker(t, "inspect", "--format", "{{.Config.Image}}", c.Name), newer)
	equal(t, "home after an upgrade", upgraded.Shell("ls form.html"), "form.html")
	upgraded.MustCall("shell", args{"command": "curl -s http://site.test"}).Contains("as NETWORK is none (")
	wantViewerPage(t, upgraded.Viewer)
	wantText(t, command(t, c, "remove", "--home", "--force"), ".gateway", "network", "volume")
	harness.Docker(t, "rmi", newer)
}
