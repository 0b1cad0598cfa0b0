package proxy

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"computer-mcp/internal/egress"
)

const (
	dialLimit = 30 * time.Second
	// nextAddressAfter is how long one of a name's addresses is waited for, if it has more.
	nextAddressAfter = 3 * time.Second
)

// byName returns the user's proxy if that may be left to look the target's name up.
func (p *Proxy) byName(t egress.Target) *url.URL {
	if p.Policy.Restricted() && !p.Policy.Lists(t) {
		return nil
	}
	return p.Upstream.For(t)
}

// dial is the only way out, but for plain requests that go to the user's proxy by name. It looks a name up once,
// and connects to the very address that it has checked.
func (p *Proxy) dial(ctx context.Context, t egress.Target) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialLimit)
	defer cancel()
	if via := p.byName(t); via != nil {
		return p.dialThrough(ctx, via, t.String())
	}
	addresses, err := p.allowedAddresses(ctx, t)
	if err != nil {
		return nil, err
	}
	for i, address := range addresses {
		limit := dialLimit
		if i < len(addresses)-1 {
			limit = nextAddressAfter
		}
		conn, failure := p.dialAddress(ctx, t, netip.AddrPortFrom(address, t.Port).String(), limit)
		if failure == nil {
			return conn, nil
		}
		err = cmp.Or(err, failure)
	}
	return nil, err
}

func (p *Proxy) dialAddress(ctx context.Context, t egress.Target, address string, limit time.Duration) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if via := p.Upstream.For(t); via != nil {
		return p.dialThrough(ctx, via, address)
	}
	return p.Dial(ctx, "tcp", address)
}

func (p *Proxy) allowedAddresses(ctx context.Context, t egress.Target) (allowed []netip.Addr, err error) {
	found := []netip.Addr{t.Address}
	if t.Name != "" {
		if err = p.Policy.CheckName(t); err == nil {
			found, err = p.Resolve(ctx, "ip", t.Name)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, address := range found {
		refusal := p.Policy.CheckAddress(t, address)
		if err = cmp.Or(err, refusal); refusal == nil {
			allowed = append(allowed, address.Unmap())
		}
	}
	if len(allowed) == 0 {
		return nil, cmp.Or(err, errors.New("the name has no address"))
	}
	// An engine's networks seldom have IPv6.
	slices.SortStableFunc(allowed, func(a, b netip.Addr) int { return a.BitLen() - b.BitLen() })
	return allowed, nil
}

func (p *Proxy) dialUpstream(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := p.Dial(ctx, network, address)
	if err != nil {
		return nil, fmt.Errorf("the user's proxy at %s, from the setting PROXY, does not answer (%s)", address, cause(err))
	}
	return conn, nil
}

func (p *Proxy) dialThrough(ctx context.Context, via *url.URL, target string) (net.Conn, error) {
	conn, err := p.dialUpstream(ctx, "tcp", via.Host)
	if err != nil {
		return nil, err
	}
	if err := Connect(ctx, conn, target, via.User); err != nil {
		_ = conn.Close()
		if declined, ok := errors.AsType[*Declined](err); ok {
			return nil, upstreamError(declined.Status)
		}
		return nil, fmt.Errorf("the user's proxy gave no answer (%s)", cause(err))
	}
	return conn, nil
}

// upstreamError is the status with which the user's proxy has declined.
type upstreamError int

func (status upstreamError) Error() string {
	if status == http.StatusProxyAuthRequired {
		return "the user's proxy wants another user name or password than the setting PROXY has"
	}
	return fmt.Sprintf("the user's proxy answered %d %s", int(status), http.StatusText(int(status)))
}

func credentials(user *url.Userinfo) string {
	password, _ := user.Password()
	return base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
}

// Declined is a proxy's answer in place of a connection.
type Declined struct {
	Status int
	Text   string
}

func (d *Declined) Error() string { return cmp.Or(d.Text, http.StatusText(d.Status)) }

// Connect asks the proxy on conn to join it with a target. User may be nil.
func Connect(ctx context.Context, conn net.Conn, target string, user *url.Userinfo) error {
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{}}
	if user != nil {
		request.Header.Set("Proxy-Authorization", "Basic "+credentials(user))
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	const longestAnswer = 16 << 10
	answer, err := http.ReadResponse(bufio.NewReader(io.LimitReader(byteWise{conn}, longestAnswer)), request) //nolint:bodyclose // it is conn
	if err != nil || answer.StatusCode == http.StatusOK {
		return cmp.Or(ctx.Err(), err)
	}
	text, _ := io.ReadAll(io.LimitReader(answer.Body, max(answer.ContentLength, 0)))
	return &Declined{answer.StatusCode, strings.TrimSpace(string(text))}
}

// byteWise reads nothing past an answer's head. Some servers, such as SSH's, speak first.
type byteWise struct{ io.Reader }

func (r byteWise) Read(p []byte) (int, error) { return r.Reader.Read(p[:min(len(p), 1)]) }

// cause leaves out the addresses in the network's errors, which would map the user's network.
func cause(err error) string {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		if lookup.IsNotFound {
			return "there is no such name"
		}
		return "the name could not be looked up"
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return strings.TrimPrefix(cause(failed.Err), "connect: ")
	}
	return err.Error()
}
