package network

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/network/gateway"
	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/tunnel"
	"computer-mcp/internal/wait"
)

// gatewayLink keeps the daemon connected to the gateway, which starts after the computer and may be started again.
type gatewayLink struct {
	linked atomic.Pointer[string] // to the gateway's rules
}

func (n *Network) linkGateway() *gatewayLink {
	const redialAfter = 50 * time.Millisecond
	g := &gatewayLink{}
	crash.Go(func() {
		for err := error(nil); err == nil; err = wait.For(n.life, redialAfter) {
			if conn, err := net.Dial("unix", api.GatewayLink); err == nil {
				tunnel.New[gateway.Message](conn, true).Serve(crash.Go, func(m gateway.Message) (func(net.Conn), error) { return n.hear(g, m) })
				g.linked.Store(nil)
			}
		}
	})
	return g
}

func (n *Network) hear(g *gatewayLink, m gateway.Message) (func(net.Conn), error) {
	switch {
	case m.Rules != "":
		g.linked.Store(&m.Rules)
	case m.Failure != nil:
		n.report(m.Caller, *m.Failure)
	default:
		conn, err := tunnel.DialLocal(n.life, m.Port)
		return tunnel.JoinTo(context.Background(), conn), err
	}
	return nil, nil
}

// rules returns "" while there is no link.
func (g *gatewayLink) rules() string {
	if rules := g.linked.Load(); rules != nil {
		return *rules
	}
	return ""
}

func (g *gatewayLink) await(ctx context.Context) (rules string, err error) {
	const limit = 10 * time.Second
	if !wait.Until(ctx, limit, func() bool { rules = g.rules(); return rules != "" }) {
		return "", errors.New("the computer's network is restricted, and its gateway does not answer; " +
			"call start_computer again, and if this repeats ask the user to run `computer-mcp status`")
	}
	return rules, nil
}
