//go:build released

package e2e

import (
	"os/exec"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

// It needs the release's commit in this clone.
func TestTheFirstReleaseCannotOpenARestrictedComputer(t *testing.T) {
	source := harness.Folder(t)
	if out, err := exec.Command("sh", "-c", `git -C .. archive 8133df5 | tar -xC "$0" && cd "$0" && go build ./cmd/computer-mcp`, source).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	c := product.NewComputer(t)
	newer := c.Name + ":newer"
	relabel(t, imageName(t), newer, "999")
	t.Cleanup(func() { harness.Docker(t, "rmi", newer) })
	c.NewServer(t, "NETWORK=none").NewSession(t)
	describe := func() string {
		return harness.Docker(t, "ps", "--all", "--filter", "name="+c.Name, "--format", "{{.ID}} {{.Names}} {{.State}} {{.Networks}}")
	}
	for _, refusal := range []string{"does not publish the viewer's port", "not safe to start"} {
		for _, image := range []string{"", newer} {
			before, cmd := describe(), c.Command([]string{"IMAGE=" + image})
			cmd.Path = source + "/computer-mcp"
			reply := harness.Connect(t, cmd, "harness").Call(t, "start_computer", args{"title": "Old"})
			equal(t, "is refused", reply.IsError && strings.Contains(reply.Text(), refusal), true)
			equal(t, "the containers", describe(), before)
		}
		command(t, c, "stop", "--force")
	}
}
