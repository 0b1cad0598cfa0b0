package harness

import (
	"crypto/rand"
	"os/exec"
	"path/filepath"
	"strings"
)

// Site is a container on a computer's network, which stands for the world outside. See fixture/site.
type Site struct {
	Name, Address string
	computer      *Computer
	t             T
}

// NewSite starts one that has these names. It makes the computer's network if there is none yet.
func (c *Computer) NewSite(t T, image string, names ...string) *Site {
	t.Helper()
	if exec.Command("docker", "network", "inspect", c.Name).Run() != nil {
		Docker(t, "network", "create", "--label", "computer-mcp.name="+c.Name, c.Name)
	}
	s := &Site{Name: "site-" + strings.ToLower(rand.Text()[:10]), computer: c, t: t}
	cleanUpWith(t, `docker rm -f "$1"`, s.Name)
	create := []string{"create", "--name", s.Name, "--hostname", s.Name, "--user", "root", "--init", "--entrypoint", "bash", "--network", c.Name}
	for _, name := range names {
		create = append(create, "--network-alias", name)
	}
	Docker(t, append(create, image, "/site/start.sh")...)
	fixture := output(t, exec.Command("go", "list", "-f", "{{.Dir}}", "computer-mcp/e2e/fixture"))
	Docker(t, "cp", filepath.Join(fixture, "site"), s.Name+":/site")
	Docker(t, "start", s.Name)
	Eventually(t, "the site", func() bool { return strings.Contains(Docker(t, "logs", s.Name), "ready") })
	s.Address = Docker(t, "inspect", "--format", "{{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}", s.Name)
	return s
}

// Rename gives it these names in place of those that it has. Its address may change.
func (s *Site) Rename(names ...string) {
	s.t.Helper()
	Docker(s.t, "network", "disconnect", s.computer.Name, s.Name)
	connect := []string{"network", "connect"}
	for _, name := range names {
		connect = append(connect, "--alias", name)
	}
	Docker(s.t, append(connect, s.computer.Name, s.Name)...)
}

// ServeFixtures starts the fixture web server on its port 8099.
func (s *Site) ServeFixtures() {
	s.t.Helper()
	Docker(s.t, "cp", s.computer.product.fixture, s.Name+":/opt/fixture")
	Docker(s.t, "exec", "--detach", s.Name, "/opt/fixture", ":8099")
	s.Run("curl -fsS --retry 5 --retry-connrefused " + Page("slow?ms=0"))
}

// Heard is how many connections and datagrams have reached it.
func (s *Site) Heard() int { return strings.Count(Docker(s.t, "logs", s.Name), "heard a ") }

// Run runs a bash script in it as root.
func (s *Site) Run(script string) string {
	s.t.Helper()
	return Docker(s.t, "exec", s.Name, "bash", "-c", script)
}

// Authority returns a file on this machine with the authority of its certificate for site.test.
func (s *Site) Authority() string {
	s.t.Helper()
	path := filepath.Join(Folder(s.t), "ca.pem")
	Docker(s.t, "cp", s.Name+":/site/ca.pem", path)
	return path
}
