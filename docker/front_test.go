package docker

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"strconv"
	"strings"
)

// behindFront puts a front before the real engine, through which later servers go. Change sees each answer.
func (f *fixture) behindFront(change func(*http.Response)) {
	f.front(func(next http.Handler) http.Handler { return next }, change)
}

// front is behindFront with a handler that sees each request first.
func (f *fixture) front(wrap func(next http.Handler) http.Handler, change func(*http.Response)) {
	m, dial := newMachine(f.T), f.engine.Dialer()
	transport := &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx) }}
	server := &http.Server{Handler: wrap(&httputil.ReverseProxy{
		Rewrite:        func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", "engine" },
		Transport:      transport,
		ModifyResponse: func(r *http.Response) error { change(r); return nil },
		ErrorLog:       log.New(io.Discard, "", 0),
	})}
	f.host = m.host("front")
	l := need(new(net.ListenConfig).Listen(f.Context(), "unix", strings.TrimPrefix(f.host, "unix://")))(f)
	go func() { _ = server.Serve(l) }()
	f.Cleanup(func() { _ = server.Close(); transport.CloseIdleConnections() })
}

type object = map[string]any

// edit changes a successful answer whose path has that ending.
func edit(r *http.Response, ending string, change func(answer object)) {
	if r.StatusCode != http.StatusOK || !strings.HasSuffix(r.Request.URL.Path, ending) {
		return
	}
	var answer object
	decoder := json.NewDecoder(r.Body)
	decoder.UseNumber()
	_ = decoder.Decode(&answer)
	_ = r.Body.Close()
	change(answer)
	text, _ := json.Marshal(answer)
	r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(text)), int64(len(text))
	r.Header.Set("Content-Length", strconv.Itoa(len(text)))
}
