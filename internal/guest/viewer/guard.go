package viewer

import (
	"crypto/subtle"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// After this many wrong keys or passwords, and until none has come for calmAfter, refusals are slow.
	freeTries = 5
	calmAfter = 30 * time.Second
	penalty   = time.Second
)

// There is no frame-ancestors, since IDEs show the page in a frame. A framing page would need the key.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'"

// localOnly refuses requests that another site's page makes, directly or by pointing its name at loopback.
func localOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin")
		if !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, host) || origin != "" && origin != "http://"+r.Host {
			http.Error(w, "Open the viewer at 127.0.0.1, by the link that computer-mcp gave.", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// guard checks keys. Wrong ones slow it down, but nothing locks the right one out.
type guard struct {
	key string

	mu        sync.Mutex
	failures  int
	lastWrong time.Time
}

// judge notes an attempt, and reports whether there have lately been many wrong ones.
func (g *guard) judge(right bool) (throttled bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if time.Since(g.lastWrong) > calmAfter {
		g.failures = 0
	}
	if !right {
		g.failures, g.lastWrong = g.failures+1, time.Now()
	}
	return g.failures > freeTries
}

// offeredKey reads the key from a header. A page cannot set headers on a WebSocket, so there it is a subprotocol.
func offeredKey(r *http.Request) string {
	for protocol := range strings.SplitSeq(r.Header.Get("Sec-WebSocket-Protocol"), ",") {
		if key, ok := strings.CutPrefix(strings.TrimSpace(protocol), "key."); ok {
			return key
		}
	}
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

func (g *guard) requireKey(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case subtle.ConstantTimeCompare([]byte(offeredKey(r)), []byte(g.key)) == 1:
			next.ServeHTTP(w, r)
		case g.judge(false):
			time.Sleep(penalty)
			http.Error(w, "Too many wrong keys.", http.StatusTooManyRequests)
		default:
			http.Error(w, "The key is wrong.", http.StatusUnauthorized)
		}
	})
}

// admitNative delays the right password too: were it faster, a guesser would not wait for refusals.
func (g *guard) admitNative(right bool) {
	if g.judge(right) {
		time.Sleep(penalty)
	}
}
