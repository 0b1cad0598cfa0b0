package kube

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	core "k8s.io/api/core/v1"
	failure "k8s.io/apimachinery/pkg/api/errors"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/backend"
	"computer-mcp/internal/host/backend/backendtest"
)

func TestConformance(t *testing.T) {
	backendtest.Run(t, func(t *testing.T) backendtest.Rig { return newMemory(t) })
}

func wantWords(t *testing.T, text any, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(fmt.Sprint(text), phrase) {
			t.Errorf("want %q in: %v", phrase, text)
		}
	}
}

func (m *memory) start(more map[string]string) (string, error) {
	computer, _ := m.serverWith(more)
	notes, err := computer.Start(m.t.Context(), nil)
	return strings.Join(notes, "\n"), err
}

func (m *memory) stop() {
	computer, _ := m.Server()
	_, err := computer.Stop(m.t.Context(), func() error { return nil })
	check(m.t, err)
}

func started(t *testing.T) *memory {
	m := newMemory(t)
	m.Release("1.0.0", backendtest.Sound)
	_, err := m.start(nil)
	check(t, err)
	return m
}

func TestThePodHasNothingOfTheClustersOrTheNodes(t *testing.T) {
	m := started(t)
	spec := m.allPods["pc"].Spec
	container := spec.Containers[0]
	if len(m.allPods) != 1 || *spec.AutomountServiceAccountToken || *spec.EnableServiceLinks || spec.SecurityContext.FSGroup != nil || container.Ports != nil ||
		container.SecurityContext.Privileged != nil || spec.SecurityContext.SeccompProfile.Type != core.SeccompProfileTypeRuntimeDefault {
		t.Errorf("the pods are %v", m.allPods)
	}
	wantWords(t, container.Image, "registry.example/repo@sha256:")
}

func TestAnUpgradeWhoseServerIsKilledAtAnyChangeIsFinishedByTheNext(t *testing.T) {
	for _, defect := range []backendtest.Defect{backendtest.Sound, backendtest.NoStart} {
		for budget, killed := 1, true; killed; budget++ {
			m := started(t)
			m.stop()
			m.image, m.defects["2.0.0"], m.budget = "registry.example/repo:2.0.0", defect, budget
			_, err := m.start(nil)
			killed, m.budget, m.cache = errors.Is(err, errKilled), 0, t.TempDir()
			_, err = m.start(nil)
			check(t, err)
			computer, _ := m.Server()
			want := map[backendtest.Defect]string{backendtest.Sound: "2.0.0", backendtest.NoStart: "1.0.0"}[defect]
			if all, _ := computer.List(t.Context()); all[0].State != backend.StateRunning || all[0].Version != want {
				t.Errorf("with defect %d and %d changes, it is %+v", defect, budget-1, all)
			}
		}
	}
}

func TestOnlyABrowserThatIsSeenToFailEndsATrial(t *testing.T) {
	m := started(t)
	m.stop()
	m.Release("2.0.0", backendtest.Sound)
	m.browser = "" // the stream is cut
	_, err := m.start(nil)
	wantWords(t, err, "could not be checked")
	m.browser = soundBrowser
	notes, err := m.start(nil)
	check(t, err)
	wantWords(t, notes, "was upgraded")

	m.stop()
	m.Release("3.0.0", backendtest.Sound)
	m.browser = "ended with 127\nno libnss3.so\n"
	notes, err = m.start(nil)
	check(t, err)
	wantWords(t, notes, "could not be upgraded", "its browser", "libnss3.so")
	if r, _ := recordOf(m.allPods["pc"].ObjectMeta); r.Image.Version != "2.0.0" {
		t.Errorf("the pod has version %s", r.Image.Version)
	}
}

