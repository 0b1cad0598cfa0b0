package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

type statusReport struct {
	Version, State, Link string
	Engine               struct {
		Version string
		Remote  bool
	}
	Image struct {
		Name    string
		Present bool
	}
	UpgradePending, Sandbox bool
	Sessions                []struct{ Title string }
	Problems, Warnings      []string
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func runCommand(t *testing.T, c *harness.Computer, code int, words ...string) string {
	t.Helper()
	cmd := c.Command(nil, words...)
	cmd.Stderr = nil
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		t.Fatalf("%s: want exit code %d, got %v:\n%s", words, code, err, out)
	}
	return string(out)
}

func command(t *testing.T, c *harness.Computer, words ...string) string {
	t.Helper()
	return runCommand(t, c, 0, words...)
}

func failingCommand(t *testing.T, c *harness.Computer, words ...string) string {
	t.Helper()
	return runCommand(t, c, 1, words...)
}

func statusOf(t *testing.T, c *harness.Computer, flags ...string) (report statusReport) {
	t.Helper()
	succeed(t, json.Unmarshal([]byte(command(t, c, append([]string{"status", "--json"}, flags...)...)), &report))
	return report
}

func TestCommandsThroughAComputersLife(t *testing.T) {
	c := product.NewComputer(t)
	wantText(t, command(t, c, "--help"), "setup", "status", "view", "logs", "stop", "remove", "--packages")
	wantText(t, command(t, c, "--version"), statusOf(t, c).Version)
	wantText(t, failingCommand(t, c, "view"), "not running", "start_computer")
	wantText(t, failingCommand(t, c, "logs"), "no computer")
	wantText(t, command(t, c, "stop"), "not running")
	wantText(t, command(t, c, "remove"), "nothing to remove")
	equal(t, "state", statusOf(t, c).State, "missing")

	s := c.NewServer(t).NewSession(t)
	s.Shell("echo kept >note")
	wantText(t, command(t, c, "status"), "running", `"Test"`, s.Viewer, "sandbox")
	equal(t, "an upgrade is pending", statusOf(t, c).UpgradePending, false)
	other := statusOf(t, c, "--port-base", strconv.Itoa(c.PortBase+1), "--memory", "300m", "--cpus", "0.5", "--packages", "never-built")
	wantText(t, strings.Join(other.Warnings, "\n"), "PORT_BASE", "MEMORY", "300MiB", "CPUS", "computer-mcp remove")
	equal(t, "an unbuilt image is a pending upgrade", other.UpgradePending && !other.Image.Present, true)
	wantText(t, command(t, c, "logs"), "is ready")

	bin := harness.Folder(t)
	for _, opener := range []string{"xdg-open", "open"} {
		harness.WriteFile(t, bin+"/"+opener, fmt.Sprintf("#!/bin/sh\necho \"$1\" >%s/opened\n", bin))
	}
	c.Env = []string{"PATH=" + bin + ":" + os.Getenv("PATH")}
	equal(t, "the printed link", command(t, c, "view", "--open", "browser"), s.Viewer+"\n")
	harness.Eventually(t, "the link to be opened", func() bool {
		opened, _ := os.ReadFile(bin + "/opened")
		return string(opened) == s.Viewer+"\n"
	})

	wantText(t, failingCommand(t, c, "stop"), `"Test"`, "--force")
	wantText(t, failingCommand(t, c, "remove", "--home"), `"Test"`, "--force")
	s.MustCall("end_session", nil)
	harness.Docker(t, "pause", c.Name)
	wantText(t, failingCommand(t, c, "stop"), "cannot tell", "--force")
	harness.Docker(t, "unpause", c.Name)
	wantText(t, command(t, c, "stop"), "Stopped")
	wantText(t, failingCommand(t, c, "view"), "not running")
	wantText(t, command(t, c, "logs"), "stopping")
	equal(t, "state", statusOf(t, c).State, "stopped")

	wantText(t, command(t, c, "remove"), "container", "network", "kept")
	equal(t, "the note", c.NewServer(t).NewSession(t).Shell("cat note"), "kept")
	command(t, c, "remove", "--home", "--force")
	for _, kind := range [][]string{{"ps", "-a"}, {"network", "ls"}, {"volume", "ls"}} {
		equal(t, "what is left", harness.Docker(t, append(kind, "-qf", "name="+c.Name)...), "")
	}
	equal(t, "the image stays", statusOf(t, c).Image.Present, true)
}

func TestCommandsLeaveWhatIsNotOurs(t *testing.T) {
	c := product.NewComputer(t)
	harness.Docker(t, "run", "--detach", "--name", c.Name, "--network", "none", "--entrypoint", "sleep", statusOf(t, c).Image.Name, "600")
	for _, words := range [][]string{{"status"}, {"logs"}, {"stop", "--force"}, {"remove", "--force", "--home"}} {
		wantText(t, failingCommand(t, c, words...), "did not make", "COMPUTER_MCP_NAME")
	}
	equal(t, "state", harness.Docker(t, "inspect", "--format", "{{.State.Status}}", c.Name), "running")
	harness.Docker(t, "rm", "--force", c.Name)
	harness.Docker(t, "volume", "create", c.Name+"-home")
	wantText(t, failingCommand(t, c, "remove", "--home"), "did not make")
	harness.Docker(t, "volume", "inspect", c.Name+"-home")
}

func TestPackagesAreInstalled(t *testing.T) {
	slow(t)
	c := product.NewComputer(t)
	c.Env = []string{"COMPUTER_MCP_PACKAGES=hello"}
	image := statusOf(t, c).Image.Name
	_ = exec.Command("docker", "rmi", image).Run() // an interrupted run may have left it
	wantText(t, failingCommand(t, c, "setup", "--packages", "no-such-package"), "building the image failed", "no-such-package", "COMPUTER_MCP_PACKAGES")
	wantText(t, command(t, c, "setup"), "building the image, step", "--packages=hello")
	t.Cleanup(func() {
		command(t, c, "remove", "--force")
		harness.Docker(t, "rmi", image)
	})
	equal(t, "the package's output", c.NewServer(t).NewSession(t).Shell("hello"), "Hello, world!")
}
