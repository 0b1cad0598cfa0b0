package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

// share returns the link to a port of the session's computer.
func share(t *testing.T, s *harness.Session, port int) *url.URL {
	t.Helper()
	link, err := url.Parse(strings.Fields(s.MustCall("share_port", args{"port": port}).Contains("link: http://127.0.0.1:").Text())[1])
	succeed(t, err)
	return link
}

func fetch(address string) string {
	answer, err := http.Get(address)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = answer.Body.Close() }()
	body, _ := io.ReadAll(answer.Body)
	return string(body)
}

// wantPortsBothWays leaves no session of its own.
func wantPortsBothWays(t *testing.T, c *harness.Computer) {
	t.Helper()
	app := harness.Listen(t, "tcp", "127.0.0.1:0")
	go func() {
		_ = http.Serve(app, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "the user's app") }))
	}()
	port := app.Addr().(*net.TCPAddr).Port
	s := c.NewServer(t, fmt.Sprint("HOST_PORTS=", port)).NewSession(t)
	get := fmt.Sprint("curl -fsS http://localhost:", port)
	equal(t, "a host port", s.Shell(get), "the user's app")

	s.MustFail("share_port", args{"port": 8123}, "nothing in the computer listens")
	s.InBackground("cd $(mktemp -d) && echo built >app && python3 -m http.server 8123", "Serving")
	link := share(t, s, 8123).String()
	equal(t, "a shared port", fetch(link+"/app"), "built\n")
	for _, own := range []int{20900, 9222, port} {
		s.MustFail("share_port", args{"port": own}, fmt.Sprint("port ", own, " is "))
	}
	succeed(t, app.Close())
	s.MustCall("shell", args{"command": get}).Contains("nothing listens on that port of the user's machine")

	s.MustCall("end_session", nil)
	harness.Eventually(t, "the link to close", func() bool { return strings.Contains(fetch(link), "refused") })
}

func TestPortsGoBothWays(t *testing.T) {
	t.Parallel()
	wantPortsBothWays(t, computer)
}