func TestAnImageOfTheSameVersionIsNewerOnlyTheFirstTimeThatItIsSeen(t *testing.T) {
	m := started(t)
	for _, step := range []struct {
		image    string
		upgrades bool
	}{{"other.example/name:1.0.0", false}, {"registry.example/repo:1.0", true}, {"registry.example/repo:1.0.0", false}} {
		m.stop()
		if notes, err := m.start(map[string]string{"IMAGE": step.image}); err != nil || strings.Contains(notes, "was upgraded") != step.upgrades {
			t.Errorf("%s gave %q, %v", step.image, notes, err)
		}
	}
}

func TestAPodThatDoesNotStartGivesTheReasonAndTheFix(t *testing.T) {
	unplaced := core.PodStatus{Phase: core.PodPending, Conditions: []core.PodCondition{
		{Type: core.PodScheduled, Status: core.ConditionFalse, Reason: "Unschedulable", Message: "0/3 nodes are available: 3 Insufficient memory."},
	}}
	for name, c := range map[string]struct {
		status core.PodStatus
		events []core.Event
		words  []string
	}{
		"no node":   {unplaced, nil, []string{"Insufficient memory", "lower COMPUTER_MCP_MEMORY"}},
		"no mount":  {core.PodStatus{Phase: core.PodPending}, []core.Event{{Type: "Warning", Reason: "FailedAttachVolume", Message: "in use"}}, []string{"FailedAttachVolume: in use", "describe pod pc"}},
		"a crash":   {exited(2, "no\x1b[0m room\n"), nil, []string{"code 2 (no [0m room)", "computer-mcp logs"}},
		"no daemon": {exited(0, ""), nil, []string{"as soon as it had started"}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				m := newMemory(t)
				m.Release("1.0.0", backendtest.Sound)
				m.hold, m.happened = &c.status, c.events
				_, err := m.start(nil)
				wantWords(t, err, c.words...)
				m.hold = nil
				if name == "no mount" {
					m.stop()
				}
				_, err = m.start(map[string]string{"MEMORY": "2Gi"})
				check(t, err)
			})
		})
	}
}

func TestACleanEndIsAnEvictionOnlyIfAnEventSaysSo(t *testing.T) {
	m := started(t)
	computer, _ := m.Server()
	m.allPods["pc"].Status.Phase = core.PodSucceeded
	m.allPods["pc"].Status.ContainerStatuses[0].State = core.ContainerState{Terminated: &core.ContainerStateTerminated{Reason: "Completed"}}
	m.happened = []core.Event{{Reason: "Started"}}
	if warnings := computer.Status(t.Context()).Warnings; strings.Contains(strings.Join(warnings, " "), "stopped because") {
		t.Errorf("an idle stop gave %q", warnings)
	}

	m.happened = []core.Event{{Reason: "Evicted", Message: "Pod ephemeral local storage usage exceeds the limit."}, {Reason: "Killing"}}
	_, err := computer.Dial(t.Context())
	warnings := computer.Status(t.Context()).Warnings
	notes, _ := m.start(nil)
	for _, told := range []any{err, warnings, notes} {
		wantWords(t, told, "Evicted: Pod ephemeral")
	}
}

func TestAnEvictionIsToldAndALostNodeGetsNoSecondPod(t *testing.T) {
	m := started(t)
	computer, _ := m.Server()
	m.allPods["pc"].Status = core.PodStatus{Phase: core.PodFailed, Reason: "Evicted", Message: "The node was low on resource: memory."}
	_, err := computer.Dial(t.Context())
	if !errors.Is(err, api.ErrNotRunning) {
		t.Errorf("dialling gave %v", err)
	}
	notes, _ := m.start(nil)
	wantWords(t, err, "Evicted: The node was low")
	wantWords(t, notes, "Evicted: The node was low", "home folder is as it was")

	clear(m.allPods)
	m.happened = []core.Event{{Reason: "Preempted", Message: "by another pod"}, {Reason: "Killing"}}
	_, err = computer.Dial(t.Context())
	wantWords(t, err, "Preempted: by another pod")
	_, err = m.start(nil)
	check(t, err)

	pod := m.allPods["pc"]
	pod.Spec.NodeName, pod.Status.ContainerStatuses[0].Ready = "n1", true
	pod.Status.Conditions = []core.PodCondition{{Type: core.ContainersReady, Status: core.ConditionTrue}, {Type: core.PodReady, Status: core.ConditionFalse}}
	_, startErr := m.start(nil)
	removeErr := computer.Remove(t.Context(), true, func() error { return nil }, func(string) {})
	for _, told := range []any{startErr, removeErr, computer.Status(t.Context()).Problems} {
		wantWords(t, told, "node n1 does not answer", "--force")
	}
	if m.allPods["pc"] != pod || m.oneClaim == nil {
		t.Error("it was touched")
	}
}

