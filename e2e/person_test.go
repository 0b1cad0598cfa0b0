package e2e

import (
	"encoding/json"
	"fmt"
	"image"
	"strings"
	"testing"
	"time"

	"computer-mcp/e2e/harness"
)

// post sends a body to a fixture route that is about the session's screen, and returns the answer.
func post(s *harness.Session, route, body string) string {
	return s.Shell(`curl -s --fail-with-body --data-binary @- "` + harness.Page(route) + `?screen=${DISPLAY#:}" <<'END'` + "\n" + body + "\nEND")
}

// evaluate returns the value of JavaScript in the latest tab of a session's browser.
func evaluate(s *harness.Session, script string) string { return post(s, "eval", script) }

// devtools makes DevTools calls in that tab. Each is a method followed by its parameters.
func devtools(s *harness.Session, calls ...any) {
	var list []args
	for i := 0; i < len(calls); i += 2 {
		list = append(list, args{"method": calls[i], "params": calls[i+1]})
	}
	body, _ := json.Marshal(list)
	post(s, "devtools", string(body))
}

// emulatePhone lasts for a minute.
func emulatePhone(s *harness.Session, width, height int) {
	devtools(s, "Emulation.setDeviceMetricsOverride", args{"width": width, "height": height, "deviceScaleFactor": 2, "mobile": true},
		"Emulation.setTouchEmulationEnabled", args{"enabled": true})
}

// browser is one that people use the viewer in, on the computer of a server.
type browser struct {
	server  *harness.Server
	firefox bool
}

func chromium() browser { return browser{server: server} }

func (b browser) newAgent(t *testing.T) *harness.Session { return newSessionOn(t, b.server) }

func (b browser) newAgentTitled(t *testing.T, title string) *harness.Session {
	return startSession(t, b.server, args{"title": title})
}

func startSession(t *testing.T, on *harness.Server, with args) *harness.Session {
	started := strings.Fields(on.Call(t, "start_computer", with).OK().Text())
	s := on.Attach(t, started[1])
	s.Viewer = started[3]
	t.Cleanup(func() { s.Call("end_session", nil) })
	return s
}

// Its proxy is a closed port, so that it calls nobody.
const firefoxSettings = `user_pref("remote.prefs.recommended", false);
user_pref("network.proxy.type", 1); user_pref("network.proxy.failover_direct", false); user_pref("network.proxy.allow_bypass", false);
user_pref("network.proxy.http", "127.0.0.1"); user_pref("network.proxy.http_port", 9);
user_pref("network.proxy.ssl", "127.0.0.1"); user_pref("network.proxy.ssl_port", 9);
user_pref("network.connectivity-service.enabled", false); user_pref("network.captive-portal-service.enabled", false);
user_pref("network.trr.mode", 5); user_pref("termsofuse.bypassNotification", true); user_pref("browser.preonboarding.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false); user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.startup.homepage_override.mstone", "ignore"); user_pref("security.sandbox.warn_unprivileged_namespaces", false);
user_pref("browser.download.alwaysOpenPanel", false);`

// person uses the viewer in a browser on another screen, with real clicks and keys.
type person struct {
	*harness.Session
	t       *testing.T
	firefox bool
	clicked *time.Time
}

func viewerKey(link string) string {
	_, secret, _ := strings.Cut(link, "#key=")
	return secret
}

const (
	viewerPort = 20900
	linkPort   = 8081 // of the fixture's link
)

// watch opens the viewer on an agent's screen.
func (b browser) watch(t *testing.T, agent *harness.Session, port int) person {
	p := person{newSessionOn(t, b.server), t, b.firefox, new(time.Time)}
	link := fmt.Sprintf("http://127.0.0.1:%d/#key=%s&screen=%s", port, viewerKey(agent.Viewer), screenNumber(agent))
	if b.firefox {
		p.Observe()
		p.MustCall("write_file", args{"path": "user.js", "content": firefoxSettings})
		p.Shell(`firefox-esr --no-remote --profile "$PWD" --remote-debugging-port $((9400 + ${DISPLAY#:})) '` + link + `' >log 2>&1 &`)
	} else {
		p.MustCall("open_path", args{"path": link})
	}
	p.await(`control.checkVisibility() && !control.disabled`)
	return p
}

func (p person) eval(script string) string {
	if p.firefox {
		return post(p.Session, "firefox", script)
	}
	return evaluate(p.Session, script)
}

func (p person) await(condition string) {
	p.t.Helper()
	harness.Eventually(p.t, condition, func() bool { return p.eval("Boolean("+condition+")") == "true" })
}

// holds checks a condition that must be true now.
func (p person) holds(condition string) {
	p.t.Helper()
	equal(p.t, condition, p.eval("Boolean("+condition+")"), "true")
}

// shows leaves out the tiles, since the person's own shows this very script as its last action.
func shows(text string) string {
	return fmt.Sprintf("[...document.querySelectorAll('body > :not(#app), main')].some(e => e.checkVisibility() && e.innerText?.includes(%q))", text)
}

func (p person) sees(text string) {
	p.t.Helper()
	p.await(shows(text))
}

func (p person) do(batch ...args) {
	p.t.Helper()
	p.MustCall("computer_act", args{"actions": batch, "observe": false})
}

// find returns the middle of the element that the script gives, on the screen.
func (p person) find(element string) (at image.Point) {
	p.t.Helper()
	p.await(element + "?.checkVisibility()")
	place := p.eval(element + `.scrollIntoView({block: 'nearest'}); (r => [r.x + r.width / 2 + (window.mozInnerScreenX ?? 0),
		r.y + r.height / 2 + (window.mozInnerScreenY ?? outerHeight - innerHeight)].map(Math.round).join(' '))(` + element + `.getBoundingClientRect())`)
	if _, err := fmt.Sscan(place, &at.X, &at.Y); err != nil {
		p.t.Fatalf("%s: %s", element, place)
	}
	return at
}

func (p person) clickOn(element string) {
	p.t.Helper()
	at := p.find(element)
	const doubleClickTime = 600 * time.Millisecond
	time.Sleep(doubleClickTime - time.Since(*p.clicked))
	defer func() { *p.clicked = time.Now() }()
	p.do(click(at.X, at.Y))
}

// button is a script for one that can be pressed.
func button(label string) string {
	return fmt.Sprintf(`[...document.querySelectorAll('button')].findLast(b => b.innerText.startsWith(%q) &&
		b.checkVisibility({visibilityProperty: true}) && !b.disabled && b.ariaDisabled !== 'true')`, label)
}

func (p person) press(label string) {
	p.t.Helper()
	p.clickOn(button(label))
}

func (p person) takeControl() {
	p.t.Helper()
	p.clickOn("control")
	p.sees("You have control")
}

func awaitResumed(t *testing.T, agent *harness.Session) {
	t.Helper()
	harness.Eventually(t, "the agent to be resumed", func() bool { return !agent.Call("computer_act", actions(args{"kind": "wait", "ms": 0})).IsError })
}

// awaitText waits until the focused field on the agent's screen holds the text.
func awaitText(t *testing.T, agent *harness.Session, text string) {
	t.Helper()
	var got string
	defer func() {
		if got != text {
			t.Logf("the field holds %q", got)
		}
	}()
	harness.Eventually(t, fmt.Sprintf("%q", text), func() bool {
		got = strings.Trim(evaluate(agent, "`<${document.activeElement.value}>`"), "<>")
		return got == text
	})
}
