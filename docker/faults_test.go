package docker

import (
	"strings"
	"testing"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"

	"computer-mcp/internal/api"
)

func TestFaults(t *testing.T) {
	sound := func() *box {
		config, host := plan{name: "pc"}.configure()
		return &box{container.InspectResponse{
			ContainerJSONBase: &container.ContainerJSONBase{HostConfig: host}, Config: config,
			Mounts: []container.MountPoint{{Type: mount.TypeVolume, Name: "pc-home", Destination: api.Home, RW: true}},
		}}
	}
	if faults := sound().faults("pc"); len(faults) > 0 {
		t.Fatal(faults)
	}
	for want, spoil := range map[string]func(*box){
		"does not report": func(b *box) { b.HostConfig = nil },
		"did not make":    func(b *box) { b.Config.Labels = nil },
		"privileged":      func(b *box) { b.HostConfig.Privileged = true },
		"host mounts":     func(b *box) { b.Mounts = append(b.Mounts, container.MountPoint{Type: mount.TypeBind}) },
		"devices":         func(b *box) { b.HostConfig.Devices = make([]container.DeviceMapping, 1) },
		"beyond loopback": func(b *box) { b.HostConfig.PortBindings[containerPort(3)][0].HostIP = "" },
		"has ports":       func(b *box) { b.HostConfig.PublishAllPorts = true },
		"own network":     func(b *box) { b.HostConfig.NetworkMode = "host" },
		"process":         func(b *box) { b.HostConfig.PidMode = "host" },
		"IPC":             func(b *box) { b.HostConfig.IpcMode = "container:other" },
		"capabilities":    func(b *box) { b.HostConfig.CapAdd = []string{"CAP_SYS_ADMIN"} },
		"extra":           func(b *box) { b.HostConfig.CapDrop = nil },
		"seccomp":         func(b *box) { b.HostConfig.SecurityOpt = []string{"seccomp=unconfined"} },
		"pc-home":         func(b *box) { b.Mounts = nil },
	} {
		b := sound()
		spoil(b)
		if faults := b.faults("pc"); len(faults) != 1 || !strings.Contains(faults[0], want) {
			t.Errorf("want %q, got %q", want, faults)
		}
	}
}

func TestAFaultyContainerIsNotStartedButUpgraded(t *testing.T) {
	f := newFixture(t)
	f.release("0.0.1")
	config, host := plan{name: f.name, image: need(f.server().Prepare(t.Context(), false, nil))(t)}.configure()
	host.Mounts, host.PortBindings, host.NetworkMode = nil, nil, "none"
	old := need(f.engine.ContainerCreate(t.Context(), config, host, nil, nil, f.name))(t)
	_, err := f.server().Start(t.Context(), nil)
	wantError(t, err, "not safe", f.name+"-home", "docker cp")

	f.release("0.0.2")
	notes := f.start()
	check(t, f.server().Remove(t.Context(), false, func() error { return nil }, func(string) {}))
	f.start()
	kept := &box{need(f.engine.ContainerInspect(t.Context(), old.ID))(t)}
	f.wantNotes(notes, "no home volume", kept.name())
	if faults := f.box().faults(f.name); !kept.neverRan() || len(faults) > 0 || len(need(f.engine.boxes(t.Context(), f.name))(t)) != 2 {
		t.Errorf("the old container is %s; the new one has faults %q", kept.State.Status, faults)
	}
}
