// Package network is the daemon's side of what the computer can reach: its programs' proxy, the link to its gateway,
// ports to and from the user's machine, and private authorities. Nothing here enforces a restriction, since root could undo it.
package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/network/proxy"
	"computer-mcp/internal/tunnel"
)

// Network is safe for concurrent use.
type Network struct {
	life    context.Context
	gateway *gatewayLink // nil in an open computer
	trust   trust
	refused refusedList

	mu        sync.Mutex
	members   []*Member // oldest first
	joined    int
	outward   *outward // nil until a session needs a proxy
	tunnels   map[string]*tunnel.Link[api.Passage]
	hostPorts map[int][]net.Listener
}

// Start returns the network of a computer, which works until ctx ends.
func Start(ctx context.Context, restricted bool) (n *Network, err error) {
	n = &Network{life: ctx, tunnels: map[string]*tunnel.Link[api.Passage]{}, hostPorts: map[int][]net.Listener{}}
	if restricted {
		n.gateway = n.linkGateway()
		n.outward, err = n.listenOutward()
	}
	return n, err
}

// Member is one session's part in the network.
type Member struct {
	network *Network
	owner   string
	config  api.Network
	// address is the one on loopback at which the session's programs find the proxy. It shows whose a connection is.
	address netip.Addr
	news    news
	proxy   *proxy.Proxy // in an open computer, if its server has one

	// Under the network's lock:
	session string
	life    context.Context
	shared  []int
}

// Join applies a new session's settings, and returns notes for its agent. The caller then calls Begin.
func (n *Network) Join(ctx context.Context, owner string, config api.Network) (m *Member, notes []string, err error) {
	switch {
	case n.gateway != nil:
		rules, err := n.gateway.await(ctx)
		if err != nil {
			return nil, nil, err
		}
		notes = append(notes, "The user restricts the network: "+rules+". The browser and programs that use $https_proxy work within that; there is no DNS, UDP or ping.")
	case config.Restricted:
		return nil, nil, errors.New("the setting NETWORK asks for a restriction, which this computer does not have; ask the user to run `computer-mcp status`")
	}
	m = &Member{network: n, owner: owner, config: config}
	more, err := n.add(m)
	if err == nil {
		err = n.trust.set(ctx, n.authorities)
	}
	if err != nil {
		n.remove(m)
		return nil, nil, err
	}
	return m, append(notes, more...), nil
}

func (n *Network) add(m *Member) (notes []string, err error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.joined++
	m.address = netip.AddrFrom4([4]byte{127, 1, byte(n.joined / 254), byte(n.joined%254 + 1)})
	n.members = append(n.members, m)
	if n.gateway == nil && m.config.Proxy.URL != "" {
		if n.outward == nil {
			if n.outward, err = n.listenOutward(); err != nil {
				return nil, err
			}
		}
		m.proxy = n.outward.through(m.config.Proxy)
	}
	return n.openHostPorts(m.config.HostPorts), nil
}

// Begin ties the member to its session, with which it ends.
func (m *Member) Begin(life context.Context, session string) {
	n := m.network
	n.mu.Lock()
	defer n.mu.Unlock()
	m.life, m.session = life, session
	context.AfterFunc(life, func() { n.remove(m) })
}

func (n *Network) remove(m *Member) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.members = slices.DeleteFunc(n.members, func(other *Member) bool { return other == m })
	n.closeHostPorts()
}

// matching returns members, newest first.
func (n *Network) matching(match func(*Member) bool) (found []*Member) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, m := range slices.Backward(n.members) {
		if match(m) {
			found = append(found, m)
		}
	}
	return found
}

// memberAt returns the member whose programs find the proxy at that address, or nil.
func (n *Network) memberAt(address string) *Member {
	return cmp.Or(n.matching(func(m *Member) bool { return m.address.String() == address })...)
}

// authorities are those of all live sessions, since they share one browser policy and one system store.
func (n *Network) authorities() (all [][]byte) {
	for _, m := range n.matching(func(*Member) bool { return true }) {
		all = append(all, m.config.Authorities...)
	}
	return all
}

// Proxy is where the session's programs go out, or "" if they do so directly.
func (m *Member) Proxy() string {
	if m.network.gateway == nil && m.config.Proxy.URL == "" {
		return ""
	}
	return fmt.Sprintf("http://%s:%d", m.address, api.ProxyPort)
}

// Env is what the session's programs need in order to find the proxy and the authorities.
func (m *Member) Env() []string {
	// These programs would otherwise use lists of their own.
	env := []string{"NODE_EXTRA_CA_CERTS=" + systemBundle, "REQUESTS_CA_BUNDLE=" + systemBundle, "SSL_CERT_FILE=" + systemBundle}
	proxy := m.Proxy()
	if proxy == "" {
		return env
	}
	const local = "localhost,.localhost,127.0.0.1,127.0.0.0/8,::1,0.0.0.0"
	return append(env, "http_proxy="+proxy, "https_proxy="+proxy, "no_proxy="+local,
		"HTTP_PROXY="+proxy, "HTTPS_PROXY="+proxy, "NO_PROXY="+local, "NODE_USE_ENV_PROXY=1")
}

// Status returns the gateway's rules in words, if it is linked, and what it has refused, latest first.
func (n *Network) Status() (rules string, refused []api.Refused) {
	if n.gateway == nil {
		return "", nil
	}
	return n.gateway.rules(), n.refused.list()
}
