// Package proxy is the HTTP proxy through which a computer's programs go out. It holds them to a policy, and keeps
// the password of the user's own proxy from them.
package proxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/egress"
	"computer-mcp/internal/tunnel"
)

// Config is what a proxy works with.
type Config struct {
	egress.Gateway
	// Report hears of each failure before the program does.
	Report func(*http.Request, api.Failure)
	// Resolve and Dial are the system's unless they are set.
	Resolve func(ctx context.Context, network, name string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, network, address string) (net.Conn, error)
}

// Proxy is an http.Handler.
type Proxy struct {
	Config
	direct, upstream *http.Transport
}

// New returns a proxy that has touched nothing.
func New(c Config) *Proxy {
	if c.Resolve == nil {
		c.Resolve = net.DefaultResolver.LookupNetIP
	}
	if c.Dial == nil {
		c.Dial = (&net.Dialer{Timeout: dialLimit}).DialContext
	}
	p := &Proxy{Config: c}
	p.direct = transport(func(ctx context.Context, _, address string) (net.Conn, error) {
		host, port, _ := net.SplitHostPort(address)
		t, err := egress.ParseTarget(host, port)
		if err != nil {
			return nil, err
		}
		return p.dial(ctx, t)
	})
	p.upstream = transport(p.dialUpstream)
	p.upstream.Proxy = func(*http.Request) (*url.URL, error) { return url.Parse(p.Upstream.URL) }
	return p
}

func transport(dial func(context.Context, string, string) (net.Conn, error)) *http.Transport {
	return &http.Transport{DialContext: dial, DisableCompression: true, MaxIdleConns: 100, MaxIdleConnsPerHost: 8, IdleConnTimeout: 30 * time.Second}
}

// Server returns a server for a proxy's handler.
func Server(handler http.Handler) *http.Server {
	return &http.Server{Handler: handler, IdleTimeout: 5 * time.Minute, DisableGeneralOptionsHandler: true, ErrorLog: quiet}
}

// quiet is for errors that quote addresses, which may hold secrets.
var quiet = log.New(io.Discard, "", 0)

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	t, err := egress.ParseTarget(r.URL.Hostname(), cmp.Or(r.URL.Port(), map[string]string{"http": "80", "https": "443"}[r.URL.Scheme]))
	switch {
	case err != nil:
		http.Error(w, "This is the computer's proxy, and it cannot tell where the request goes: "+err.Error()+".", http.StatusBadRequest)
	case r.Method == http.MethodConnect:
		p.connect(w, r, t)
	default:
		p.forward(w, r, t)
	}
}

func (p *Proxy) connect(w http.ResponseWriter, r *http.Request, t egress.Target) {
	far, err := p.dial(context.WithoutCancel(r.Context()), t) // a client that has only stopped sending cancels it too
	if err != nil {
		p.fail(w, r, t, err)
		return
	}
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		_ = far.Close()
		return
	}
	// If these fail, so does the join.
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	_, _ = io.CopyN(far, buffered, int64(buffered.Reader.Buffered()))
	tunnel.Join(near, far)
}

func (p *Proxy) fail(w http.ResponseWriter, r *http.Request, t egress.Target, err error) {
	if refusal, ok := errors.AsType[*egress.Refusal](err); ok {
		p.Report(r, api.Failure{Target: t.String(), Reason: refusal.Reason, Fix: refusal.Fix})
		http.Error(w, refusal.Error(), http.StatusForbidden)
		return
	}
	if r.Context().Err() == nil {
		p.Report(r, api.Failure{Target: t.String(), Reason: cause(err)})
	}
	http.Error(w, fmt.Sprintf("%s could not be reached: %s.", t, cause(err)), http.StatusBadGateway)
}
