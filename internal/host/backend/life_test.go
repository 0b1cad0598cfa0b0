package backend_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/host/backend/backendtest"
	"computer-mcp/internal/settings"
)

// memory is a backend with no engine, and its own rig.
type memory struct {
	cache       string
	values      map[string]string
	losesImages bool

	mu      sync.Mutex
	version string
	defects map[string]backendtest.Defect
	built   map[string]bool
	made    int
	current backend.Instance
	trial   *backend.Image
	home    string
}

func newMemory(t *testing.T) *memory {
	m := &memory{cache: t.TempDir(), values: map[string]string{}, defects: map[string]backendtest.Defect{}, built: map[string]bool{}}
	m.current.State = backend.StateMissing
	m.Release("0.0.1", backendtest.Sound)
	return m
}

func (m *memory) Server() (*backend.Computer, backend.Backend) {
	s := settings.New(func(name string) string { return m.values[name] })
	return backend.New(m, s, func() (string, error) { return m.cache, nil }), m
}

func (m *memory) Release(version string, defect backendtest.Defect) {
	m.version, m.defects[version] = version, defect
}

func (m *memory) Squat()                { m.current = backend.Instance{Foreign: "thing"} }
func (m *memory) WriteHome(word string) { m.home = word }
func (m *memory) ReadHome() string      { return m.home }

func (*memory) Engine(context.Context) (*backend.EngineStatus, error) {
	return &backend.EngineStatus{}, nil
}
func (*memory) Remote() bool                                                  { return false }
func (*memory) Diagnose(context.Context, *backend.Status) error               { return nil }
func (*memory) Logs(context.Context, backend.Instance, io.Writer, bool) error { return nil }

func (m *memory) HasHome(context.Context) (bool, error) { return m.home != "", nil }

func (m *memory) List(context.Context) ([]backend.Summary, error) {
	return []backend.Summary{{Name: "computer-mcp", State: m.current.State, Version: m.current.Image.Age.Version}}, nil
}

func (m *memory) Image(context.Context) (backend.Image, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.built[m.version] {
		return backend.Image{Name: m.version}, nil
	}
	return backend.Image{Name: m.version, ID: "id-" + m.version, Age: backend.Age{Version: m.version}}, nil
}

func (m *memory) Prepare(ctx context.Context, _ bool, progress func(string)) (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	progress("building")
	if ctx.Err() != nil || m.defects[m.version] == backendtest.NoBuild {
		return "", errors.New("no build")
	}
	m.built[m.version] = !m.losesImages
	return m.version, nil
}

func (m *memory) Inspect(context.Context) (backend.Instance, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	found := m.current
	if found.State != backend.StateRunning {
		found.Unusable = api.ErrNotRunning
	}
	return found, nil
}

func (*memory) Dial(context.Context, backend.Instance) (net.Conn, error) {
	near, _ := net.Pipe()
	return near, nil
}

func (m *memory) Forward(ctx context.Context, to backend.Instance, _ int) (net.Conn, error) {
	return m.Dial(ctx, to)
}

func (m *memory) Stop(context.Context, backend.Instance) error {
	m.current.State = backend.StateStopped
	return nil
}

func (m *memory) Remove(_ context.Context, home bool, _ func(string)) error {
	m.current = backend.Instance{State: backend.StateMissing}
	if home {
		m.home = ""
	}
	return nil
}

func (m *memory) make(image backend.Image) {
	m.made++
	m.current = backend.Instance{ID: fmt.Sprint(m.made), State: backend.StateStopped, Image: image}
}

type changes struct {
	*memory
	upgraded bool
}

func (m *memory) Ensure(context.Context, func(string)) (backend.Changes, error) {
	return &changes{memory: m}, nil
}

func (c *changes) Look(ctx context.Context) (backend.Instance, error) {
	found, err := c.Inspect(ctx)
	if c.trial != nil {
		found.State = backend.StateReplacing
	}
	return found, err
}

