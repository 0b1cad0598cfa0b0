package proxy

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"computer-mcp/internal/api"
	"computer-mcp/internal/egress"
)

// world is a proxy whose resolver and dialler are fakes. Every address that it dials is one local server.
type world struct {
	t       *testing.T
	address string

	mu      sync.Mutex
	answers map[string][]string // for each lookup of a name in turn; the last repeats
	events  []string
}

func newWorld(t *testing.T, policy string, upstream egress.Upstream, far http.HandlerFunc) *world {
	mode, rules, _ := strings.Cut(policy, " ")
	parsed, err := egress.Parse(mode, rules)
	if err != nil {
		t.Fatal(err)
	}
	w, origin := &world{t: t}, httptest.NewServer(far)
	front := httptest.NewServer(New(Config{
		Gateway: egress.Gateway{Policy: parsed, Upstream: upstream},
		Report:  func(_ *http.Request, f api.Failure) { w.note("report", f.Target, f.Reason, f.Fix) },
		Resolve: w.resolve,
		Dial: func(_ context.Context, _, address string) (net.Conn, error) {
			w.note("dial", address)
			return net.Dial("tcp", origin.Listener.Addr().String())
		},
	}))
	t.Cleanup(origin.Close)
	t.Cleanup(front.Close)
	w.address = front.Listener.Addr().String()
	return w
}

func (w *world) note(words ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.events = append(w.events, strings.TrimSpace(strings.Join(words, " ")))
}

func (w *world) resolve(_ context.Context, _, name string) (found []netip.Addr, err error) {
	w.note("resolve", name)
	w.mu.Lock()
	defer w.mu.Unlock()
	turns := w.answers[name]
	if turns == nil {
		return nil, &net.DNSError{IsNotFound: true, Server: "10.9.9.9:53"}
	}
	w.answers[name] = turns[min(1, len(turns)-1):]
	for address := range strings.FieldsSeq(turns[0]) {
		found = append(found, netip.MustParseAddr(address))
	}
	return found, nil
}

// want checks, and forgets, what the proxy has done.
func (w *world) want(got, text string, events ...string) {
	w.t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !strings.Contains(got, text) || !slices.Equal(w.events, events) {
		w.t.Errorf("got %q after %q,\nwant %q after %q", got, w.events, text, events)
	}
	w.events = nil
}

// get follows redirects.
func (w *world) get(address string) string {
	transport := &http.Transport{Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: w.address})}
	defer transport.CloseIdleConnections()
	answer, err := (&http.Client{Transport: transport}).Get(address)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = answer.Body.Close() }()
	body, _ := io.ReadAll(answer.Body)
	return fmt.Sprint(answer.StatusCode, " ", string(body))
}

