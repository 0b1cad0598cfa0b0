//go:build cluster

package cluster

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"computer-mcp/e2e/harness"
)

// during returns the reply of a command that is running when the fault comes.
func (r rig) during(s *harness.Session, fault func()) harness.Reply {
	r.Helper()
	replies := make(chan harness.Reply, 1)
	go func() {
		reply, _ := s.Try(r.Context(), "shell", args{"command": "touch /tmp/begun; sleep 100"})
		replies <- reply
	}()
	r.Exec(r.T, "until rm /tmp/begun 2>/dev/null; do sleep 0.05; done")
	fault()
	reply := <-replies
	r.Logf("the call: %s", reply.Text())
	if !reply.IsError {
		r.Error("it succeeded")
	}
	return reply
}

func TestThePodIsDeletedOrEvictedInTheMiddleOfACall(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	server, s := r.withWork()
	r.during(s, func() { r.kubectl("delete", "pod", r.Name) }).Contains("start_computer")
	s.MustFail("shell", args{"command": "true"}, "not running", "start_computer", "pod was deleted")
	r.wantWhole(server)

	s = server.NewSession(t)
	r.during(s, func() {
		evict := r.Namespace.Command("create", "--raw", "/api/v1/namespaces/"+r.Namespace.Name+"/pods/"+r.Name+"/eviction", "--filename", "-")
		evict.Stdin = strings.NewReader(fmt.Sprintf(`{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": %q}}`, r.Name))
		if out, err := evict.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, out)
		}
	}).Contains("start_computer")
	r.wantWhole(server)

	r.kubectl("delete", "pod", r.Name)
	r.Namespace.Apply(`{"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "disk"}, "spec": {"limits": [{"type": "Container", "default": {"ephemeral-storage": "30Mi"}}]}}`)
	s = server.NewSession(t)
	s.Shell("head -c 60M /dev/zero >/tmp/large")
	r.kubectl("wait", "--for=jsonpath={.status.containerStatuses[0].state.terminated}", "--timeout=3m", "pod/"+r.Name) // the phase may be Failed or Succeeded
	s.MustFail("shell", args{"command": "true"}, "not running", "Evicted", "ephemeral")
	r.want(r.run(true, "status"), "Evicted", "Home is kept")
	r.wantWhole(server).Contains("Evicted")
}

func TestAStartThatTheClusterRefusesGivesItsReasonAndTheFix(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	server, _ := r.withWork()
	r.run(true, "stop", "--force")

	r.kubectl("create", "quota", "full", "--hard", "requests.memory=100Mi")
	r.kubectl("wait", "--for=jsonpath={.status.used}", "quota/full")
	r.wantRefusal(server, "exceeded quota", "status --all")
	r.kubectl("delete", "quota", "full")

	r.kubectl("label", "--overwrite", "namespace", r.Namespace.Name, "pod-security.kubernetes.io/enforce=restricted")
	r.wantRefusal(server, "PodSecurity", "enforce=baseline")
	r.kubectl("label", "--overwrite", "namespace", r.Namespace.Name, "pod-security.kubernetes.io/enforce=baseline")

	r.wantRefusal(r.NewServer(t, "NETWORK=public"), "NETWORK is refused")
	r.wantRefusal(r.NewServer(t, "SECCOMP_PROFILE=none.json"), "none.json", "--print seccomp")
	r.wantRefusal(r.NewServer(t, "MEMORY=4000g"), "Insufficient memory", "lower COMPUTER_MCP_MEMORY")
	r.want(r.run(false, "status"), "pending", "Insufficient memory")
	r.wantWhole(server)
}

