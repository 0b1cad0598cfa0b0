package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"computer-mcp/e2e/harness"
)

const markup = `<img src=x onerror=alert(1)>`

func TestViewerInFirefoxAndANativeClient(t *testing.T) {
	own := product.NewComputer(t)
	b := browser{server: own.NewServer(t), firefox: true}
	install(b.newAgent(t), "firefox-esr tigervnc-viewer")
	own.ServeFixtures(t)
	var native sync.WaitGroup // it mostly waits for its pauses to end
	defer native.Wait()
	native.Go(func() { t.Run("native", func(t *testing.T) { aNativeClient(t, b) }) })
	for name, test := range map[string]func(*testing.T, browser){
		"taking over": watchingAndTakingOver, "characters": everyCharacterArrives, "clipboard": theClipboard,
		"answering": answeringAcrossCallsAndAReload, "two requests": anAnswerReachesOnlyItsRequest, "replaying": replayingAndExporting,
		"reconnecting": reconnectsAndLetsGo, "files": droppingFiles,
	} {
		t.Run(name, func(t *testing.T) { test(t, b) })
	}
}

func TestWatchingAndTakingOver(t *testing.T) { watchingAndTakingOver(t, chromium()) }

func watchingAndTakingOver(t *testing.T, b browser) {
	agent := b.newAgent(t)
	agent.Open("marker.html")
	p := b.watch(t, agent, viewerPort)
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

	p.do(typing("Person 日本語"))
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

func TestReplayingAndExporting(t *testing.T) { replayingAndExporting(t, chromium()) }

func replayingAndExporting(t *testing.T, b browser) {
	agent := b.newAgentTitled(t, markup)
	agent.Open("marker.html")
	agent.MustCall("open_path", args{"path": strings.Replace(harness.Page("typing.html"), "//", "//ann:hunter2@", 1)})
	evaluate(agent, "document.activeElement.style.webkitTextSecurity = 'disc'")
	agent.Act(typing("hunter2"), key("Z"))
	p := b.watch(t, agent, viewerPort)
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
	equal(t, "images made of the title", p.eval(`document.querySelectorAll('img[src=x]').length`), "0")
	p.press("Previous")
	p.sees("1 of ")
	p.do(key("enter"))
	p.holds(`document.activeElement === previous && position.innerText.startsWith('1 of ')`)

	p.press("Save as HTML")
	const saved = "~/Downloads/img-src-x-onerror-alert-1.html"
	p.Await("test -s " + saved)
	p.Shell(fmt.Sprintf(`! grep -E 'hunter2|"Z"|during control|%.8s' %s`, viewerKey(agent.Viewer), saved))
	wantTitle(t, p.MustCall("open_path", args{"path": saved}), markup)
	p.firefox = false
	p.sees("[viewer key]")
	p.sees("ann:[7 characters]@")
	p.await(`document.images[0].naturalWidth === 1280 && !document.querySelector('img[src=x]')`)
	p.Shell("rm " + saved)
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
