package kube

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	core "k8s.io/api/core/v1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/host/backend/backendtest"
	"computer-mcp/internal/settings"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// learn has a computer that exists try the released image, as setup does. Until then nobody knows its version.
func learn(t *testing.T, rig backendtest.Rig) {
	t.Helper()
	computer, below := rig.Server()
	if has, _ := computer.HasHome(t.Context()); has {
		_, err := below.Prepare(t.Context(), false, func(string) {})
		check(t, err)
	}
}

// memory is a namespace whose kubelet moves a pod on when someone waits for it. An image's name is "repo:VERSION".
type memory struct {
	t       *testing.T
	cache   string
	image   string
	defects map[string]backendtest.Defect
	daemon  *listener
	browser string // what its check prints

	mu       sync.Mutex
	serial   int
	allPods  map[string]*core.Pod
	oneClaim *core.PersistentVolumeClaim
	home     string
	// hold, if set, is the status in which a computer's new pod stays.
	hold     *core.PodStatus
	happened []core.Event
	// budget, if positive, is how many more changes it takes before it fails as a killed server's would.
	budget int
	// quotaFull is until when no pod can be made.
	quotaFull time.Time
}

type listener struct {
	net.Listener
	conns chan net.Conn
}

func (l *listener) Accept() (net.Conn, error) {
	if conn, ok := <-l.conns; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (*listener) Close() error   { return nil }
func (*listener) Addr() net.Addr { return &net.UnixAddr{} }

const soundBrowser = "ended with 0\nproved42\n"

func newMemory(t *testing.T) *memory {
	m := &memory{t: t, cache: t.TempDir(), defects: map[string]backendtest.Defect{}, allPods: map[string]*core.Pod{}, daemon: &listener{conns: make(chan net.Conn)}}
	m.browser = soundBrowser
	server := api.NewServer("1")
	api.Handle(server, api.OpStatus, func(context.Context, *api.Request[api.None]) (api.Status, error) { return api.Status{}, nil })
	go func() { _ = server.Serve(m.daemon) }()
	t.Cleanup(func() { close(m.daemon.conns) })
	return m
}

func (m *memory) Server() (*backend.Computer, backend.Backend) { return m.serverWith(nil) }

func (m *memory) serverWith(more map[string]string) (*backend.Computer, backend.Backend) {
	values := map[string]string{"ENGINE": "kubernetes", "NAME": "pc", "IMAGE": m.image}
	maps.Copy(values, more)
	s := settings.New(func(name string) string { return values[name] })
	d := &driver{settings: s, connect: func(settings.Cluster) (cluster, error) { return m, nil }}
	return backend.New(d, s, func() (string, error) { return m.cache, nil }), d
}

func (m *memory) Release(version string, defect backendtest.Defect) {
	m.image = "registry.example/repo:" + version
	m.defects[version] = defect
	if defect != backendtest.NoBuild {
		learn(m.t, m)
	}
}

func (m *memory) Squat()                { m.allPods["pc"] = &core.Pod{ObjectMeta: meta.ObjectMeta{Name: "pc"}} }
func (m *memory) WriteHome(word string) { m.home = word }
func (m *memory) ReadHome() string      { return m.home }

func (*memory) where() location                         { return location{namespace: "ns"} }
func (*memory) version(context.Context) (string, error) { return "v1", nil }

var errKilled = errors.New("the server was killed")

// change runs one under the lock, unless the object has been replaced or the budget is spent.
func (m *memory) change(fresh func() bool, edit func(version string)) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.budget == 1 {
		return errKilled
	}
	m.budget = max(m.budget-1, 0)
	if !fresh() {
		return backend.ErrRaced
	}
	m.serial++
	edit(strconv.Itoa(m.serial))
	return nil
}

func (m *memory) pod(_ context.Context, name string) (*core.Pod, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.allPods[name].DeepCopy(), nil
}

func (m *memory) pods(context.Context, string) (all []core.Pod, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, pod := range m.allPods {
		all = append(all, *pod.DeepCopy())
	}
	return all, nil
}

func (m *memory) createPod(_ context.Context, pod *core.Pod) (*core.Pod, error) {
	if time.Now().Before(m.quotaFull) {
		return nil, errors.New("exceeded quota")
	}
	return pod, m.change(func() bool { return m.allPods[pod.Name] == nil }, func(version string) {
		pod.Name, pod.UID, pod.ResourceVersion = cmp.Or(pod.Name, pod.GenerateName+version), types.UID(version), version
		m.allPods[pod.Name] = pod.DeepCopy()
	})
}

