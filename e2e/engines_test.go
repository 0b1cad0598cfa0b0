package e2e

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"computer-mcp/e2e/harness"
)

// mainJob opens a page, fills in its form and reads the result.
func mainJob(t *testing.T, c *harness.Computer) *harness.Session {
	t.Helper()
	page, err := os.ReadFile("fixture/pages/form.html")
	succeed(t, err)
	s := c.NewServer(t).NewSession(t)
	s.MustCall("write_file", args{"path": "form.html", "content": string(page)})
	wantTitle(t, s.MustCall("open_path", args{"path": "form.html"}), "form")
	wantTitle(t, s.Act(click(300, 160), typing("Zoë"), key("tab"), typing("東京"), key("enter")), "Zoë|東京")
	equal(t, "sudo", s.Shell("sudo id -u"), "0")
	return s
}

// wantViewerPage fetches a link, through the words of another command if there are any.
func wantViewerPage(t *testing.T, link string, through ...string) {
	t.Helper()
	through = append(through, "curl", "-fsS", "--max-time", "60", "--noproxy", "*", link)
	if page, err := exec.Command(through[0], through[1:]...).CombinedOutput(); err != nil || !strings.Contains(string(page), "<script") {
		t.Fatalf("%s: %v\n%s", link, err, page)
	}
}

// wantScreenStream opens the first screen as the viewer's page does.
func wantScreenStream(t *testing.T, link string) {
	t.Helper()
	page, secret, _ := strings.Cut(link, "#key=")
	//nolint:bodyclose // the socket owns the body
	socket, _, err := websocket.Dial(t.Context(), page+"vnc/1", &websocket.DialOptions{Subprotocols: []string{"rfb", " key." + secret}})
	succeed(t, err)
	defer func() { _ = socket.CloseNow() }()
	if _, greeting, err := socket.Read(t.Context()); err != nil || !strings.HasPrefix(string(greeting), "RFB ") {
		t.Fatalf("the screen's stream began with %q: %v", greeting, err)
	}
}

func TestRemoteEngine(t *testing.T) {
	slow(t)
	for name, front := range map[string]func(harness.T) []string{"ssh": harness.OverSSH, "tls": harness.OverTLS} {
		t.Run(name, func(t *testing.T) {
			c := product.NewComputer(t)
			c.Env = front(t)
			s := mainJob(t, c)
			// The engine is on this machine, so its own ports are taken and the forwarded range has to move.
			if strings.Contains(s.Viewer, harness.Docker(t, "port", c.Name, "20900")) {
				t.Fatalf("the link %s is not forwarded", s.Viewer)
			}
			wantViewerPage(t, s.Viewer)
			wantScreenStream(t, s.Viewer)
			wantPortsBothWays(t, c)
			got := statusOf(t, c)
			equal(t, "remote, with a session and no link", got.Engine.Remote && len(got.Sessions) == 1 && got.Link == "", true)

			view := c.Command(nil, "view")
			out, err := view.StdoutPipe()
			succeed(t, err)
			succeed(t, view.Start())
			t.Cleanup(func() { _ = view.Process.Kill() })
			link, err := bufio.NewReader(out).ReadString('\n')
			succeed(t, err)
			wantViewerPage(t, strings.TrimSpace(link))
			succeed(t, view.Process.Signal(os.Interrupt))
			succeed(t, view.Wait())
		})
	}
}

func TestOnlyHomeIsSetAndItsContextNamesASocket(t *testing.T) {
	home := harness.Folder(t)
	socket := home + "/engine.sock"
	harness.WriteFile(t, home+"/.docker/config.json", `{"currentContext": "desk"}`)
	harness.WriteFile(t, fmt.Sprintf("%s/.docker/contexts/meta/%x/meta.json", home, sha256.Sum256([]byte("desk"))),
		`{"Name": "desk", "Endpoints": {"docker": {"Host": "unix://`+socket+`"}}}`)
	cmd := computer.Command(nil, "--name", computer.Name, "--open", "none")
	cmd.Env = []string{"HOME=" + home}
	bare := harness.Connect(t, cmd, "harness")
	bare.Call(t, "start_computer", args{"title": "Test"}).Contains(socket, `"desk"`, "does not answer")
	harness.ServeEngine(t, harness.Listen(t, "unix", socket))
	equal(t, "the command's output", bare.NewSession(t).Shell("echo here"), "here")
}

func TestToolListDoesNotWaitForAnEngineThatHangs(t *testing.T) {
	l := harness.Listen(t, "unix", harness.Folder(t)+"/engine.sock")
	var asked atomic.Pointer[net.Conn]
	go func() {
		if conn, err := l.Accept(); err == nil {
			asked.Store(&conn)
		}
	}()
	c := product.NewComputer(t)
	c.Env = []string{"DOCKER_HOST=unix://" + l.Addr().String()}
	list, err := c.NewServer(t).Client.ListTools(t.Context(), nil)
	succeed(t, err)
	equal(t, "tools are listed", len(list.Tools) > 0, true)
	equal(t, "the connection to the engine", asked.Load(), nil)
}
