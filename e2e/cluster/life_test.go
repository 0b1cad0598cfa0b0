//go:build cluster

package cluster

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"computer-mcp/e2e/harness"
)

func TestAComputersLifeUnderTheLeastRole(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.want(r.run(true, "setup"), "kind: Role", "--namespace="+r.Namespace.Name, "--kube-context=test", "--kubeconfig=")
	r.want(r.run(true, "status", "--all"), "no computers")
	_, s := r.withWork("STOP_AFTER=2s", "DISK=1Gi", "MEMORY=2Gi")
	r.want(s.Shell(`sudo id -un; stat -c '%U %a' ~; ls -A ~ | tr '\n' ' '; hostname; ls /var/run/secrets 2>&1; ss -Htln | grep -vc 127.0.0.1; df -h --output=size /dev/shm`),
		"root\ncomputer 700\n", ".bashrc", "Downloads", "computer\n", "No such file or directory\n0\n", "1.0G")
	r.want(r.kubectl("get", "all,pvc", "--no-headers", "--output", "name"), fmt.Sprintf("pod/%[1]s\npersistentvolumeclaim/%[1]s-home", r.Name))
	r.want(r.run(true, "status"), "Kubernetes v1.", "sandbox:  on", "home has 1Gi")
	r.want(r.run(true, "status", "--all"), r.Name+"  running")

	before := r.Namespace.Requests()
	s.MustCall("open_path", args{"path": "work"})
	s.Observe()
	s.Shell("sleep 12") // which spans heartbeats
	if made := r.Namespace.Requests() - before; made > 0 || before == 0 {
		t.Errorf("the calls made %d requests of the cluster, and the start %d", made, before)
	}

	s.MustCall("end_session", nil)
	r.kubectl("wait", "--for=jsonpath={.status.phase}=Succeeded", "pod/"+r.Name)
	r.want(r.run(true, "logs"), "STOP_AFTER")
	server := r.NewServer(t, "SECCOMP_PROFILE=")
	r.wantWhole(server)
	r.want(r.run(true, "status"), "sandbox:  off", "--print seccomp")
	server.NewSession(t).MustCall("launch_app", args{"application": "browser"})
	r.want(r.run(false, "stop"), "in use")
	r.want(r.run(true, "remove", "--force"), "Removed the pod", "home folder is kept")
	r.want(r.run(true, "status", "--all"), "only its home is left")

	file := filepath.Join(t.TempDir(), "home.tar.zst")
	r.run(true, "backup", file)
	r.run(true, "remove", "--home")
	if left := r.kubectl("get", "all,pvc", "--output", "name"); left != "" {
		t.Errorf("it left %s", left)
	}
	r.run(true, "restore", file)
	r.wantWhole(server)
}

func TestThreeServersStartOneNewComputer(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	var starts sync.WaitGroup
	for _, server := range []*harness.Server{r.NewServer(t), r.NewServer(t), r.NewServer(t)} {
		starts.Go(func() {
			if reply, err := server.Try(t.Context(), "start_computer", args{"title": "Test"}); err != nil || !strings.HasPrefix(reply.Text(), "session: ") {
				t.Errorf("got %q, %v", reply.Text(), err)
			}
		})
	}
	starts.Wait()
	r.want(r.run(true, "status"), "sessions: 3")
	if made := r.kubectl("get", "events", "--field-selector", "reason=Scheduled,involvedObject.name="+r.Name, "--output", "name"); strings.Count(made, "event/") != 1 {
		t.Errorf("the pods that were placed: %s", made)
	}
}

func TestCredentialsWorkAsInKubectl(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	n, dir := r.Namespace, t.TempDir()
	// A token that is bound to a secret ends with it.
	issued := 0
	issue := func() string {
		issued++
		r.kubectl("create", "secret", "generic", fmt.Sprint("bound", issued))
		return n.Token("--bound-object-kind", "Secret", "--bound-object-name", fmt.Sprint("bound", issued))
	}
	revoke := func(number int, token string) {
		r.kubectl("delete", "secret", fmt.Sprint("bound", number))
		harness.Eventually(t, "the token to be refused", func() bool { return n.Command("--token", token, "get", "pods").Run() != nil })
	}
	plugin := filepath.Join(dir, "plugin")
	offer := func(token string) {
		harness.WriteFile(t, plugin, "#!/bin/sh\necho '"+`{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "`+token+`"}}'`+"\n")
	}

	first := issue()
	n.LogIn(fmt.Sprintf(`{"token": %q}`, first))
	server, _ := r.withWork()
	second := issue()
	offer(second)
	n.LogIn(fmt.Sprintf(`{"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": %q, "interactiveMode": "IfAvailable"}}`, plugin))
	revoke(1, first)
	r.wantWhole(server)

	third := issue()
	offer(third)
	revoke(2, second)
	s := server.NewSession(t)
	revoke(3, third)
	s.Shell("true") // on the stream that it has
	r.wantRefusal(server, "Log in to the cluster again")
	harness.WriteFile(t, plugin, "#!/bin/sh\necho 'the login has run out' >&2; exit 1\n")
	r.want(r.run(false, "status"), "the login has run out", "credential plugin")
	r.want(r.run(false, "status", "--kube-context", "none"), "get-contexts")
	offer(n.Token())
}

func TestAServerInAPodUsesItsOwnCluster(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	image := harness.ClusterFact(t, "image")
	spec, _ := json.Marshal(args{"spec": args{"serviceAccountName": harness.Account, "imagePullSecrets": []args{{"name": "registry"}}, "terminationGracePeriodSeconds": 0}})
	r.kubectl("run", "server", "--image", image, "--overrides", string(spec), "--command", "--", "sleep", "600")
	r.kubectl("wait", "--for=condition=Ready", "--timeout=2m", "pod/server")
	static := filepath.Join(t.TempDir(), "computer-mcp")
	build := exec.Command("go", "build", "-o", static, "computer-mcp/cmd/computer-mcp")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	r.kubectl("cp", static, "server:/tmp/computer-mcp")
	r.want(r.kubectl("exec", "server", "--", "/tmp/computer-mcp", "demo", "--engine=kubernetes", "--open=none", "--image="+image, "--name="+r.Name), "Signed by")
	r.want(r.run(true, "status", "--all"), r.Name+"  running")
}