func inState(phase core.PodPhase, state core.ContainerState) core.PodStatus {
	return core.PodStatus{Phase: phase, ContainerStatuses: []core.ContainerStatus{{Name: containerName, State: state}}}
}

func exited(code int32, message string) core.PodStatus {
	return inState(core.PodFailed, core.ContainerState{Terminated: &core.ContainerStateTerminated{ExitCode: code, Message: message, FinishedAt: meta.Now()}})
}

func (m *memory) awaitChange(ctx context.Context, seen *core.Pod) (*core.Pod, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	pod := m.allPods[seen.Name]
	if pod == nil || pod.UID != seen.UID {
		return nil, nil
	}
	if pod.Status.Phase != "" {
		if pod.ResourceVersion == seen.ResourceVersion {
			time.Sleep(watchLimit)
		}
		return pod.DeepCopy(), ctx.Err()
	}
	r, _ := recordOf(pod.ObjectMeta)
	_, version, _ := strings.Cut(cmp.Or(r.Image.Name, pod.Spec.Containers[0].Image), ":")
	switch {
	case m.defects[version] == backendtest.NoBuild:
		pod.Status = inState(core.PodPending, core.ContainerState{Waiting: &core.ContainerStateWaiting{Reason: "ErrImagePull"}})
	case pod.GenerateName != "":
		pod.Status = exited(0, version+"\n")
		pod.Status.ContainerStatuses[0].ImageID = fmt.Sprintf("registry.example/repo@sha256:%x", sha256.Sum256([]byte(version)))
	case m.hold != nil:
		pod.Status = *m.hold
	case m.defects[version] == backendtest.NoStart:
		pod.Status = exited(1, "")
	default:
		pod.Status = inState(core.PodRunning, core.ContainerState{Running: &core.ContainerStateRunning{}})
	}
	pod.ResourceVersion += "+"
	return pod.DeepCopy(), nil
}

func (m *memory) has(pod *core.Pod) func() bool {
	return func() bool { return m.allPods[pod.Name] != nil && m.allPods[pod.Name].UID == pod.UID }
}

func (m *memory) endPod(_ context.Context, pod *core.Pod) error {
	return m.change(m.has(pod), func(version string) {
		now := m.allPods[pod.Name]
		now.ResourceVersion, now.Spec.ActiveDeadlineSeconds, now.Status = version, new(int64(1)), exited(0, "")
		now.Status.Reason = "DeadlineExceeded"
	})
}

func (m *memory) deletePod(_ context.Context, pod *core.Pod) error {
	return m.change(m.has(pod), func(string) { delete(m.allPods, pod.Name) })
}

func (m *memory) exec(_ context.Context, _ string, command ...string) (net.Conn, error) {
	near, far := net.Pipe()
	if command[0] != api.DaemonPath {
		go func() { _, _ = io.WriteString(far, m.browser); _ = far.Close() }()
		return near, nil
	}
	m.daemon.conns <- far
	return near, nil
}

func (*memory) logs(context.Context, string, bool) (io.ReadCloser, error) {
	return io.NopCloser(strings.NewReader("")), nil
}

func (m *memory) claim(context.Context, string) (*core.PersistentVolumeClaim, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.oneClaim.DeepCopy(), nil
}

func (m *memory) claims(ctx context.Context, _ string) ([]core.PersistentVolumeClaim, error) {
	if claim, _ := m.claim(ctx, ""); claim != nil {
		return []core.PersistentVolumeClaim{*claim}, nil
	}
	return nil, nil
}

func (m *memory) createClaim(_ context.Context, claim *core.PersistentVolumeClaim) error {
	return m.change(func() bool { return m.oneClaim == nil }, func(version string) {
		m.oneClaim, claim.ResourceVersion, claim.UID = claim, version, types.UID(version)
	})
}

func (m *memory) annotateClaim(_ context.Context, claim *core.PersistentVolumeClaim, record string) error {
	return m.change(func() bool { return m.oneClaim != nil && m.oneClaim.ResourceVersion == claim.ResourceVersion }, func(version string) {
		m.oneClaim.ResourceVersion, m.oneClaim.Annotations[recordAnnotation] = version, record
	})
}

func (m *memory) deleteClaim(context.Context, *core.PersistentVolumeClaim) error {
	return m.change(func() bool { return true }, func(string) { m.oneClaim, m.home = nil, "" })
}

func (m *memory) events(context.Context, string) ([]core.Event, error) { return m.happened, nil }
