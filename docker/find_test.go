package docker

import (
	"crypto/sha256"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"computer-mcp/internal/api"
	"computer-mcp/internal/settings"
)

// machine is a home folder, variables and usual sockets that are all the test's own.
type machine struct {
	*testing.T
	home  string
	env   map[string]string
	usual []string
}

func newMachine(t *testing.T) *machine {
	// The path of a socket is limited to about 100 bytes, which t.TempDir may pass.
	m := &machine{T: t, home: need(os.MkdirTemp("", "home"))(t), env: map[string]string{}}
	t.Cleanup(func() { _ = os.RemoveAll(m.home) })
	m.usual = []string{m.host("first"), m.host("second")}
	return m
}

func (m *machine) host(name string) string { return "unix://" + filepath.Join(m.home, name) }

func emptyEngine(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Api-Version", "1.41")
	if r.URL.Path != "/_ping" {
		http.NotFound(w, r)
	}
}

func (m *machine) serve(name string) *httptest.Server {
	l := need(new(net.ListenConfig).Listen(m.Context(), "unix", filepath.Join(m.home, name)))(m)
	server := &httptest.Server{Listener: l, Config: &http.Server{Handler: http.HandlerFunc(emptyEngine)}}
	server.Start()
	m.Cleanup(server.Close)
	return server
}

func (m *machine) write(path, content string) {
	path = filepath.Join(m.home, path)
	check(m, os.MkdirAll(filepath.Dir(path), 0o700))
	check(m, os.WriteFile(path, []byte(content), 0o700))
}

func (m *machine) addContext(name, host string) (id string) {
	id = fmt.Sprintf("%x", sha256.Sum256([]byte(name)))
	m.write(".docker/contexts/meta/"+id+"/meta.json", fmt.Sprintf(`{"Name":%q,"Endpoints":{"docker":{"Host":%q}}}`, name, host))
	return id
}

func (m *machine) driver() *driver {
	return &driver{settings: settings.Settings{}, finder: finder{
		getenv:  func(name string) string { return m.env[name] },
		home:    func() (string, error) { return m.home, nil },
		sockets: func(string) []string { return m.usual },
	}}
}

func (m *machine) wantHost(want string) {
	m.Helper()
	e := need(m.driver().engine(m.Context()))(m)
	defer func() { _ = e.Close() }()
	if e.endpoint.host != want || e.ClientVersion() != "1.41" {
		m.Errorf("got %s with API %s, want %s", e.endpoint, e.ClientVersion(), want)
	}
}

func (m *machine) wantError(phrases ...string) {
	m.Helper()
	_, err := over(m.driver()).Dial(m.Context())
	wantError(m, err, phrases...)
}

func TestOrderOfChoices(t *testing.T) {
	m := newMachine(t)
	m.wantError("no Docker engine answers", m.host("first"), m.host("second"))
	m.serve("second")
	m.wantHost(m.host("second"))
	m.write(".docker/config.json", `{"currentContext": "default"}`)
	m.wantHost(m.host("second"))

	// Each choice is final while it is down, and beats the one before.
	m.addContext("desk", m.host("current"))
	m.write(".docker/config.json", `{"currentContext": "desk"}`)
	m.wantError(m.host("current"), `"desk"`, "does not answer")
	m.serve("current")
	m.wantHost(m.host("current"))

	m.env["DOCKER_CONTEXT"] = "default"
	m.wantError(m.host("first"), "DOCKER_CONTEXT")
	m.env["DOCKER_CONTEXT"] = "work"
	m.wantError(`"work"`, "docker context ls")
	m.addContext("work", m.host("named"))
	m.serve("named")
	m.wantHost(m.host("named"))

	m.env["DOCKER_HOST"] = m.host("variable")
	m.wantError(m.host("variable"), "DOCKER_HOST")
	m.serve("variable")
	m.wantHost(m.host("variable"))
}

func TestBrokenConfigurationIsNamed(t *testing.T) {
	m := newMachine(t)
	m.serve("first")
	m.env["DOCKER_CONFIG"] = filepath.Join(m.home, "other")
	m.write("other/config.json", "{")
	m.wantError("other/config.json", "repair")
	m.env["DOCKER_HOST"] = "ssh://"
	m.wantError("DOCKER_HOST", "not usable")
}

func TestEngineThatDiesIsNamedAndNotSwapped(t *testing.T) {
	m := newMachine(t)
	first, c := m.serve("first"), over(m.driver())
	m.serve("second")
	if _, err := c.Dial(t.Context()); !errors.Is(err, api.ErrNotRunning) {
		t.Fatal(err)
	}
	first.Close()
	_, err := c.Dial(t.Context())
	wantError(t, err, m.host("first"), "does not answer")
}

func TestTLS(t *testing.T) {
	m := newMachine(t)
	server := httptest.NewTLSServer(http.HandlerFunc(emptyEngine))
	defer server.Close()
	host := "tcp://" + server.Listener.Addr().String()
	authority := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))

	m.env = map[string]string{"DOCKER_HOST": host, "DOCKER_TLS_VERIFY": "1"}
	m.wantError(host, "certificate")
	m.write(".docker/ca.pem", authority)
	m.wantHost(host)

	m.env = map[string]string{"DOCKER_CONTEXT": "far"}
	m.write(".docker/contexts/tls/"+m.addContext("far", host)+"/docker/ca.pem", authority)
	m.wantHost(host)
}

func TestSSHFailureIsPassedOn(t *testing.T) {
	m := newMachine(t)
	m.write("bin/ssh", "#!/bin/sh\necho \"refused: $*\" >&2\nexit 255\n")
	t.Setenv("PATH", filepath.Join(m.home, "bin"))
	m.env["DOCKER_HOST"] = "ssh://me@far.invalid"
	m.wantError("ssh://me@far.invalid", "refused:", "dial-stdio")

	// A body that outgrows the pipe is sure to be written after ssh has closed it.
	m.write("bin/ssh", "#!/bin/sh\nexec <&-\necho refused late >&2\nexit 255\n")
	c := need(endpoint{host: m.env["DOCKER_HOST"]}.client())(t)
	conn := need(c.Dialer()(t.Context()))(t)
	defer func() { _ = conn.Close() }()
	_, err := conn.Write(make([]byte, 4<<20))
	if err == nil {
		_, err = conn.Read(make([]byte, 1))
	}
	wantError(t, err, "refused late")
}
