// Package e2e tests the built binary over stdio against the real image.
package e2e

import (
	"os"
	"testing"

	"computer-mcp/e2e/harness"
)

type args = harness.Args

// One computer and one server are shared. A test that stops or reconfigures either makes its own.
var (
	product  *harness.Product
	computer *harness.Computer
	server   *harness.Server
)

func TestMain(m *testing.M) {
	os.Exit(harness.Main(func(t harness.T) int {
		product = harness.Build(t)
		computer = product.NewComputer(t)
		server = computer.NewServer(t)
		server.NewSession(t)
		computer.ServeFixtures(t)
		return m.Run()
	}))
}

// slow leaves a test out of `make test`, which has half an hour on a bare machine. `make e2e` runs it.
func slow(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow")
	}
}

// newSession starts a session on the shared computer, in an empty working folder of its own.
func newSession(t *testing.T) *harness.Session {
	t.Helper()
	return newSessionOn(t, server)
}

func newSessionOn(t *testing.T, on *harness.Server) *harness.Session {
	t.Helper()
	s := on.NewSession(t)
	s.MustCall("set_cwd", args{"path": s.Shell("mktemp -d ~/test.XXXXXX")})
	return s
}

func equal[V comparable](t *testing.T, what string, got, want V) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}