func (w *world) raw(request string) string {
	conn, err := net.Dial("tcp", w.address)
	if err != nil {
		w.t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	_, _ = io.WriteString(conn, request+"\r\n\r\n")
	all, _ := io.ReadAll(conn)
	return string(all)
}

// tunnel returns all that comes through one after a plain request, or else the proxy's reason.
func (w *world) tunnel(target string) string {
	conn, err := net.Dial("tcp", w.address)
	if err != nil {
		w.t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	if err := Connect(w.t.Context(), conn, target, nil); err != nil {
		return err.Error()
	}
	_, _ = io.WriteString(conn, "GET /inside HTTP/1.0\r\n\r\n")
	all, _ := io.ReadAll(conn)
	return string(all)
}

func echo(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Connection", "close")
	if to := r.URL.Query().Get("to"); to != "" {
		http.Redirect(w, r, to, http.StatusFound)
		return
	}
	_, _ = fmt.Fprint(w, r.Host, " ", r.RequestURI, r.Header["X-Forwarded-For"], r.Header["Proxy-Authorization"])
}

func TestOnlyTheCheckedAddressIsDialled(t *testing.T) {
	w := newWorld(t, "public", egress.Upstream{}, echo)
	w.answers = map[string][]string{"turns.test": {"1.1.1.1", "169.254.169.254"}, "both.test": {"10.0.0.1 2606:4700::1 8.8.8.8"}}
	const metadata = "a link-local, metadata or reserved address ALLOW=169.254.169.254:80"

	w.want(w.get("http://turns.test/a?b;c=%zz"), "200 turns.test /a?b;c=%zz[] []", "resolve turns.test", "dial 1.1.1.1:80")
	w.want(w.get("http://turns.test/"), "403 The computer's network restriction refused turns.test:80", "resolve turns.test", "report turns.test:80 which resolves to "+metadata)
	w.want(w.tunnel("turns.test:80"), "refused turns.test:80", "resolve turns.test", "report turns.test:80 which resolves to "+metadata)
	w.want(w.tunnel("both.test:443"), "/inside", "resolve both.test", "dial 8.8.8.8:443")
	w.want(w.get("http://1.1.1.1/?to=http://169.254.169.254/"), "403", "dial 1.1.1.1:80", "report 169.254.169.254:80 which is "+metadata)
	w.want(w.tunnel("[::ffff:a9fe:a9fe]:80"), "refused", "report 169.254.169.254:80 which is "+metadata)
	w.want(w.raw("GET http://1.1.1.1/a%2Fb|c HTTP/1.0"), "1.1.1.1 /a%2Fb|c[]", "dial 1.1.1.1:80")
	w.want(w.get("http://2852039166/"), "400 ")
	w.want(w.tunnel("0xa9.0xfe.0xa9.0xfe:80"), "usual form")
	w.want(w.tunnel("missing.test:443"), "missing.test:443 could not be reached: there is no such name.", "resolve missing.test", "report missing.test:443 there is no such name")
}

func TestANameThatIsNotAllowedIsNotLookedUp(t *testing.T) {
	for policy, report := range map[string]string{"allowed a.test 0.0.0.0/0": "which is not in ALLOW ", "none": "as NETWORK is none NETWORK=allowed "} {
		w := newWorld(t, policy, egress.Upstream{URL: "http://proxy.test:3128"}, echo)
		w.want(w.get("http://secret.b.test/"), "403", "report secret.b.test:80 "+report+"ALLOW=secret.b.test:80")
		w.want(w.tunnel("secret.b.test:443"), "refused", "report secret.b.test:443 "+report+"ALLOW=secret.b.test:443")
	}
}

// company is a proxy with the password "s3 cret", which answers in place of every site.
func company(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Connection", "close")
	switch {
	case r.Header.Get("Proxy-Authorization") != "Basic bWU6czMgY3JldA==" && r.RequestURI[0] != '/':
		w.WriteHeader(http.StatusProxyAuthRequired)
	case r.URL.Path == "/error":
		http.Error(w, r.Header.Get("Proxy-Authorization"), http.StatusServiceUnavailable)
	case r.Method != http.MethodConnect:
		_, _ = fmt.Fprint(w, "asked for ", r.RequestURI)
	default:
		conn, buffered, _ := http.NewResponseController(w).Hijack()
		_, _ = fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n\r\njoined with ", r.RequestURI)
		_, _ = http.ReadRequest(buffered.Reader)
		_ = conn.Close()
	}
}

func TestTheUsersProxyIsUsedWithinThePolicy(t *testing.T) {
	const dial = "dial proxy.test:3128"
	upstream := egress.Upstream{URL: "http://me:s3%20cret@proxy.test:3128", NoProxy: "near.test"}
	w := newWorld(t, "open", upstream, company)
	w.answers = map[string][]string{"wiki.near.test": {"10.0.0.1"}}
	w.want(w.get("http://a.test/x"), "200 asked for http://a.test/x", dial)
	w.want(w.tunnel("a.test:443"), "joined with a.test:443", dial)
	w.want(w.raw("GET http://a.test/a%2Fb|c?d HTTP/1.0"), "asked for http://a.test/a%2Fb|c?d", dial)
	w.want(w.get("http://a.test/error"), "503 Basic **************==", dial)
	w.want(w.raw("trace http://a.test/ HTTP/1.0"), "does not pass TRACE")
	w.want(w.get("http://wiki.near.test/x"), "200 asked for /x", "resolve wiki.near.test", "dial 10.0.0.1:80")

	w = newWorld(t, "public listed.test", upstream, company)
	w.answers = map[string][]string{"a.test": {"1.1.1.1", "10.0.0.1"}}
	w.want(w.raw("GET http://l%C4%B0sted.test/ HTTP/1.0"), "400 Bad Request")
	w.want(w.tunnel("listed.test:443"), "joined with listed.test:443", dial)
	w.want(w.tunnel("a.test:443"), "joined with 1.1.1.1:443", "resolve a.test", dial)
	w.want(w.get("http://a.test/"), "403", "resolve a.test", "report a.test:80 which resolves to a private address ALLOW=a.test:80")

	const wrong = "the user's proxy wants another user name or password than the setting PROXY has"
	w = newWorld(t, "open", egress.Upstream{URL: "http://me:wrong@proxy.test:3128"}, company)
	w.want(w.get("http://a.test/"), "502 a.test:80 could not be reached: "+wrong, dial, "report a.test:80 "+wrong)
	w.want(w.tunnel("a.test:443"), wrong, dial, "report a.test:443 "+wrong)
}
