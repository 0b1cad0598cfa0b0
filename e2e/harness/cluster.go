package harness

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"computer-mcp/internal/api"
)

// ClusterVariable names the folder that scripts/cluster.sh has filled. With it, NewComputer gives one on that cluster.
const ClusterVariable = "E2E_CLUSTER"

// Account is the service account that a Namespace's servers use.
const Account = "agents"

// ClusterFile returns the path of one of the cluster's files.
func ClusterFile(t T, name string) string {
	t.Helper()
	if os.Getenv(ClusterVariable) == "" {
		t.Fatalf("%s is not set; use make test-kubernetes", ClusterVariable)
	}
	return filepath.Join(os.Getenv(ClusterVariable), name)
}

// ClusterFact returns what such a file holds: "node", "registry", or the pushed "image".
func ClusterFact(t T, name string) string {
	t.Helper()
	text, err := os.ReadFile(ClusterFile(t, name))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return strings.TrimSpace(string(text))
}

// OnNode runs a bash script on the cluster's node.
func OnNode(t T, script string) string {
	t.Helper()
	return Docker(t, "exec", ClusterFact(t, "node"), "bash", "-c", script)
}

// Namespace is one of its own on the cluster. It enforces the level baseline, and can pull from the cluster's registry.
type Namespace struct {
	Name string
	// Kubeconfig logs in as Account.
	Kubeconfig string
	t          T
}

// NewNamespace makes one whose Account has only the role, which is a Role named computer-mcp in YAML.
func NewNamespace(t T, role string) *Namespace {
	t.Helper()
	n := &Namespace{Name: "test-" + strings.ToLower(rand.Text()[:8]), Kubeconfig: filepath.Join(Folder(t), "kubeconfig"), t: t}
	n.Kubectl("create", "namespace", n.Name)
	cleanUpWith(t, `"$1" --kubeconfig "$2" delete namespace "$3" --wait=false`, ClusterFile(t, "kubectl"), ClusterFile(t, "admin"), n.Name)
	n.Kubectl("label", "namespace", n.Name, "pod-security.kubernetes.io/enforce=baseline")
	n.Kubectl("create", "secret", "docker-registry", "registry", "--from-file", ".dockerconfigjson="+ClusterFile(t, "docker/config.json"))
	n.Kubectl("wait", "--for=create", "serviceaccount/default")
	n.Kubectl("patch", "serviceaccount", "default", "--patch", `{"imagePullSecrets": [{"name": "registry"}]}`)
	n.Kubectl("create", "serviceaccount", Account)
	n.Apply(role)
	n.Kubectl("create", "rolebinding", Account, "--role", "computer-mcp", "--serviceaccount", n.Name+":"+Account)
	n.LogIn(fmt.Sprintf(`{"token": %q}`, n.Token()))
	return n
}

// Token returns a new one of Account's. The flags are those of kubectl create token.
func (n *Namespace) Token(flags ...string) string {
	n.t.Helper()
	return n.Kubectl(append([]string{"create", "token", Account, "--duration", "3h"}, flags...)...)
}

// LogIn writes Kubeconfig with that user, in JSON.
func (n *Namespace) LogIn(user string) {
	n.t.Helper()
	cluster := n.Kubectl("config", "view", "--raw", "--output", "jsonpath={.clusters[0].cluster}")
	WriteFile(n.t, n.Kubeconfig, fmt.Sprintf(`{"current-context": "test", "clusters": [{"name": "c", "cluster": %s}], "users": [{"name": "u", "user": %s}],
		"contexts": [{"name": "test", "context": {"cluster": "c", "user": "u", "namespace": %q}}]}`, cluster, user, n.Name))
}

// Command prepares kubectl for the namespace, as the cluster's administrator.
func (n *Namespace) Command(args ...string) *exec.Cmd {
	return exec.Command(ClusterFile(n.t, "kubectl"), append([]string{"--kubeconfig", ClusterFile(n.t, "admin"), "--namespace", n.Name}, args...)...)
}

// Kubectl runs such a command, which must succeed, and returns its trimmed output.
func (n *Namespace) Kubectl(args ...string) string {
	n.t.Helper()
	return output(n.t, n.Command(args...))
}

// Apply makes or changes the objects of a manifest.
func (n *Namespace) Apply(manifest string) {
	n.t.Helper()
	cmd := n.Command("apply", "--filename", "-")
	cmd.Stdin = strings.NewReader(manifest)
	output(n.t, cmd)
}

// Requests returns how many Account has made of the API server, by its audit log.
func (n *Namespace) Requests() int {
	n.t.Helper()
	return strings.Count(OnNode(n.t, "grep -F 'serviceaccount:"+n.Name+":' /var/log/audit.log | cut -c1; true"), "{")
}

// Role returns the one that the product says it needs.
func (p *Product) Role(t T) string {
	t.Helper()
	return output(t, exec.Command(p.Binary, "setup", "--print", "role")) + "\n"
}

// NewComputerIn reserves a computer in the namespace, with the cluster's pushed image.
func (p *Product) NewComputerIn(t T, n *Namespace) *Computer {
	t.Helper()
	c := p.reserve(t)
	c.Namespace = n
	c.settings = []string{"ENGINE=kubernetes", "KUBECONFIG=" + n.Kubeconfig, "IMAGE=" + ClusterFact(t, "image"), "SECCOMP_PROFILE=computer-mcp.json"}
	t.Cleanup(func() {
		c.checkLog(t, n.Command("logs", c.Name))
		n.Kubectl("delete", "pods,persistentvolumeclaims", "--selector", "computer-mcp.name="+c.Name, "--wait=false")
	})
	return c
}

// copyIntoPod is docker cp, of a file or of a folder's content.
func (c *Computer) copyIntoPod(t T, from, to string) {
	t.Helper()
	c.Exec(t, "sudo chown "+api.User+" /opt")
	output(t, c.Namespace.Command("cp", from, c.Name+":"+to))
}
