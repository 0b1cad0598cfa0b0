//go:build cluster

// Package cluster tests what is particular to a computer on Kubernetes, on the cluster of scripts/with-cluster.sh.
package cluster

import (
	"os"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

type args = harness.Args

var product *harness.Product

func TestMain(m *testing.M) {
	os.Exit(harness.Main(func(t harness.T) int {
		product = harness.Build(t)
		return m.Run()
	}))
}

// rig is a computer in a namespace of its own.
type rig struct {
	*testing.T
	*harness.Computer
}

func newRig(t *testing.T) rig {
	t.Helper()
	return rig{t, product.NewComputerIn(t, harness.NewNamespace(t, product.Role(t)))}
}

func (r rig) kubectl(words ...string) string {
	r.Helper()
	return r.Namespace.Kubectl(words...)
}

// run returns what a command printed, and fails unless it succeeded or failed as wanted.
func (r rig) run(succeeds bool, words ...string) string {
	r.Helper()
	cmd := r.Command(nil, words...)
	cmd.Stderr = nil
	out, err := cmd.CombinedOutput()
	if (err == nil) != succeeds {
		r.Fatalf("%s: %v:\n%s", words, err, out)
	}
	return string(out)
}

func (r rig) want(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// withWork starts the computer, and puts a file in home.
func (r rig) withWork(settings ...string) (*harness.Server, *harness.Session) {
	r.Helper()
	server := r.NewServer(r.T, settings...)
	s := server.NewSession(r.T)
	s.Shell("echo kept >~/work; chmod 640 ~/work")
	return server, s
}

// start returns the reply of start_computer that is no report of progress.
func (r rig) start(server *harness.Server) harness.Reply {
	r.Helper()
	for {
		if reply := server.Call(r.T, "start_computer", args{"title": "Test"}); !strings.Contains(reply.Text(), "not ready yet") {
			r.Logf("start_computer: %s", reply.Text())
			return reply
		}
	}
}

func (r rig) wantRefusal(server *harness.Server, parts ...string) {
	r.Helper()
	if !r.start(server).Contains(parts...).IsError {
		r.Error("it started")
	}
}

// wantWhole starts the computer, and returns the reply.
func (r rig) wantWhole(server *harness.Server) harness.Reply {
	r.Helper()
	reply := r.start(server).OK()
	r.want(r.Exec(r.T, "cat ~/work; stat -c %a ~/work"), "kept\n640")
	if pods := r.kubectl("get", "pods", "--output", "jsonpath={.items[?(@.spec.volumes)].metadata.name}"); pods != r.Name {
		r.Errorf("the pods with a volume are %q", pods)
	}
	return reply
}

func (r rig) podField(path string) string {
	r.Helper()
	return r.kubectl("get", "pod", r.Name, "--output", "jsonpath={"+path+"}")
}
