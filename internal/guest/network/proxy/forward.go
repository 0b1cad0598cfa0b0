package proxy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"computer-mcp/internal/egress"
)

// forward passes on a plain request.
func (p *Proxy) forward(w http.ResponseWriter, r *http.Request, t egress.Target) {
	if strings.EqualFold(r.Method, http.MethodTrace) {
		http.Error(w, "The computer's proxy does not pass TRACE on, as its answer could hold a password.", http.StatusMethodNotAllowed)
		return
	}
	transport, via := p.direct, p.byName(t)
	if r.URL.Scheme != "http" {
		via = nil
	} else if via != nil { // many proxies join no connection to port 80
		transport = p.upstream
	}
	var connected atomic.Bool
	relay := httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1, BufferPool: buffers{}, ErrorLog: quiet,
		Rewrite:        func(request *httputil.ProxyRequest) { restore(request.Out, r, via != nil) },
		ModifyResponse: func(answer *http.Response) error { return screen(answer, via) },
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			if _, byProxy := errors.AsType[upstreamError](err); connected.Load() && !byProxy {
				http.Error(w, fmt.Sprintf("The connection to %s broke: %s.", t, cause(err)), http.StatusBadGateway)
				return
			}
			p.fail(w, r, t, err)
		},
	}
	w.Header()["Content-Type"] = nil // or a missing one would be guessed
	_ = http.NewResponseController(w).EnableFullDuplex()
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	relay.ServeHTTP(w, r.WithContext(httptrace.WithClientTrace(r.Context(), trace)))
}

// restore puts back what the library tidies or takes out, for servers that trust their proxy. This one changes nothing.
func restore(out, in *http.Request, toProxy bool) {
	out.URL.RawQuery = in.URL.RawQuery
	switch path := in.URL.RawPath; { // set if it is not in the library's own spelling
	case path != "" && toProxy:
		out.URL.Opaque = "//" + in.URL.Host + path
	case path != "" && !strings.HasPrefix(path, "//"):
		out.URL.Opaque = path
	}
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		out.Header[name] = in.Header[name]
	}
}

// screen keeps the password of the user's proxy, which may be nil, out of what that answers.
func screen(answer *http.Response, via *url.URL) error {
	switch {
	case via != nil && answer.StatusCode == http.StatusProxyAuthRequired: // the browser would ask the agent for it
		return upstreamError(answer.StatusCode)
	case via == nil || via.User == nil || answer.StatusCode < http.StatusBadRequest:
		return nil
	}
	// Some proxies quote the request in their error pages.
	const longestPage = 256 << 10
	page, err := io.ReadAll(io.LimitReader(answer.Body, longestPage))
	token := strings.TrimRight(credentials(via.User), "=")
	for _, form := range []string{token, url.QueryEscape(token), url.PathEscape(token)} {
		page = bytes.ReplaceAll(page, []byte(form), bytes.Repeat([]byte("*"), len(form)))
	}
	answer.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(page), answer.Body), answer.Body}
	return err
}

const bufferSize = 256 << 10

var pool = sync.Pool{New: func() any { return new([bufferSize]byte) }}

type buffers struct{}

func (buffers) Get() []byte  { return pool.Get().(*[bufferSize]byte)[:] }
func (buffers) Put(b []byte) { pool.Put((*[bufferSize]byte)(b)) }
