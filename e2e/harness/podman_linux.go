package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// Podman's default resource limits are above the hard ones of some machines.
const containersConf = `[containers]
default_ulimits = ["nofile=%[2]d:%[2]d", "nproc=8192:8192"]
[engine]
static_dir = "%[1]s/static"
tmp_dir = "%[1]s/tmp"
volume_path = "%[1]s/volumes"
cgroup_manager = "cgroupfs"
events_logger = "file"
[network]
network_backend = "netavark"
network_config_dir = "%[1]s/networks"
`

const storageConf = `[storage]
driver = "overlay"
runroot = "%[1]s/run"
graphroot = "%[2]s"
rootless_storage_path = "%[2]s"
`

// Podman is a service of the test's own. Only its images outlast it, in the user's cache folder.
type Podman struct {
	Host string // for DOCKER_HOST
	pid  int
}

// StartPodman starts the service. As root it gets a network namespace, which keeps its bridges and firewall
// rules from Docker's. Rootless Podman has one anyway.
func StartPodman(t T) *Podman {
	t.Helper()
	cache, err := os.UserCacheDir()
	must(t, err)
	var files syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &files))
	dir := Folder(t)
	WriteFile(t, dir+"/containers.conf", fmt.Sprintf(containersConf, dir, files.Max))
	WriteFile(t, dir+"/storage.conf", fmt.Sprintf(storageConf, dir, filepath.Join(cache, "computer-mcp", "podman")))

	p := &Podman{Host: "unix://" + dir + "/sock"}
	// The shell cleans up when its input ends, and so also after a panic or a test timeout.
	script := `podman system service --time 0 "$1" 2>"$2/log" & trap '' INT TERM HUP; read -r _; podman rm -aft 0; kill $!; wait`
	command := []string{"sh", "-c", script, "sh", p.Host, dir}
	if os.Getuid() == 0 {
		command[2] = "ip link set lo up; " + script
		command = append([]string{"unshare", "--net", "--mount"}, command...)
	}
	service := exec.Command(command[0], command[1:]...)
	service.Env = append(os.Environ(), "CONTAINERS_CONF="+dir+"/containers.conf", "CONTAINERS_STORAGE_CONF="+dir+"/storage.conf")
	alive, err := service.StdinPipe()
	must(t, err)
	must(t, service.Start())
	t.Cleanup(func() { _ = alive.Close(); _ = service.Wait() })
	p.pid = service.Process.Pid
	Eventually(t, "Podman to answer", func() bool {
		if log, _ := os.ReadFile(dir + "/log"); strings.Contains(string(log), "Error: ") || strings.Contains(string(log), "not found") {
			t.Fatalf("podman: %s", log)
		}
		return exec.Command("docker", "-H", p.Host, "version").Run() == nil
	})
	return p
}

// Load copies an image from the tests' engine unless Podman has it, and drops those of earlier runs.
func (p *Podman) Load(t T, image string) {
	t.Helper()
	id := Docker(t, "image", "inspect", "--format", "{{.Id}}", image)
	had := strings.Fields(Docker(t, "-H", p.Host, "images", "--quiet", "--no-trunc"))
	if !slices.Contains(had, id) {
		output(t, exec.Command("sh", "-c", `docker save "$1" | docker -H "$2" load`, "sh", image, p.Host))
	}
	loaded := Docker(t, "-H", p.Host, "image", "inspect", "--format", "{{.Id}}", image)
	for _, old := range slices.Compact(had) {
		if old != loaded {
			Docker(t, "-H", p.Host, "rmi", "--force", old)
		}
	}
}

// Beside returns the words that run a command where Podman publishes its ports.
func (p *Podman) Beside() []string {
	if os.Getuid() != 0 {
		return nil
	}
	return []string{"nsenter", "--net", "--target", strconv.Itoa(p.pid)}
}
