package docker

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/api/types/network"
	"golang.org/x/sync/errgroup"

	"computer-mcp/internal/host/zone"

	"computer-mcp/internal/api"
)

func TestContainerIsConfined(t *testing.T) {
	f := newFixture(t)
	f.values["CPUS"] = "4096"
	f.start()
	b, info := f.box(), need(f.engine.Info(t.Context()))(t)
	if len(b.Mounts) != 1 || b.Mounts[0].Type != mount.TypeVolume || b.Mounts[0].Name != f.name+"-home" || b.Mounts[0].Destination != api.Home {
		t.Errorf("mounts: %+v", b.Mounts)
	}
	if len(b.NetworkSettings.Networks) != 1 || b.NetworkSettings.Networks[f.name] == nil || len(b.NetworkSettings.Ports) != 17 {
		t.Errorf("network: %+v", b.NetworkSettings)
	}
	for port, bindings := range b.NetworkSettings.Ports {
		if len(bindings) != 1 || bindings[0].HostIP != "127.0.0.1" {
			t.Errorf("%s is published at %v", port, bindings)
		}
	}
	if h := b.HostConfig; h.Memory != info.MemTotal/4*3 || *h.PidsLimit != 8192 || h.NanoCPUs != int64(info.NCPU)*1e9 {
		t.Errorf("limits: %+v", h.Resources)
	}
	for script, want := range map[string]string{
		"id -un; uname -n; echo $TZ":                          "computer\ncomputer\n" + zone.Host(),
		"grep -E '^(CapBnd|Seccomp):' /proc/self/status":      "CapBnd:\t00000000200000fb\nSeccomp:\t2",
		"df --output=size -BG /dev/shm | tail -n 1":           "2G",
		"unshare --user --map-root-user chroot / echo nested": "nested",
	} {
		if got := f.shell(script); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestRunningIsReusedAndStoppedResumes(t *testing.T) {
	f := newFixture(t)
	f.start()
	first := f.box()
	f.values["MEMORY"], f.values["PACKAGES"] = "not needed now", "nor;this"
	if notes := f.start(); notes != "" || f.box().State.StartedAt != first.State.StartedAt {
		t.Errorf("the running container was touched; notes: %q", notes)
	}
	f.stop()
	f.start()
	if now := f.box(); now.ID != first.ID || !now.State.Running || f.viewer() != "127.0.0.1:"+f.values["PORT_BASE"] {
		t.Errorf("got %s at %s, want %s", now.ID, f.viewer(), first.ID)
	}
}

// race starts several servers at once, and returns all their progress lines.
func (f *fixture) race() []string {
	f.Helper()
	var servers errgroup.Group
	lines := make([][]string, 4)
	for i := range lines {
		servers.Go(func() error {
			_, err := f.server().Start(f.Context(), func(line string) { lines[i] = append(lines[i], line) })
			return err
		})
	}
	check(f, servers.Wait())
	networks := need(f.engine.networks(f.Context(), f.name))(f)
	if containers := f.containers(f.Context()); len(containers) != 1 || len(networks) != 1 || !f.box().State.Running {
		f.Fatalf("got %d containers and %d networks", len(containers), len(networks))
	}
	return slices.Concat(lines...)
}

func TestServersRace(t *testing.T) {
	f := newFixture(t)
	builds := slices.DeleteFunc(f.race(), func(line string) bool { return line != "building the image" })
	if len(builds) != 1 {
		t.Errorf("%d servers built the image", len(builds))
	}
	// Servers of different users or machines share no locks.
	f.locks = t.TempDir
	check(t, f.engine.ContainerRemove(t.Context(), f.name, container.RemoveOptions{Force: true}))
	check(t, f.engine.NetworkRemove(t.Context(), f.name))
	f.race()
	if got := f.viewer(); got != "127.0.0.1:"+f.values["PORT_BASE"] {
		t.Errorf("the servers took each other for a taken port: %s", got)
	}
	f.stop()
	f.race()
	f.stop()
	f.occupy(0)
	f.race()
}

func TestPortTakenAtCreation(t *testing.T) {
	f := newFixture(t)
	f.occupy(api.MaxScreens)
	notes := f.start()
	port := strings.TrimPrefix(f.viewer(), "127.0.0.1:")
	if port == f.values["PORT_BASE"] || !strings.Contains(notes, "uses "+port) || strings.Contains(notes, "gone") {
		t.Errorf("viewer at %s; notes: %s", port, notes)
	}
}

func TestPortTakenWhereOnlyTheEngineCanTell(t *testing.T) {
	f := newFixture(t)
	f.occupy(3)
	d := f.driver()
	d.found.Store(&engine{Client: f.engine.Client, endpoint: endpoint{host: "ssh://elsewhere"}})
	notes := strings.Join(need(over(d).Start(t.Context(), nil))(t), "\n")
	if f.viewer() == "127.0.0.1:"+f.values["PORT_BASE"] || !strings.Contains(notes, "taken") || strings.Contains(notes, "gone") {
		t.Errorf("viewer at %s; notes: %s", f.viewer(), notes)
	}
}

func TestPortTakenWhileStopped(t *testing.T) {
	f := newFixture(t)
	f.start()
	f.shell("echo kept >~/file")
	before := f.box()
	f.stop()
	f.occupy(0)
	f.values["MEMORY"], f.values["CPUS"] = "300m", "1"
	if notes := f.start(); !strings.Contains(notes, "outside it is gone") || f.box().Image != before.Image || f.shell("cat ~/file") != "kept" {
		t.Errorf("image %s, was %s; notes: %s", f.box().Image, before.Image, notes)
	}
	if now := f.box().HostConfig; now.Memory != before.HostConfig.Memory || now.NanoCPUs != 0 || *now.PidsLimit != maxProcesses {
		t.Errorf("limits: %+v", now.Resources)
	}
}

func TestNetworkRemovedWhileStopped(t *testing.T) {
	f := newFixture(t)
	f.start()
	before := f.box()
	f.stop()
	check(t, f.engine.NetworkRemove(t.Context(), f.name))
	f.race()
	if f.box().ID != before.ID || f.viewer() != "127.0.0.1:"+f.values["PORT_BASE"] {
		t.Errorf("the container was replaced, or moved to %s", f.viewer())
	}
}

func TestOthersContainerIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	tag := need(f.server().Prepare(t.Context(), false, nil))(t)
	need(f.engine.ContainerCreate(t.Context(), &container.Config{Image: tag}, nil, nil, nil, f.name))(t)
	_, err := f.server().Start(t.Context(), nil)
	wantError(t, err, "did not make", "COMPUTER_MCP_NAME")
	if state := f.containers(t.Context())[0].State; state != container.StateCreated {
		t.Errorf("it is now %s", state)
	}
	check(t, f.engine.ContainerStart(t.Context(), f.name, container.StartOptions{}))
	_, err = f.server().Dial(t.Context())
	wantError(t, err, "did not make")
}

func TestOthersNetworkIsNotJoined(t *testing.T) {
	f := newFixture(t)
	need(f.engine.NetworkCreate(t.Context(), f.name, network.CreateOptions{}))(t)
	_, err := f.server().Start(t.Context(), nil)
	wantError(t, err, "network", "did not make")
}

func TestBadSettingStopsCreationBeforeTheBuild(t *testing.T) {
	f := newFixture(t)
	f.values["MEMORY"] = "lots"
	_, err := f.server().Start(t.Context(), func(line string) { t.Error(line) })
	wantError(t, err, "COMPUTER_MCP_MEMORY")
	if _, err := f.server().ViewerAddress(t.Context()); !errors.Is(err, api.ErrNotRunning) {
		t.Error(err)
	}
}
