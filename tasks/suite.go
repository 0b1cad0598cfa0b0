package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"computer-mcp/e2e/harness"
)

//go:embed apps/*.py
var scripts embed.FS

// suite is a computer in which the applications run. The scripts in apps seed them, and word and check the tasks.
type suite struct {
	computer *harness.Computer
	server   *harness.Server
}

func startSuite(t harness.T, binary, image string) suite {
	if exec.Command("docker", "image", "inspect", image).Run() != nil {
		t.Fatalf("the engine has no image %s: make it with scripts/tasks-image.sh", image)
	}
	computer := (&harness.Product{Binary: binary}).NewComputer(t)
	s := suite{computer, computer.NewServer(t, "IMAGE="+image)}
	s.server.NewSession(t).MustCall("end_session", nil) // the first session makes the container

	dir, err := os.MkdirTemp("", "computer-mcp-tasks-")
	if err != nil {
		t.Fatalf("%v", err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := os.CopyFS(dir, scripts); err != nil {
		t.Fatalf("%v", err)
	}
	harness.Docker(t, "cp", dir+"/apps", computer.Name+":/opt/tasks")
	s.must(t, "start")
	return s
}

// script runs a command of apps/suite.py in the computer.
func (s suite) script(args ...string) (string, error) {
	cmd := exec.Command("docker", append([]string{"exec", s.computer.Name, "python3", "/opt/tasks/suite.py"}, args...)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("suite.py %s: %w\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}

func (s suite) must(t harness.T, args ...string) string {
	out, err := s.script(args...)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return out
}

// query runs a command that prints JSON.
func (s suite) query(command string, answer any) error {
	out, err := s.script(command)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(out), answer)
}