func (c *changes) Create(_ context.Context, image backend.Image) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current.State != backend.StateMissing {
		return backend.ErrRaced
	}
	c.make(image)
	return nil
}

func (c *changes) Resume(context.Context) (bool, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.current.State = backend.StateRunning
	return true, nil
}

func (c *changes) Upgrade(_ context.Context, image backend.Image) error {
	c.trial = &image
	return nil
}

func (c *changes) Proceed(context.Context) error {
	image := *c.trial
	c.trial = nil
	if c.defects[image.Name] == backendtest.NoStart {
		return &backend.FailedTrial{Image: image, Cause: errors.New("no start")}
	}
	c.make(image)
	c.upgraded = true
	return nil
}

func (c *changes) Finish(context.Context) ([]string, bool) {
	if c.upgraded {
		return []string{"upgraded; what was outside it is gone"}, true
	}
	return nil, false
}

func TestConformance(t *testing.T) {
	backendtest.Run(t, func(t *testing.T) backendtest.Rig { return newMemory(t) })
}

// outdated returns a stopped computer for which there is a newer release.
func outdated(t *testing.T) (*memory, *backend.Computer) {
	m := newMemory(t)
	m.make(backend.Image{Age: backend.Age{Version: "0.0.1"}})
	m.Release("0.0.2", backendtest.Sound)
	c, _ := m.Server()
	return m, c
}

func TestAnUpgradeThatWasCancelledOrMisconfiguredIsTriedAgain(t *testing.T) {
	m, c := outdated(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.Start(ctx, nil); !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled start gave %v", err)
	}
	m.values["MEMORY"] = "lots"
	if notes, err := c.Start(t.Context(), nil); err != nil || !strings.Contains(fmt.Sprint(notes), "tries again. The cause: COMPUTER_MCP_MEMORY") {
		t.Fatalf("got %q, %v", notes, err)
	}
	m.values["MEMORY"], m.current.State = "", backend.StateStopped
	if _, err := c.Start(t.Context(), nil); err != nil || m.current.Image.Name != "0.0.2" {
		t.Errorf("got %+v, %v", m.current, err)
	}
}

func TestAnUnsafeComputerIsUpgradedButNotResumed(t *testing.T) {
	m, c := outdated(t)
	unsafe := errors.New("it is privileged")
	m.current.Unsafe = unsafe
	m.Release("0.0.2", backendtest.NoStart)
	if _, err := c.Start(t.Context(), nil); !errors.Is(err, unsafe) || !strings.Contains(err.Error(), "no start") || m.current.State != backend.StateStopped {
		t.Errorf("got %v, and it is %s", err, m.current.State)
	}
	m.Release("0.0.3", backendtest.Sound)
	if _, err := c.Start(t.Context(), nil); err != nil {
		t.Error(err)
	}
}

func TestAStartGivesUpOnAComputerThatNeverStopsChanging(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, c := outdated(t)
		m.current.State = backend.StateChanging
		if _, err := c.Start(t.Context(), nil); !errors.Is(err, backend.ErrRaced) {
			t.Errorf("got %v", err)
		}
	})
}

func TestEachFailedBuildIsRememberedWithItsBases(t *testing.T) {
	m, c := outdated(t)
	m.Release("0.0.2", backendtest.NoBuild)
	for i, base := range []string{"mirror-a", "mirror-b", "mirror-a", "mirror-b"} {
		m.values["BASE_IMAGE"], m.current.State = base, backend.StateStopped
		tried := false
		if _, err := c.Start(t.Context(), func(string) { tried = true }); err != nil || tried != (i < 2) {
			t.Errorf("start %d: tried is %v, with %v", i, tried, err)
		}
	}
}

func TestAnImageThatDoesNotStayIsBuiltOnlyOnce(t *testing.T) {
	m := newMemory(t)
	m.losesImages = true
	c, _ := m.Server()
	builds := 0
	if _, err := c.Start(t.Context(), func(string) { builds++ }); err == nil || builds != 1 {
		t.Errorf("%d builds gave %v", builds, err)
	}
}