func TestNothingButRemovingHomeEndsThePodOfADeletedClaim(t *testing.T) {
	m, allow := started(t), func() error { return nil }
	m.oneClaim.DeletionTimestamp, m.oneClaim.Spec.VolumeName = &meta.Time{Time: time.Now()}, "pv1"
	computer, _ := m.Server()
	changes := m.serial
	notes, err := m.start(nil)
	check(t, err)
	_, stopErr := computer.Stop(t.Context(), allow)
	for _, told := range []any{notes, stopErr, computer.CheckRestart(t.Context()), computer.Remove(t.Context(), false, allow, func(string) {})} {
		wantWords(t, told, "deleted the volume claim pc-home", "computer-mcp backup")
	}

	m.allPods["pc"].Status = core.PodStatus{Phase: core.PodFailed, Reason: "Evicted"}
	_, startErr := m.start(nil)
	status := computer.Status(t.Context())
	for _, told := range []any{startErr, status.Problems, computer.Remove(t.Context(), false, allow, func(string) {})} {
		wantWords(t, told, "kubectl edit pv pv1")
	}
	all, _ := computer.List(t.Context())
	wantWords(t, all, "claim has been deleted")
	if _, err := computer.Dial(t.Context()); !errors.Is(err, api.ErrNoHome) || len(status.Warnings) > 0 || m.serial != changes {
		t.Errorf("dialling gave %v, the warnings are %q, and there were %d changes", err, status.Warnings, m.serial-changes)
	}
	check(t, computer.Remove(t.Context(), true, allow, func(string) {}))
}

func TestAComputerThatIsRemovedDuringAStartIsNotToldAsUpgraded(t *testing.T) {
	for _, home := range []bool{false, true} {
		m := started(t)
		m.allPods["pc"].Status = core.PodStatus{Phase: core.PodFailed, Reason: "Evicted"}
		computer, below := m.Server()
		changes, err := below.Ensure(t.Context(), func(string) {})
		check(t, err)
		_, err = changes.Look(t.Context())
		check(t, err)
		check(t, computer.Remove(t.Context(), home, func() error { return nil }, func(string) {}))
		_, err = m.start(nil)
		check(t, err)
		_, err = changes.Look(t.Context())
		check(t, err)
		if notes, upgraded := changes.Finish(t.Context()); upgraded || home == strings.Contains(fmt.Sprint(notes), "home folder is as it was") {
			t.Errorf("with home removed %v, the notes are %q", home, notes)
		}
	}
}

func TestOnlyAQuotaThatStaysFullFailsAStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := started(t)
		for lag, fails := range map[time.Duration]bool{time.Second: false, time.Minute: true} {
			m.stop()
			m.quotaFull = time.Now().Add(lag)
			if _, err := m.start(nil); (err != nil) != fails {
				t.Errorf("after %v: %v", lag, err)
			}
		}
	})
}

