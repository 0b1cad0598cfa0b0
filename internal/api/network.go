package api

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"computer-mcp/internal/egress"
)

// Fixed places of a restricted computer, which has no network but a socket of its gateway's.
const (
	GatewayDir    = "/run/gateway"
	GatewaySocket = GatewayDir + "/proxy.sock" // an HTTP proxy
	GatewayLink   = GatewayDir + "/link.sock"  // a tunnel, for the viewer and for news
	// RestrictedVariable is "true" in a computer that has a gateway, and GatewayVariable holds a gateway's rules.
	RestrictedVariable = "COMPUTER_RESTRICTED"
	GatewayVariable    = "COMPUTER_GATEWAY"
	// ProxyPort is where programs in the computer find their proxy.
	ProxyPort = ViewerPort - 1
)

// FeatureNetwork is StartSession's Network, and the tunnel.
const FeatureNetwork = "network"

// OpSharePort lets the session's server connect to a port of the computer.
const OpSharePort Op[SharePort, Reply] = "share_port"

// SharePort names the port, and the link on which the server offers it.
type SharePort struct {
	Port int    `json:"port"`
	Link string `json:"link"`
}

// Network is what a session takes from its server's network settings.
type Network struct {
	// Restricted refuses the session in a computer that has no gateway.
	Restricted  bool            `json:"restricted,omitempty"`
	Proxy       egress.Upstream `json:"proxy,omitzero"`        // for an open computer; a gateway has its own
	Authorities [][]byte        `json:"authorities,omitempty"` // certificates in DER
	HostPorts   []int           `json:"hostPorts,omitempty"`
}

// IsZero reports whether a daemon that knows none of this would do.
func (n Network) IsZero() bool {
	return !n.Restricted && n.Proxy == egress.Upstream{} && len(n.Authorities)+len(n.HostPorts) == 0
}

// Failure is a connection that was not made. Programs hide why, so it is told to the agent as well.
type Failure struct {
	Target string `json:"target"`
	Reason string `json:"reason"`
	Fix    string `json:"fix,omitempty"` // if it was refused, the setting that would allow it
}

// Refused is the connections to one place that a restriction has refused.
type Refused struct {
	Failure           // the latest
	Count   int       `json:"count"`
	Last    time.Time `json:"last"`
}

// Passage is what a connection in a server's tunnel is for. From the daemon, it goes to one of the host's ports.
// From the server, it goes to a port that the session has shared or, with no port, stays open until the session ends.
type Passage struct {
	Session string `json:"session,omitempty"`
	Port    int    `json:"port,omitempty"`
}

// A tunnel has a stream of its own, so that a stalled download holds up no call.
const (
	tunnelPath  = "/tunnel"
	tunnelTaken = "HTTP/1.1 101 Switching Protocols\r\n\r\n"
)

// Tunnel opens a stream for package tunnel. The context bounds only the opening.
func (c *Client) Tunnel(ctx context.Context, owner string) (net.Conn, error) {
	if err := c.Require(ctx, FeatureNetwork); err != nil {
		return nil, err
	}
	conn, err := c.transport.DialContext(ctx, "", "")
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	answer := make([]byte, len(tunnelTaken))
	if _, err = io.WriteString(conn, "GET "+tunnelPath+"?owner="+url.QueryEscape(owner)+" HTTP/1.1\r\nHost: computerd\r\n\r\n"); err == nil {
		_, err = io.ReadFull(conn, answer)
	}
	if err == nil && string(answer) != tunnelTaken {
		err = errors.New("the tunnel was not taken")
	}
	if err != nil {
		_ = conn.Close()
		return nil, dropped(ctx, err)
	}
	return conn, nil
}

// HandleTunnel passes serve each server's stream, which is closed when serve returns.
func HandleTunnel(s *Server, serve func(owner string, stream net.Conn)) {
	s.hello.Features = append(s.hello.Features, FeatureNetwork)
	s.mux.HandleFunc("GET "+tunnelPath, func(w http.ResponseWriter, r *http.Request) {
		conn, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		defer func() { _ = conn.Close() }()
		if _, err := io.WriteString(conn, tunnelTaken); err == nil {
			serve(r.URL.Query().Get("owner"), conn)
		}
	})
}