func TestTheNamespacesRulesOnSizesAndCounts(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for _, rule := range []string{`"min": {"cpu": "200m"}`, `"maxLimitRequestRatio": {"memory": "2"}`, `"default": {"cpu": "50m"}`} {
		r.Namespace.Apply(`{"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "sizes"}, "spec": {"limits": [{"type": "Container", ` + rule + `}]}}`)
		r.wantRefusal(r.NewServer(t), "rules on sizes", "LimitRange")
		r.kubectl("delete", "limitrange", "sizes")
	}
	r.kubectl("create", "quota", "one", "--hard", "count/pods=1")
	r.kubectl("wait", "--for=jsonpath={.status.used}", "quota/one")
	server, _ := r.withWork()
	for range 5 {
		r.run(true, "stop", "--force")
		r.wantWhole(server)
	}
}

func TestHomeCanBeSavedAfterItsClaimIsDeleted(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	server, s := r.withWork()
	claim, file := "pvc/"+r.Name+"-home", filepath.Join(t.TempDir(), "home.tar.zst")
	r.kubectl("delete", "--wait=false", claim)
	r.wantWhole(server).Contains("Tell the user now", "computer-mcp backup")
	r.run(true, "backup", file)
	for _, command := range [][]string{{"stop"}, {"remove"}, {"restore", file}} {
		r.want(r.run(false, append(command, "--force")...), "deleted the volume claim")
	}
	s.Shell("true")
	r.run(true, "remove", "--home", "--force")
	s.MustFail("shell", args{"command": "true"}, "home folder has been deleted")
	r.run(true, "restore", file)
	r.wantWhole(server)

	volume := "pv/" + r.kubectl("get", claim, "--output", "jsonpath={.spec.volumeName}")
	reclaim := func(policy string) {
		r.kubectl("patch", volume, "--patch", `{"spec": {"persistentVolumeReclaimPolicy": "`+policy+`"}}`)
	}
	r.run(true, "stop", "--force")
	r.kubectl("delete", "--wait=false", claim)
	r.wantRefusal(server, "Retain", strings.Replace(volume, "/", " ", 1), "claimRef.uid")
	reclaim("Retain")
	r.run(true, "remove", "--home")
	r.kubectl("patch", volume, "--type", "json", "--patch", `[{"op": "remove", "path": "/spec/claimRef/uid"}]`)
	r.wantWhole(server)
	reclaim("Delete")
}

func TestANewComputerWithNoImageOrNoVolume(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.wantRefusal(r.NewServer(t, "IMAGE="+harness.ClusterFact(t, "registry")+"/none:1"), "cannot pull", "imagePullSecret")
	if left := r.kubectl("get", "pvc", "--output", "name"); left != "" {
		t.Errorf("it left %s", left)
	}
	r.wantRefusal(r.NewServer(t, "STORAGE_CLASS=none"), `"none" not found`, "COMPUTER_MCP_STORAGE_CLASS")
	r.run(true, "remove", "--home")
	r.withWork()
}

func TestARoleThatLacksAVerb(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	role := product.Role(t)
	without := func(resource, verb string, work func() string) {
		t.Helper()
		start, rest, _ := strings.Cut(role, "["+resource+"]")
		r.Namespace.Apply(start + "[" + resource + "]" + strings.Replace(rest, verb, "deletecollection", 1))
		r.want(work(), "cannot "+verb+` resource "`+resource, "--print role")
		r.Namespace.Apply(role)
	}
	starting := func() string { return r.start(r.NewServer(t)).Text() }
	failing := func(words ...string) func() string { return func() string { return r.run(false, words...) } }
	without("persistentvolumeclaims", "create", starting)
	r.withWork()
	r.Namespace.Apply(strings.Replace(role, "[get, create]", "[create]", 1))
	r.NewServer(t).NewSession(t).Shell("true") // by SPDY, which is all that this allows
	r.Namespace.Apply(strings.Replace(role, "pods/exec", "pods/attach", 1))
	r.wantRefusal(r.NewServer(t), `resource "pods/exec"`, "--print role")
	without("pods/log", "get", failing("logs"))
	without("pods", "list", failing("status", "--all"))
	without("persistentvolumeclaims", "list", failing("status", "--all"))
	without("pods", "patch", failing("stop", "--force"))
	r.run(true, "stop", "--force")
	for _, verb := range []string{"get", "delete", "create", "watch"} {
		without("pods", verb, starting)
	}
	without("persistentvolumeclaims", "patch", failing("remove", "--force"))
	without("persistentvolumeclaims", "delete", failing("remove", "--home", "--force"))
	r.wantWhole(r.NewServer(t))
}

