package e2e

import (
	"crypto/sha256"
	"fmt"
	"image"
	"os"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

const markup = `<img src=x onerror=alert(1)>`

// evaluate returns the value of JavaScript in the latest tab of a session's browser.
func evaluate(s *harness.Session, script string) string {
	return s.Shell(`curl -s --data-binary @- "` + harness.Page("eval") + `?screen=${DISPLAY#:}" <<'END'` + "\n" + script + "\nEND")
}

// person uses the viewer in the Chromium of another screen, with real clicks and keys.
type person struct {
	*harness.Session
	t *testing.T
}

func viewerKey(link string) string {
	_, secret, _ := strings.Cut(link, "#key=")
	return secret
}

func newPerson(t *testing.T, agent *harness.Session, port int) person {
	p := person{newSession(t), t}
	p.MustCall("open_path", args{"path": fmt.Sprintf("http://127.0.0.1:%d/#key=%s&screen=%s", port, viewerKey(agent.Viewer), screenNumber(agent))})
	p.await(`!control.disabled`)
	return p
}

func (p person) await(condition string) {
	p.t.Helper()
	harness.Eventually(p.t, condition, func() bool { return evaluate(p.Session, "Boolean("+condition+")") == "true" })
}

func (p person) sees(text string) {
	p.t.Helper()
	p.await(fmt.Sprintf("document.body.innerText.includes(%q)", text))
}

func (p person) do(batch ...args) {
	p.t.Helper()
	p.MustCall("computer_act", args{"actions": batch, "observe": false})
}

// clickOn clicks the middle of the element that the script gives.
func (p person) clickOn(element string) {
	p.t.Helper()
	p.await(element + "?.checkVisibility()")
	var at image.Point
	place := evaluate(p.Session, element+`.scrollIntoView({block: 'nearest'}); (r => [r.x + r.width / 2, r.y + r.height / 2 + outerHeight - innerHeight]
		.map(Math.round).join(' '))(`+element+`.getBoundingClientRect())`)
	if _, err := fmt.Sscan(place, &at.X, &at.Y); err != nil {
		p.t.Fatalf("%s: %s", element, place)
	}
	p.do(click(at.X, at.Y))
}

func (p person) press(label string) {
	p.t.Helper()
	p.clickOn(fmt.Sprintf("[...document.querySelectorAll('button')].findLast(b => b.innerText.startsWith(%q) && b.checkVisibility() && !b.disabled)", label))
}

func (p person) takeControl() {
	p.t.Helper()
	p.press("Take control")
	p.sees("You have control")
}

func awaitResumed(t *testing.T, agent *harness.Session) {
	t.Helper()
	harness.Eventually(t, "the agent to be resumed", func() bool { return !agent.Call("computer_act", actions(args{"kind": "wait", "ms": 0})).IsError })
}

func TestWatchingAndTakingOver(t *testing.T) {
	agent := newSession(t)
	agent.Open("marker.html")
	p := newPerson(t, agent, 20900)
	p.sees("1 watching")
	agent.Act(click(640, 400))
	p.sees("Last: click (640, 400)")
	p.await(`pointer.checkVisibility() && pointer.style.left === '50%'`)
	p.await(`document.querySelector('.tile[aria-current=true] img').naturalWidth === 480`)
	p.await(`(c => c.getContext('2d').getImageData(1076, 646, 1, 1).data.join() === '255,0,255,255')(document.querySelector('canvas'))`)

	agent.Open("typing.html")
	agent.Act(typing("agent "))
	p.clickOn("frame")
	p.do(typing("ignored"))
	interrupted := make(chan string)
	go func() {
		reply, _ := agent.Try(t.Context(), "computer_act", actions(args{"kind": "key", "key": "ctrl", "ms": 5000}, args{"kind": "wait", "ms": 5000}, typing("late")))
		interrupted <- reply.Text()
	}()
	p.sees("Now: key ctrl")
	p.takeControl()
	if text := <-interrupted; !strings.Contains(text, "the user has control") {
		t.Errorf("the running batch replied: %s", text)
	}
	agent.MustFail("computer_act", actions(typing("x")), "the user has control")
	agent.MustFail("open_path", args{"path": harness.Page("green.html")}, "the user has control")
	agent.Observe().Contains("The user has control")

	p.do(typing("Person "), args{"kind": "set_clipboard", "text": "日本語"}, key("ctrl+v"))
	harness.Eventually(t, "the paste", func() bool { return evaluate(agent, "document.activeElement.value") == "agent Person 日本語" })
	p.do(key("ctrl+a"), key("ctrl+c"), key("end"))
	p.Await(`[ "$(xclip -o -selection clipboard)" = "agent Person 日本語" ]`)
	p.press("Hand back")
	awaitResumed(t, agent)
	agent.Act(typing("!"))
	wantTyped(t, agent, "agent Person 日本語!")

	p.takeControl()
	p.do(key("ctrl+alt+h"))
	awaitResumed(t, agent)
	agent.Act(typing("abc"))
	wantTitle(t, agent.Act(key("f2")), fmt.Sprintf("%x", sha256.Sum256([]byte("agent Person 日本語!abc"))))
}

func TestAnsweringAcrossCallsAndAReload(t *testing.T) {
	agent := newSession(t)
	agent.Open("green.html")
	question := args{"message": "Which account? " + markup, "choices": []string{"Work", "Home"}, "wait_seconds": 0.1}
	agent.MustCall("ask_user", question).Contains("still waiting")
	p := newPerson(t, agent, 20900)
	p.sees("Which account? " + markup)
	p.await(`document.title.includes('needs you')`)
	p.clickOn("document.querySelector('.question input')")
	p.do(typing("code 4711"))
	p.Act(key("f5"))
	p.press("Home")
	p.await(`!document.querySelector('.question')`)
	reply := agent.MustCall("ask_user", question).Contains("The user answered: Home\ncode 4711")
	wantTitle(t, reply, "done")

	answered := make(chan string)
	go func() {
		reply, _ := agent.Try(t.Context(), "ask_user", args{"message": "Log in, please"})
		answered <- reply.Text()
	}()
	p.clickOn("document.querySelector('.question button:last-child')")
	p.sees("You have control")
	p.press("Done")
	if text := <-answered; !strings.HasPrefix(text, "The user answered: Done\n") || strings.Contains(text, "has control") {
		t.Errorf("reply: %s", text)
	}
	agent.Act(key("a"))
	agent.Await("grep -rqs 'answered: Done' ~/.computer-mcp/timeline/" + agent.ID)
	agent.Shell("! grep -rq 'code 471[1]' ~/.computer-mcp/timeline/" + agent.ID)
}

func TestReplayingAndExporting(t *testing.T) {
	started := server.Call(t, "start_computer", args{"title": markup}).OK().Text()
	agent := server.Attach(t, strings.Fields(started)[1])
	agent.Viewer = strings.Fields(started)[3]
	agent.Open("marker.html")
	agent.Open("typing.html")
	evaluate(agent, "document.activeElement.style.webkitTextSecurity = 'disc'")
	agent.Act(typing("hunter2"), key("Z"))
	p := newPerson(t, agent, 20900)
	p.takeControl()
	agent.Shell("echo during control")
	p.press("Hand back")
	awaitResumed(t, agent)
	agent.Shell("cat ~/.computer-mcp/viewer.json")

	p.press("End session")
	p.clickOn("document.querySelector('dialog .danger')")
	harness.Eventually(t, "the session to end", func() bool {
		return strings.Contains(agent.Call("list_files", nil).Text(), "the user ended it")
	})
	p.clickOn(fmt.Sprintf("[...past.children].find(b => b.innerText.startsWith(%q))", markup))
	p.await(`calls.length > 3`)
	p.clickOn("scrubber")
	p.do(key("home"))
	p.sees("1 of ")
	p.await(`detail.innerText.includes('marker - Chromium') && shot.naturalWidth === 1280`)
	p.press("Next")
	p.await(`detail.innerText.includes('typing.html') && shot.alt.includes('call 2')`)
	equal(t, "images made of the title", evaluate(p.Session, `document.querySelectorAll('img[src=x]').length`), "0")

	p.press("Save as HTML")
	const saved = "~/Downloads/img-src-x-onerror-alert-1.html"
	p.Await("test -e " + saved)
	p.Shell(fmt.Sprintf(`! grep -E 'hunter2|"Z"|during control|%.8s' %s`, viewerKey(agent.Viewer), saved))
	wantTitle(t, p.MustCall("open_path", args{"path": saved}), markup)
	p.sees("[viewer key]")
	p.await(`document.images[0].naturalWidth === 1280 && !document.querySelector('img[src=x]')`)
	p.Shell("rm " + saved)
}

func TestViewerReconnectsAndLetsGo(t *testing.T) {
	agent := newSession(t)
	agent.Open("green.html")
	link := func(up bool) { agent.Shell(fmt.Sprintf("curl -sf '%s?up=%v'", harness.Page("link"), up)) }
	link(true)
	p := newPerson(t, agent, 8081)
	p.takeControl()
	link(false)
	p.sees("The computer is not running")
	awaitResumed(t, agent)
	link(true)
	p.takeControl()

	// The screen outlives its session while it is the large one on a visible page.
	number := screenNumber(agent)
	agent.MustCall("end_session", nil)
	p.press("Hand back")
	p.sees("This session has ended")
	p.Shell("test -S /tmp/.X11-unix/X" + number)
	p.do(key("ctrl+t"))
	p.Await("! test -S /tmp/.X11-unix/X" + number)

	p.MustCall("open_path", args{"path": "http://127.0.0.1:20900/#key=wrong"})
	p.sees("key is missing or wrong")
}

func TestTheViewerOpensOnceForANewScreen(t *testing.T) {
	dir := t.TempDir()
	onHost(t, dir, `printf '#!/bin/sh\necho "$1" >> %s/opened\n' "$PWD" > xdg-open; chmod +x xdg-open; cp xdg-open open; touch opened`)
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	s := product.NewComputer(t).NewServer(t, "OPEN=browser").NewSession(t)
	s.Shell("chromium")
	harness.Eventually(t, "the link to be opened", func() bool { return onHost(t, dir, "cat opened") != "" })
	s.Observe()
	equal(t, "links", onHost(t, dir, "cat opened"), s.Viewer+"&screen=1")
}

func TestATypedKeyEndsTheTimelinesImages(t *testing.T) {
	s := newSession(t)
	s.Open("green.html")
	s.Act(key("ctrl+l"), typing(viewerKey(s.Viewer))).Picture()
	calls := "~/.computer-mcp/timeline/" + s.ID + "/*.call"
	s.Await("grep -q 'ctrl[+]l' " + calls)
	equal(t, "calls with an image", s.Shell("grep -l 'image/pn[g]' "+calls+" | wc -l"), "1")
}

func TestDroppingAFile(t *testing.T) {
	agent := newSession(t)
	agent.Observe()
	p := newPerson(t, agent, 20900)
	for _, text := range []string{"first", "second"} {
		evaluate(p.Session, `{ const dataTransfer = new DataTransfer(); dataTransfer.items.add(new File(['`+text+`'], '語 a.txt'));
			frame.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true})) }`)
		agent.Await("grep -q " + text + " ~/Downloads/語*")
	}
	p.sees("Saved as /home/computer/Downloads/語 a (1).txt")
	equal(t, "files", agent.Shell("cd ~/Downloads; cat '語 a.txt' '語 a (1).txt'; rm 語*"), "firstsecond")
}
