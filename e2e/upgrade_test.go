package e2e

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"computer-mcp/e2e/harness"
)

// relabel makes an image that is the given one but for its version.
func relabel(t *testing.T, from, to, version string) {
	t.Helper()
	build := exec.Command("docker", "build", "--quiet", "--tag", to, "-")
	build.Env = append(os.Environ(), "DOCKER_BUILDKIT=0")
	build.Stdin = strings.NewReader(fmt.Sprintf("FROM %s\nLABEL computer-mcp.version=%s test=%s\n", from, version, to))
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

// killDuringStart kills the server when the engine reports the event, and so with its next request under way.
func killDuringStart(t *testing.T, c *harness.Computer, doomed *harness.Server, event string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	events := exec.CommandContext(ctx, "docker", "events", "--since", time.Now().Format(time.RFC3339Nano),
		"--filter", "type=container", "--filter", "label=computer-mcp.name="+c.Name, "--filter", "event="+event)
	out, err := events.StdoutPipe()
	succeed(t, err)
	succeed(t, events.Start())
	defer func() { cancel(); _ = events.Wait() }()
	go func() { _, _ = doomed.Try(ctx, "start_computer", args{"title": "Doomed"}) }()
	if _, err := bufio.NewReader(out).ReadString('\n'); err != nil {
		t.Fatalf("the upgrade came to no %s: %v", event, err)
	}
	succeed(t, doomed.Process.Kill())
}

func TestALoginOutlastsUpgradesWhoseServersAreKilled(t *testing.T) {
	t.Parallel()
	c := product.NewComputer(t)
	first := c.NewServer(t).NewSession(t)
	c.ServeFixtures(t)
	visit(first, "upgraded", "cookies?set=login%3D1%3BHttpOnly")
	first.Await("grep -q login ~/.computer-mcp/logins.json")
	base := statusOf(t, c).Image.Name

	var images []string
	t.Cleanup(func() {
		command(t, c, "remove", "--force")
		harness.Docker(t, append([]string{"rmi"}, images...)...)
	})
	s := first
	for i, event := range []string{"create", "start", "rename", "destroy"} {
		command(t, c, "stop", "--force")
		image := fmt.Sprintf("%s:%d", c.Name, i)
		relabel(t, base, image, fmt.Sprintf("999.0.%d", i))
		images = append(images, image)
		killDuringStart(t, c, c.NewServer(t, "IMAGE="+image), event)

		s = c.NewServer(t, "IMAGE="+image).NewSession(t)
		equal(t, "the containers after a kill at "+event,
			harness.Docker(t, "ps", "--all", "--filter", "name="+c.Name, "--format", "{{.Names}} {{.Image}}"), c.Name+" "+image)
		equal(t, "the viewer's link", s.Viewer, first.Viewer)
	}
	c.ServeFixtures(t)
	visit(s, "upgraded", "cookies")
	awaitTitle(t, s, "[login=1]")
}