func TestAnUpgradeWhoseImageDoesNotStartOrCannotBePulled(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.withWork()
	var status struct {
		Image struct {
			Name    string
			Present bool
		}
	}
	if err := json.Unmarshal([]byte(r.run(true, "status", "--json", "--engine=docker", "--image= ")), &status); err != nil || !status.Image.Present {
		t.Fatalf("the checkout's image must be built, as make image does: %v", err)
	}
	broken := harness.ClusterFact(t, "registry") + "/broken:1"
	push := exec.Command("sh", "-c", `printf 'FROM %s\nENTRYPOINT ["sh", "-c", "echo no daemon here; exit 7"]' "$2" | docker build -q -t "$1" - &&
		docker --config "$0" push -q "$1"; docker rmi "$1"`, harness.ClusterFile(t, "docker"), broken, status.Image.Name)
	if out, err := push.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for image, cause := range map[string]string{broken: "code 7 (Error: no daemon here)", broken + "0": "cannot pull"} {
		r.run(true, "stop", "--force")
		r.wantWhole(r.NewServer(t, "IMAGE="+image)).Contains("could not be upgraded", cause)
	}
}

// The next two disturb the whole cluster for a minute, and so run after all others.

func TestLastTheNodeIsLostAndComesBack(t *testing.T) {
	r := newRig(t)
	server, _ := r.withWork()
	pod := r.podField(".metadata.uid")
	harness.OnNode(t, "pkill -STOP kubelet")
	defer harness.OnNode(t, "pkill -CONT kubelet")
	r.kubectl("wait", "--for=condition=Ready=false", "--timeout=2m", "pod/"+r.Name)
	r.wantRefusal(r.NewServer(t), "node node does not answer", "--force")
	r.want(r.run(false, "status"), "does not answer")
	r.want(r.run(false, "remove", "--home", "--force"), "does not answer")
	harness.OnNode(t, "pkill -CONT kubelet")
	r.kubectl("wait", "--for=condition=Ready", "--timeout=2m", "pod/"+r.Name)
	r.wantWhole(server)
	if r.podField(".metadata.uid") != pod {
		t.Error("it has another pod")
	}
}

func TestLastTheAPIServerRestarts(t *testing.T) {
	r := newRig(t)
	server, s := r.withWork()
	pod := r.podField(".metadata.uid")
	r.during(s, func() { harness.OnNode(t, "pkill -KILL kube-apiserver") }).Contains("may or may not have run")
	harness.Eventually(t, "the session", func() bool { return !s.Call("shell", args{"command": "true"}).IsError })

	// This outage is longer than a session lasts without heartbeats.
	harness.OnNode(t, "touch /down; pkill -KILL kube-apiserver; (while test -e /down; do pkill -KILL kube-apiserver; sleep 0.1; done) &>/dev/null &")
	defer harness.OnNode(t, "rm -f /down")
	for began := time.Now(); time.Since(began) < 35*time.Second; time.Sleep(time.Second) {
		if text := s.MustFail("shell", args{"command": "true"}).Text(); !strings.Contains(text, "may not have run") {
			r.want(text, "did not answer", "Try again")
		}
	}
	harness.OnNode(t, "rm /down")
	harness.Eventually(t, "the cluster", func() bool {
		return strings.Contains(s.Call("shell", args{"command": "true"}).Text(), "heartbeats stopped")
	})
	r.wantWhole(server)
	if r.podField(".metadata.uid") != pod {
		t.Error("it has another pod")
	}
}
