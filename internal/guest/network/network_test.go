package network

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/ports"
	"computer-mcp/internal/tunnel"
	"computer-mcp/internal/wait"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func join(t *testing.T, n *Network, session string) (m *Member, end func()) {
	m = &Member{network: n, owner: "server"}
	must(n.add(m))
	life, end := context.WithCancel(t.Context())
	m.Begin(life, session)
	return m, end
}

// counter answers with how many bytes it got, once they have ended.
func counter(t *testing.T) int {
	l := must(net.Listen("tcp4", "127.0.0.1:0"))
	t.Cleanup(func() { _ = l.Close() })
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			go func() {
				n, _ := io.Copy(io.Discard, conn)
				_, _ = fmt.Fprint(conn, n)
				_ = conn.Close()
			}()
		}
	}()
	return l.Addr().(*net.TCPAddr).Port
}

func count(conn net.Conn, size int) string {
	defer func() { _ = conn.Close() }()
	_, _ = conn.Write(make([]byte, size))
	_ = conn.(interface{ CloseWrite() error }).CloseWrite()
	answer, _ := io.ReadAll(conn)
	return string(answer)
}

// server joins a host's end to the network, and returns the streams that it dials.
func server(t *testing.T, n *Network) (*ports.Ports, chan net.Conn) {
	streams := make(chan net.Conn, 10)
	return ports.New(t.Context(), func(context.Context) (net.Conn, error) {
		near, far := net.Pipe()
		streams <- near
		go n.ServeTunnel("server", far)
		return near, nil
	}), streams
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	if !wait.Until(t.Context(), time.Minute, condition) {
		t.Fatal("gave up waiting for " + what)
	}
}

func TestASharedPortOutlastsADroppedStreamButNotItsSession(t *testing.T) {
	n, port := must(Start(t.Context(), false)), counter(t)
	m, end := join(t, n, "s")
	host, streams := server(t, n)
	share := func(port int) (link string, err error) {
		err = host.Share(t.Context(), api.Passage{Session: "s", Port: port}, func(port int) bool { return port%3 == 0 }, func(address string) error {
			link = address
			return m.Share(t.Context(), port)
		})
		return link, err
	}
	link := must(share(port))
	if again := must(share(port)); again != link || must(net.ResolveTCPAddr("tcp", link)).Port%3 != 0 {
		t.Errorf("the links are %s and %s", link, again)
	}
	if got := count(must(net.Dial("tcp", link)), 5<<20); got != "5242880" {
		t.Errorf("got %q", got)
	}
	if _, err := share(api.ViewerPort); err == nil || !strings.Contains(err.Error(), "computer's own") {
		t.Errorf("sharing the viewer gave %v", err)
	}
	if _, err := n.admit(api.Passage{Session: "s", Port: counter(t)}); err == nil {
		t.Error("a port that was not shared is reached")
	}

	_ = (<-streams).Close()
	eventually(t, "the link to work again", func() bool { return count(must(net.Dial("tcp", link)), 3) == "3" })

	open := must(net.Dial("tcp", link))
	end()
	if answer, _ := io.ReadAll(open); len(answer) > 1 {
		t.Errorf("an open connection got %q", answer)
	}
	eventually(t, "the link to close", func() bool {
		conn, err := net.Dial("tcp", link)
		return err != nil || conn.Close() != nil
	})
}

func TestTheHostOpensOnlyThePortsThatItOffers(t *testing.T) {
	n, offered := must(Start(t.Context(), false)), counter(t)
	host, _ := server(t, n)
	if err := host.Offer(t.Context(), []int{offered}); err != nil {
		t.Fatal(err)
	}
	var link *tunnel.Link[api.Passage]
	eventually(t, "the tunnel", func() bool {
		n.mu.Lock()
		defer n.mu.Unlock()
		link = n.tunnels["server"]
		return link != nil
	})
	if got := count(must(link.Open(t.Context(), api.Passage{Port: offered})), 7); got != "7" {
		t.Errorf("got %q", got)
	}
	if _, err := link.Open(t.Context(), api.Passage{Port: counter(t)}); !errors.Is(err, tunnel.Refused("that port is not in HOST_PORTS")) {
		t.Errorf("another port gave %v", err)
	}
	// Here the two machines are one, so the port is taken.
	if notes := must(n.add(&Member{network: n, config: api.Network{HostPorts: []int{offered}}})); !strings.Contains(notes[0], "is not the user's") {
		t.Errorf("got %q", notes)
	}
}

func TestAFailureIsToldOnceAndOnlyToItsSession(t *testing.T) {
	n := must(Start(t.Context(), false))
	mine, _ := join(t, n, "mine")
	other, _ := join(t, n, "other")
	for i := range 2 * maxListed {
		n.report("127.0.0.1", api.Failure{Target: fmt.Sprint(i), Fix: "fix"})
	}
	for _, f := range []api.Failure{{Target: "a", Fix: "fix"}, {Target: "down"}, {Target: "a", Fix: "fix"}} {
		n.report(mine.address.String(), f)
	}
	if news := mine.News(); len(news) != 2 || news[0].Target != "a" || mine.News() != nil || other.News() != nil {
		t.Errorf("got %v", news)
	}
	if listed := n.refused.list(); len(listed) != maxListed || listed[0].Target != "a" || listed[0].Count != 2 || listed[1].Target != "199" {
		t.Errorf("the user sees %d, from %v", len(listed), listed[:2])
	}
}

func TestARestrictedSessionNeedsAGateway(t *testing.T) {
	if _, _, err := must(Start(t.Context(), false)).Join(t.Context(), "server", api.Network{Restricted: true}); err == nil {
		t.Error("an open computer gave one")
	}
}
