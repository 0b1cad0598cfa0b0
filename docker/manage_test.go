package docker

import (
	"strings"
	"testing"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/system"

	"computer-mcp/internal/api"
	"computer-mcp/internal/settings"
)

func TestRemoveTakesAnOutdatedImageAndSparesASharedNetwork(t *testing.T) {
	f := newFixture(t)
	f.start()
	old := f.box().Image
	f.dockerfile = strings.Replace(f.dockerfile, "600", "601", 1)
	current := need(f.server().Prepare(t.Context(), false, nil))(t)
	if s := f.server().Status(t.Context()); !s.UpgradePending || s.State != StateRunning || len(s.Problems) > 0 {
		t.Errorf("status: %+v", s)
	}
	need(f.engine.ContainerCreate(t.Context(), &container.Config{Image: current},
		&container.HostConfig{NetworkMode: container.NetworkMode(f.name)}, nil, nil, ""))(t)
	f.stop()
	check(t, f.server().Remove(t.Context(), false, nil, func(string) {}))
	if _, err := f.engine.ImageInspect(t.Context(), old); !errdefs.IsNotFound(err) {
		t.Errorf("the old image is left: %v", err)
	}
	if f.box() != nil || len(f.containers(t.Context())) != 1 || len(need(f.engine.networks(t.Context(), f.name))(t)) != 1 {
		t.Error("want only the other container, and its network")
	}
}

func TestRemoveTakesWhatAnUpgradeLeftButFilesOnlyWithHome(t *testing.T) {
	f := newFixture(t)
	f.start()
	config := &container.Config{Image: f.box().Image, Labels: labels(f.name)}
	f.stop()
	withHome := &container.HostConfig{NetworkMode: "none", Binds: []string{homeVolume(f.name) + ":" + api.Home}}
	trial := need(f.engine.ContainerCreate(t.Context(), config, withHome, nil, nil, f.name+trialSuffix))(t)
	check(t, f.engine.ContainerStart(t.Context(), trial.ID, container.StartOptions{}))
	kept := need(f.engine.ContainerCreate(t.Context(), config, nil, nil, nil, f.name+asideMark+"kept-1"))(t)

	check(t, f.server().Remove(t.Context(), false, nil, func(string) {}))
	if left := f.containers(t.Context()); len(left) != 1 || left[0].ID != kept.ID {
		t.Fatalf("left: %+v", left)
	}
	check(t, f.server().Remove(t.Context(), true, nil, func(string) {}))
	if left := f.containers(t.Context()); len(left) != 0 {
		t.Errorf("left with home: %+v", left)
	}
}

func TestLimitsThatTheEngineCannotApplyAreWarnings(t *testing.T) {
	_, bindings := publish(20900)
	b := &box{container.InspectResponse{ContainerJSONBase: &container.ContainerJSONBase{HostConfig: &container.HostConfig{PortBindings: bindings}}}}
	got := b.differences(settings.Container{PortBase: 20900, CPUs: 2}, system.Info{MemTotal: 8 << 30, NCPU: 4}, b)
	if text := strings.Join(got, "\n"); len(got) != 3 || strings.Count(text, "cannot limit") != 3 {
		t.Errorf("got:\n%s", text)
	}
}
