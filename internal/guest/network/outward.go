package network

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"

	"computer-mcp/internal/api"
	"computer-mcp/internal/egress"
	"computer-mcp/internal/guest/network/gateway"
	"computer-mcp/internal/guest/network/proxy"
	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/tunnel"
)

// outward is the proxy that programs see. In a restricted computer it only passes bytes to the gateway. In an
// open one it goes through the user's proxy itself.
type outward struct {
	network *Network
	serial  atomic.Uint64
	latest  atomic.Pointer[proxy.Proxy]
}

func (n *Network) listenOutward() (*outward, error) {
	// Each session has an address of its own, so it listens on all.
	l, err := net.Listen("tcp4", fmt.Sprint(":", api.ProxyPort))
	if err != nil {
		return nil, fmt.Errorf("the computer's proxy cannot start (%w); end the program that has port %d", err, api.ProxyPort)
	}
	context.AfterFunc(n.life, func() { _ = l.Close() })
	o := &outward{network: n}
	if n.gateway != nil {
		crash.Go(func() { tunnel.Forward(l, crash.Go, o.dialGateway) })
	} else {
		crash.Go(func() { _ = proxy.Server(o).Serve(l) })
	}
	return o, nil
}

func caller(local net.Addr) net.IP { return local.(*net.TCPAddr).IP }

func (o *outward) dialGateway(near net.Conn) (net.Conn, error) {
	who := caller(near.LocalAddr()).String()
	own := &net.UnixAddr{Net: "unix", Name: gateway.SocketName(who, o.serial.Add(1))}
	far, err := net.DialUnix("unix", own, &net.UnixAddr{Net: "unix", Name: api.GatewaySocket})
	if err != nil {
		o.network.report(who, api.Failure{Target: "The network", Reason: "its gateway has stopped; a call of start_computer starts that again, and this session goes on"})
		return nil, errors.New("no gateway")
	}
	return far, nil
}

// through returns a new session's way through its server's proxy. Programs that outlast their session get the latest.
func (o *outward) through(upstream egress.Upstream) *proxy.Proxy {
	report := func(r *http.Request, f api.Failure) { o.network.report(callerOf(r).String(), f) }
	p := proxy.New(proxy.Config{Gateway: egress.Gateway{Upstream: upstream}, Report: report})
	o.latest.Store(p)
	return p
}

func callerOf(r *http.Request) net.IP {
	return caller(r.Context().Value(http.LocalAddrContextKey).(net.Addr))
}

func (o *outward) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	own, who := o.latest.Load(), callerOf(r)
	if m := o.network.memberAt(who.String()); m != nil && m.proxy != nil {
		own = m.proxy
	}
	if own == nil || !who.IsLoopback() { // others on the engine's network must not get the use of the password
		http.Error(w, "This proxy is only for the computer's own programs.", http.StatusForbidden)
		return
	}
	own.ServeHTTP(w, r)
}
