package browser

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"computer-mcp/internal/guest/browser/cdp"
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
		"a navigation":                 {nil, func(n *network) { emit(n, "Page.frameStartedLoading", `{"frameId":"top"}`) }, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			var n network
			if c.before != nil {
				c.before(&n)
			}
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
