package browser

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/surface"
)

// events reads lines of a method and its parameters.
func events(lines string) (all []cdp.Event) {
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		method, params, _ := strings.Cut(strings.TrimSpace(line), " ")
		all = append(all, cdp.Event{Method: method, Params: json.RawMessage(params)})
	}
	return all
}

func (f *failures) follow(lines string) {
	for _, event := range events(lines) {
		f.handle(event.Method, decode[networkEvent](event), "page")
	}
}

func wantProblems(t *testing.T, problems []surface.Problem, want ...string) {
	t.Helper()
	var got []string
	for _, p := range problems {
		got = append(got, fmt.Sprintf("%d %s: %s @%s:%d", p.Count, p.Kind, p.Text, p.Address, p.Line))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestFailedRequestsAreThoseSinceTheLoad(t *testing.T) {
	var f failures
	f.follow(`
		Network.requestWillBeSent {"requestId":"old","request":{"method":"GET","url":"/old"}}
		Network.responseReceived {"requestId":"old","response":{"status":500}}
		Network.requestWillBeSent {"requestId":"doc","request":{"method":"GET","url":"/"}}
		Network.responseReceived {"requestId":"doc","response":{"status":404}}
		Page.frameNavigated {"frame":{"id":"page","loaderId":"doc"}}
		Network.requestWillBeSent {"requestId":"1","request":{"method":"POST","url":"/a"}}
		Network.responseReceived {"requestId":"1","response":{"status":503}}
		Network.loadingFailed {"requestId":"1","errorText":"net::ERR_FAILED"}
		Page.frameNavigated {"frame":{"id":"inner","loaderId":"other"}}
		Network.requestWillBeSent {"requestId":"2","request":{"method":"POST","url":"/a"}}
		Network.responseReceived {"requestId":"2","response":{"status":503}}
		Network.requestWillBeSent {"requestId":"3","request":{"method":"GET","url":"/given-up"}}
		Network.loadingFailed {"requestId":"3","errorText":"net::ERR_ABORTED","canceled":true}
		Network.requestWillBeSent {"requestId":"4","request":{"method":"GET","url":"/ad"}}
		Network.loadingFailed {"requestId":"4","errorText":"net::ERR_BLOCKED_BY_CLIENT","blockedReason":"other"}`)
	wantProblems(t, merge(f.failed, nil), "1 request: 404 for GET @/:0", "2 request: 503 for POST @/a:0", "1 request: blocked by ad blocking for GET @/ad:0")

	for n := range maxFailures {
		f.follow(fmt.Sprintf(`Network.requestWillBeSent {"requestId":"n","request":{"url":"/%d"}}
			Network.loadingFailed {"requestId":"n"}`, n))
	}
	if len(f.failed) != maxFailures || !f.dropped || len(f.open) != 0 {
		t.Errorf("keeps %d and follows %d; dropped is %v", len(f.failed), len(f.open), f.dropped)
	}
}

func TestAReplayGivesErrorsAndExceptions(t *testing.T) {
	lookInto := func(string) (found properties) {
		_ = json.Unmarshal([]byte(`{"result":[{"name":"n","enumerable":true,"value":{"type":"number","description":"7"}},{"name":"getter","enumerable":true}]}`), &found)
		return found
	}
	const logged = `Runtime.consoleAPICalled {"type":"error","timestamp":2,"stackTrace":{"callFrames":[{"url":"a.js","lineNumber":4}]},` +
		`"args":[{"type":"string","value":"%c%s: %d"},{"type":"string","value":"color:red"},{"type":"object","objectId":"1"}]}` + "\n"
	r := readReplay(events(`
		Log.entryAdded {"entry":{"source":"network","level":"error","text":"Failed to load resource: net::ERR_FAILED","url":"/w","timestamp":9}}
		Log.entryAdded {"entry":{"source":"network","level":"error","text":"Failed to load resource: net::ERR_FAILED","url":"/seen","timestamp":9}}
		Log.entryAdded {"entry":{"source":"other","level":"warning","text":"mild"}}
		Runtime.consoleAPICalled {"type":"log","args":[{"type":"string","value":"chatter"}]}
		`+logged+logged+`Runtime.exceptionThrown {"timestamp":3,"exceptionDetails":{"exceptionId":1,"url":"b.js","exception":{"subtype":"error","description":"Error: no\n    at f (b.js:1:1)\n    at b.js:2:1"}}}
		Runtime.exceptionThrown {"timestamp":4,"exceptionDetails":{"exceptionId":2,"text":"Uncaught (in promise)"}}
		Runtime.exceptionRevoked {"exceptionId":2}`), lookInto)
	seen := []failure{{Problem: surface.Problem{Kind: surface.FailedRequest, Text: "500", Address: "/seen", Count: 1}}}
	wantProblems(t, merge(seen, r.logged),
		"1 request: 500 @/seen:0", "2 error: {n: 7}: %d @a.js:5", "1 exception: Error: no (in f) @b.js:1", "1 request: net::ERR_FAILED @/w:0")

	const chatter = `Runtime.consoleAPICalled {"type":"log"}` + "\n"
	for lines, dropped := range map[string]bool{chatter: false, strings.Repeat(chatter, storedMessages): true, `Runtime.consoleAPICalled {"type":"clear"}`: true} {
		if readReplay(events(lines), lookInto).dropped != dropped {
			t.Errorf("after %d bytes, dropped is not %v", len(lines), dropped)
		}
	}
}
