package network

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/tunnel"
)

// maxShared is how many ports a session may share.
const maxShared = 16

// ServeTunnel carries a server's ports, both ways, until its stream ends.
func (n *Network) ServeTunnel(owner string, stream net.Conn) {
	link := tunnel.New[api.Passage](stream, false)
	n.mu.Lock()
	n.tunnels[owner] = link
	n.mu.Unlock()
	link.Serve(crash.Go, n.admit)
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.tunnels[owner] == link {
		delete(n.tunnels, owner)
	}
}

func (n *Network) admit(p api.Passage) (func(net.Conn), error) {
	found := n.matching(func(m *Member) bool {
		return m.life != nil && m.session == p.Session && (p.Port == 0 || slices.Contains(m.shared, p.Port))
	})
	if len(found) == 0 {
		return nil, errors.New("the session has ended")
	}
	life := found[0].life
	if p.Port == 0 {
		return func(conn net.Conn) {
			defer context.AfterFunc(life, func() { _ = conn.Close() })()
			_, _ = io.Copy(io.Discard, conn)
		}, nil
	}
	conn, err := tunnel.DialLocal(life, p.Port)
	return tunnel.JoinTo(life, conn), err
}

// Share lets a server connect to a port for as long as the session lasts.
func (m *Member) Share(ctx context.Context, port int) error {
	if port >= api.ProxyPort && port <= api.ViewerPort+api.MaxScreens {
		return fmt.Errorf("port %d is one of the computer's own, which are not shared; the viewer's link is in the reply to start_computer", port)
	}
	conn, err := tunnel.DialLocal(ctx, port)
	if err != nil {
		return fmt.Errorf("nothing in the computer listens on localhost:%d; start the server first, with shell and background: true (`ss -ltn` lists the ports in use)", port)
	}
	_ = conn.Close()
	n := m.network
	n.mu.Lock()
	defer n.mu.Unlock()
	switch {
	case n.hostPorts[port] != nil:
		return fmt.Errorf("port %d is the user's own, from HOST_PORTS; they reach it at http://localhost:%[1]d", port)
	case slices.Contains(m.shared, port):
	case len(m.shared) == maxShared:
		return fmt.Errorf("this session shares %d ports, which is the most; use one of those, or a new session", maxShared)
	default:
		m.shared = append(m.shared, port)
	}
	return nil
}

// openHostPorts is called under the lock. It returns notes for the agent.
func (n *Network) openHostPorts(ports []int) (notes []string) {
	var open []string
	for _, port := range ports {
		if n.hostPorts[port] == nil {
			n.listenForHost(port)
		}
		if n.hostPorts[port] == nil {
			notes = append(notes, fmt.Sprintf("A program in the computer has port %d, so localhost:%[1]d is not the user's, as HOST_PORTS asks; "+
				"end that program, and call start_computer again.", port))
		} else {
			open = append(open, strconv.Itoa(port))
		}
	}
	if open != nil {
		notes = append(notes, "These ports of localhost lead to the user's own machine: "+strings.Join(open, ", ")+".")
	}
	return notes
}

// listenForHost takes both of localhost's addresses or neither, so that the name never leads to two places.
func (n *Network) listenForHost(port int) {
	if conn, err := tunnel.DialLocal(n.life, port); err == nil {
		_ = conn.Close()
		return
	}
	first, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return
	}
	n.hostPorts[port] = []net.Listener{first}
	if second, err := net.Listen("tcp", fmt.Sprint("[::1]:", port)); err == nil { // the engine may give no IPv6
		n.hostPorts[port] = append(n.hostPorts[port], second)
	}
	for _, l := range n.hostPorts[port] {
		crash.Go(func() { tunnel.Forward(l, crash.Go, func(net.Conn) (net.Conn, error) { return n.dialHost(port) }) })
	}
}

// closeHostPorts is called under the lock, and closes those that no session has.
func (n *Network) closeHostPorts() {
	for port, listeners := range n.hostPorts {
		if !slices.ContainsFunc(n.members, func(m *Member) bool { return slices.Contains(m.config.HostPorts, port) }) {
			delete(n.hostPorts, port)
			for _, l := range listeners {
				_ = l.Close()
			}
		}
	}
}

// dialHost asks the server of the latest session that has the port.
func (n *Network) dialHost(port int) (net.Conn, error) {
	var links []*tunnel.Link[api.Passage]
	members := n.matching(func(m *Member) bool {
		has := slices.Contains(m.config.HostPorts, port)
		if link := n.tunnels[m.owner]; has && link != nil {
			links = append(links, link)
		}
		return has
	})
	reason := "the connection to the user's machine is down; try again in 10 s"
	for _, link := range links {
		conn, err := link.Open(n.life, api.Passage{Port: port})
		if err == nil {
			return conn, nil
		}
		if _, refused := errors.AsType[tunnel.Refused](err); refused {
			reason = "nothing listens on that port of the user's machine"
			break
		}
	}
	for _, m := range members {
		m.news.add(api.Failure{Target: fmt.Sprint("localhost:", port), Reason: reason})
	}
	return nil, errors.New(reason)
}
