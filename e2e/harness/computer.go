package harness

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	random "math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"computer-mcp/internal/api"
)

// Product is the binaries built from this checkout.
type Product struct {
	Binary  string
	fixture string
	shared  *Namespace // where NewComputer's go, if on a cluster
}

// Build compiles the server for this machine and the fixture web server for the engine's.
func Build(t T) *Product {
	t.Helper()
	arch := Docker(t, "version", "--format", "{{.Server.Arch}}")
	dir, err := os.MkdirTemp("", "computer-mcp-test-")
	if err != nil {
		t.Fatalf("%v", err)
	}
	cleanUpWith(t, `rm -rf "$1"`, dir)
	p := &Product{Binary: filepath.Join(dir, "computer-mcp"), fixture: filepath.Join(dir, "fixture")}
	output(t, exec.Command("go", "build", "-o", p.Binary, "computer-mcp/cmd/computer-mcp"))
	cross := exec.Command("go", "build", "-o", p.fixture, "computer-mcp/e2e/fixture")
	cross.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+arch)
	output(t, cross)
	if os.Getenv(ClusterVariable) != "" {
		p.shared = NewNamespace(t, p.Role(t))
	}
	return p
}

// Computer is a name and a range of ports that no other run uses.
type Computer struct {
	Name      string
	PortBase  int
	Dir       string     // where its servers run, if not beside the binary
	Env       []string   // more variables for its commands, such as DOCKER_HOST
	Namespace *Namespace // nil on Docker
	product   *Product
	settings  []string
}

// NewComputer reserves a computer, which its first session creates.
func (p *Product) NewComputer(t T) *Computer {
	t.Helper()
	if p.shared != nil {
		return p.NewComputerIn(t, p.shared)
	}
	return p.NewComputerOnDocker(t)
}

func (p *Product) reserve(t T) *Computer {
	t.Helper()
	return &Computer{Name: "computer-mcp-test-" + strings.ToLower(rand.Text()[:10]), PortBase: freePorts(t), product: p}
}

// NewComputerOnDocker is NewComputer, even if there is a cluster.
func (p *Product) NewComputerOnDocker(t T) *Computer {
	t.Helper()
	c := p.reserve(t)
	cleanUpWith(t, `docker rm -f "$1" "$1.gateway"; docker network rm "$1"; docker volume rm "$1-home" "$1-gateway"
		test -z "$(docker ps -aqf "name=$1"; docker network ls -qf "name=$1"; docker volume ls -qf "name=$1")"`, c.Name)
	t.Cleanup(func() { c.checkLog(t, exec.Command("docker", "logs", c.Name)) })
	return c
}

// checkLog fails on what the daemon survives but must not do: a panic or, if it was built to notice them, a data race.
func (c *Computer) checkLog(t T, logs *exec.Cmd) {
	t.Helper()
	log, _ := logs.CombinedOutput() // the test may have removed it
	for _, sign := range []string{"DATA RACE", "panic"} {
		if at := bytes.Index(log, []byte(sign)); at >= 0 {
			t.Fatalf("the computer's log has: %.8000s", log[at:])
		}
	}
}

// Command prepares the binary for this computer. Each setting reads like "SCREEN_SIZE=800x600". Of the
// caller's own settings, only the base images pass through. E2E_IMAGE names an image to test in place of the checkout's.
func (c *Computer) Command(settings []string, args ...string) *exec.Cmd {
	const prefix = "COMPUTER_MCP_"
	cmd := exec.Command(c.product.Binary, args...)
	cmd.Dir = cmp.Or(c.Dir, filepath.Dir(c.product.Binary))
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, prefix) && !strings.HasSuffix(name, "_IMAGE")
	})
	own := []string{"NAME=" + c.Name, "PORT_BASE=" + strconv.Itoa(c.PortBase), "OPEN=none", "IMAGE=" + os.Getenv("E2E_IMAGE")}
	for _, setting := range slices.Concat(own, c.settings, settings) {
		cmd.Env = append(cmd.Env, prefix+setting)
	}
	cmd.Env = append(cmd.Env, c.Env...)
	cmd.Stderr = os.Stderr
	return cmd
}

// Exec runs a bash script in the running container, outside any session, and returns its trimmed output.
func (c *Computer) Exec(t T, script string) string {
	t.Helper()
	if c.Namespace != nil {
		return output(t, c.Namespace.Command("exec", c.Name, "--", "bash", "-c", script))
	}
	return Docker(t, "exec", "--user", api.User, c.Name, "bash", "-c", script)
}

// CopyIn copies a file, or a folder's content, to a path below /opt in the running container.
func (c *Computer) CopyIn(t T, from, to string) {
	t.Helper()
	if c.Namespace != nil {
		c.copyIntoPod(t, from, to)
	} else {
		Docker(t, "cp", from, c.Name+":"+to)
	}
}

const fixtureAddress = "127.0.0.1:8099"

// ServeFixtures starts the fixture web server in the running container.
func (c *Computer) ServeFixtures(t T) {
	t.Helper()
	c.CopyIn(t, c.product.fixture, "/opt/fixture")
	if c.Namespace != nil {
		c.Exec(t, "setsid /opt/fixture "+fixtureAddress+" &>/dev/null &")
	} else {
		Docker(t, "exec", "--detach", c.Name, "/opt/fixture", fixtureAddress)
	}
	c.Exec(t, "curl -fsS --noproxy '*' --retry 5 --retry-connrefused "+Page("slow?ms=0"))
}

// ServeFolder copies a folder's files into the running container, where each is the fixture "copied/NAME".
func (c *Computer) ServeFolder(t T, dir string) {
	t.Helper()
	c.CopyIn(t, dir+"/.", "/opt/copied")
}

// Page is the address, inside the computer, of a fixture such as "dense.html" or "slow?ms=800&then=dense.html".
func Page(name string) string { return "http://" + fixtureAddress + "/" + name }

var (
	firstRange = random.IntN(1000) // runs do not know of each other
	rangesUsed atomic.Int32
)

// freePorts stays below the ephemeral range, and leaves each computer room to move its ports.
func freePorts(t T) int {
	t.Helper()
	for range 100 {
		if base := 21000 + 100*((firstRange+int(rangesUsed.Add(1)))%110); portsAreFree(base) {
			return base
		}
	}
	t.Fatalf("found no free range of ports")
	return 0
}

func portsAreFree(base int) bool {
	for port := base; port <= base+api.MaxScreens; port++ {
		l, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
		if err != nil {
			return false
		}
		_ = l.Close()
	}
	return true
}
