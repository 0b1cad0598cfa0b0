//go:build unix

package e2e

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"computer-mcp/e2e/harness"
)

func TestNoEngineAndBadSettingsAreNamed(t *testing.T) {
	c, socket := product.NewComputer(t), harness.Folder(t)+"/engine.sock"
	c.Env = []string{"DOCKER_HOST=unix://" + socket}
	for _, name := range []string{"setup", "status", "view", "logs", "stop", "remove"} {
		wantText(t, failingCommand(t, c, name), socket, "DOCKER_HOST", "start it")
	}
	report := failingCommand(t, c, "status", "--memory", "lots", "--cpus", "many")
	wantText(t, report, "version:", "COMPUTER_MCP_MEMORY", "COMPUTER_MCP_CPUS")
	equal(t, "problems", strings.Count(report, "problem:"), 3)
}

func TestNoPermissionOnTheSocketNamesTheFix(t *testing.T) {
	c, socket := product.NewComputer(t), harness.Folder(t)+"/engine.sock"
	c.Env = []string{"DOCKER_HOST=unix://" + socket}
	harness.Listen(t, "unix", socket)
	succeed(t, os.Chmod(socket, 0))
	cmd := c.Command(nil, "setup")
	cmd.Stderr = nil
	if os.Getuid() == 0 { // whom no mode keeps out
		succeed(t, os.Chmod(filepath.Dir(product.Binary), 0o755))
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	out, _ := cmd.CombinedOutput()
	wantText(t, string(out), "no permission", socket, "usermod -aG docker")
}

func TestFullDiskNamesTheFix(t *testing.T) {
	const full = "mkdir /var/lib/docker/tmp/1: no space left on device"
	for step, pulled := range map[string]string{"pulling the base": `{"errorDetail": {"message": "` + full + `"}}`, "building the image": "{}"} {
		c, l := product.NewComputer(t), harness.Listen(t, "unix", harness.Folder(t)+"/engine.sock")
		c.Env = []string{"DOCKER_HOST=unix://" + l.Addr().String(), "XDG_CACHE_HOME=" + t.TempDir()} // a build lock of its own
		engine := http.NewServeMux()
		engine.HandleFunc("/_ping", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Api-Version", "1.41") })
		engine.HandleFunc("/v1.41/images/json", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "[]") })
		engine.HandleFunc("/v1.41/images/create", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, pulled) })
		engine.HandleFunc("/v1.41/build", func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			http.Error(w, full, http.StatusInternalServerError)
		})
		go func() { _ = http.Serve(l, engine) }()
		wantText(t, failingCommand(t, c, "setup"), "disk is full", "docker system df")
		c.NewServer(t).Call(t, "start_computer", args{"title": "Test"}).Contains(step, "disk is full")
	}
}
