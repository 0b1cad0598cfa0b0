package browser

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/surface"
)

func emit(n *network, method, params string) {
	time.Sleep(time.Millisecond)
	n.handle(method, decode[networkEvent](cdp.Event{Params: []byte(params)}), &target{session: "s", kind: "page", id: "top"})
}

func request(n *network, kind, body string) {
	emit(n, "Network.requestWillBeSent", fmt.Sprintf(
		`{"requestId":"r","loaderId":"l","frameId":"top","type":%q,"request":{"url":"http://a/","postData":%q}}`, kind, body))
}

func TestWhatCountsAsInFlight(t *testing.T) {
	fetch := func(n *network) { request(n, "Fetch", "") }
	then := func(method, params string, pause time.Duration) func(*network) {
		return func(n *network) {
			fetch(n)
			emit(n, method, params)
			time.Sleep(pause)
		}
	}
	slowly := func(method string) func(*network) {
		return func(n *network) {
			ask := `{"requestId":"r","loaderId":"l","type":"Fetch","request":{"method":"` + method + `","url":"http://a/"}}`
			emit(n, "Network.requestWillBeSent", ask)
			time.Sleep(heldFor)
			emit(n, "Network.loadingFinished", `{"requestId":"r"}`)
			emit(n, "Network.requestWillBeSent", ask)
		}
	}
	poll := func(n *network) {
		for range pollCount {
			fetch(n)
		}
	}
	for name, c := range map[string]struct {
		before, during func(*network)
		want           bool
	}{
		"a request":                    {nil, fetch, true},
		"one from before":              {fetch, func(*network) {}, false},
		"one that has finished":        {nil, then("Network.loadingFinished", `{"requestId":"r"}`, 0), false},
		"a response under way":         {nil, then("Network.dataReceived", `{"requestId":"r"}`, stalledAfter/2), true},
		"a response that has stalled":  {nil, then("Network.dataReceived", `{"requestId":"r"}`, stalledAfter), false},
		"an event stream":              {nil, then("Network.responseReceived", `{"requestId":"r","response":{"mimeType":"text/event-stream"}}`, 0), false},
		"one of a page that was left":  {nil, then("Page.frameNavigated", `{"frame":{"id":"top","loaderId":"next"}}`, 0), false},
		"media":                        {nil, func(n *network) { request(n, "Media", "") }, false},
		"a poll":                       {poll, fetch, false},
		"another request to its place": {poll, func(n *network) { request(n, "Fetch", "save") }, true},
		"a poll that begins meanwhile": {nil, func(n *network) {
			for range pollCount + 1 {
				time.Sleep(100 * time.Millisecond)
				fetch(n)
			}
		}, false},
		"a burst of the same request": {nil, poll, true},
		"a long poll that is renewed": {fetch, func(n *network) {
			time.Sleep(10 * time.Second)
			emit(n, "Network.loadingFinished", `{"requestId":"r"}`)
			fetch(n)
		}, false},
		"a long poll that is renewed before its body is read": {fetch, func(n *network) {
			time.Sleep(10 * time.Second)
			emit(n, "Network.responseReceived", `{"requestId":"r"}`)
			fetch(n)
		}, false},
		"a long poll that begins meanwhile": {nil, slowly("GET"), false},
		"a row of slow saves":               {nil, slowly("POST"), true},
		"a request that follows a slow one": {nil, func(n *network) {
			then("Network.loadingFinished", `{"requestId":"r"}`, 0)(n)
			fetch(n)
		}, true},
		"a navigation": {nil, func(n *network) { emit(n, "Page.frameStartedLoading", `{"frameId":"top"}`) }, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			var n network
			if c.before != nil {
				c.before(&n)
			}
			time.Sleep(time.Millisecond)
			loading := n.watch()
			defer loading.Stop()
			c.during(&n)
			now := time.Now().Add(time.Nanosecond)
			if got := loading.Latest(now).Equal(now); got != c.want {
				t.Errorf("%s: in flight is %v", name, got)
			}
		})
	}
}

func TestOnlyWhatStartsAfterInputIsCausedByIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var n network
		loading := n.watch()
		defer loading.Stop()
		request(&n, "Fetch", "")
		time.Sleep(time.Millisecond)
		loading.NoteInput()
		if now := time.Now(); !loading.Latest(now).Equal(now) || !loading.Caused(now).IsZero() {
			t.Errorf("latest %v, caused %v", loading.Latest(now), loading.Caused(now))
		}
	})
}

func TestHowADocumentArrived(t *testing.T) {
	const (
		ask    = `Network.requestWillBeSent {"requestId":"l","type":"Document","frameId":"top","request":{"url":"http://a/"}}`
		commit = `Page.frameNavigated {"frame":{"id":"top","loaderId":"l"}}`
	)
	for name, c := range map[string]struct {
		events []string
		want   surface.Load
	}{
		"on its way":    {[]string{ask}, surface.Load{Next: "http://a/"}},
		"an error page": {[]string{ask, `Network.responseReceived {"requestId":"l","response":{"status":503}}`, commit}, surface.Load{Serial: 1, Status: 503}},
		"unreachable":   {[]string{ask, `Network.loadingFailed {"requestId":"l","errorText":"refused"}`, commit}, surface.Load{Serial: 1, Error: "refused"}},
		"a download":    {[]string{ask, `Network.loadingFailed {"requestId":"l","canceled":true}`}, surface.Load{}},
		"a frame's":     {[]string{strings.Replace(ask, "top", "inner", 1)}, surface.Load{}},
	} {
		var l loads
		for _, event := range c.events {
			method, params, _ := strings.Cut(event, " ")
			l.handle(method, decode[networkEvent](cdp.Event{Params: []byte(params)}), "top")
		}
		got := l.load()
		got.Asked = time.Time{}
		if got != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