func TestAProbeDeletesThoseThatEndedWellBeforeIt(t *testing.T) {
	m := newMemory(t)
	for name, ago := range map[string]time.Duration{"pc.probe-left": time.Minute, "pc.probe-unread": time.Second, "pc-copy": time.Hour} {
		m.allPods[name] = &core.Pod{ObjectMeta: meta.ObjectMeta{Name: name}, Status: exited(0, "")}
		statusOf(m.allPods[name]).State.Terminated.FinishedAt.Time = time.Now().Add(-ago)
	}
	m.Release("1.0.0", backendtest.Sound)
	_, err := m.start(nil)
	check(t, err)
	if left := slices.Sorted(maps.Keys(m.allPods)); !slices.Equal(left, []string{"pc", "pc-copy", "pc.probe-unread"}) {
		t.Errorf("the pods are %q", left)
	}
}

func TestBadSettingsMakeNothing(t *testing.T) {
	for setting, words := range map[string]string{
		"NETWORK=public": "NetworkPolicy", "IMAGE=": "--push", "NAME=My_PC": "lower-case", "DISK=big": "20Gi", "ENGINE=k8s": "or kubernetes", "NAMESPACE=a/b": "NAMESPACE",
	} {
		m := newMemory(t)
		m.Release("1.0.0", backendtest.Sound)
		name, value, _ := strings.Cut(setting, "=")
		_, err := m.start(map[string]string{name: value})
		wantWords(t, err, words)
		if m.serial > 0 {
			t.Errorf("%s changed the cluster", setting)
		}
	}
}

func TestARecordOfVersion1OpensAndALaterOneIsLeftAlone(t *testing.T) {
	m := started(t)
	m.stop()
	clear(m.allPods)
	const first = `{"version":1,"id":"A","image":{"name":"registry.example/repo:9.0.0","id":"x","version":"9.0.0","seen":"2027-01-01T00:00:00Z"}}`
	m.oneClaim.Annotations[recordAnnotation] = `{"version":2}`
	_, err := m.start(nil)
	wantWords(t, err, "later release")
	m.oneClaim.Annotations[recordAnnotation] = first
	_, err = m.start(nil)
	check(t, err)
	wantWords(t, m.allPods["pc"].Spec.Containers[0].Image, ":9.0.0")
}

func TestOnlyAnImageFromARegistryIsPinned(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("a", 64)
	for given, want := range map[[2]string]string{
		{"r.example/a:1", "r.example/a" + digest}:                    "r.example/a" + digest,
		{"ann/a", "docker-pullable://docker.io/ann/a" + digest}:      "docker.io/ann/a" + digest,
		{"computer-mcp:1", "docker.io/library/import-2027" + digest}: "",
		{"computer-mcp:1", digest[1:]}:                               "",
	} {
		if got := pin(given[0], given[1]); got != want {
			t.Errorf("%v gave %q", given, got)
		}
	}
}

func TestTheClustersErrorsGetTheirFix(t *testing.T) {
	forbidden := func(text string) error {
		return failure.NewForbidden(schema.GroupResource{Resource: pods}, "pc", errors.New(text))
	}
	for words, err := range map[string]error{
		"--print role":         forbidden(`User "u" cannot create resource "pods"`),
		"status --all":         forbidden("exceeded quota: q, requested: pods=1"),
		"COMPUTER_MCP_CPUS":    forbidden("failed quota: q: must specify limits.cpu"),
		"frees a computer's":   forbidden("exceeded quota: q, requested: count/pods=1"),
		"1/4 of its memory":    forbidden("memory max limit to request ratio per Container is 2, but provided ratio is 4.000000"),
		"no log yet":           failure.NewBadRequest(`container "computer" in pod "pc" is waiting to start: ContainerCreating`),
		"enforce=baseline":     forbidden(`violates PodSecurity "restricted:latest"`),
		"Log in to the":        failure.NewUnauthorized("no"),
		"Make the namespace":   failure.NewNotFound(schema.GroupResource{Resource: "namespaces"}, "ns"),
		"did not answer while": context.DeadlineExceeded,
		"another process":      failure.NewAlreadyExists(schema.GroupResource{Resource: pods}, "pc"),
	} {
		wantWords(t, explain(location{namespace: "ns"}, "making a pod", err), words)
	}
}
