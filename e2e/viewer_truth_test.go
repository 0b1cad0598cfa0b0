package e2e

import (
	"fmt"
	"testing"

	"computer-mcp/e2e/harness"
)

// linkTo leads the fixture's link to a host's viewer, or with none cuts it.
func linkTo(s *harness.Session, host string) { s.Shell("curl -sf " + harness.Page("link?to="+host)) }

func TestViewerReconnectsAndLetsGo(t *testing.T) { reconnectsAndLetsGo(t, chromium()) }

func reconnectsAndLetsGo(t *testing.T, b browser) {
	agent := b.newAgent(t)
	agent.Open("green.html")
	linkTo(agent, "127.0.0.1")
	p := b.watch(t, agent, linkPort)
	p.takeControl()
	ask(agent, "Which?")
	p.await(button("Done"))
	p.clickOn(answerBox)
	p.do(typing("half"))
	linkTo(agent, "")
	p.sees("The computer is not running")
	awaitResumed(t, agent)
	linkTo(agent, "127.0.0.1")
	p.takeControl()
	p.holds(answerBox + ".value === 'half'")

	// The screen outlives its session while it is the large one on a visible page.
	number := screenNumber(agent)
	agent.MustCall("end_session", nil)
	p.sees("You have control and the session has ended")
	p.press("Hand back")
	p.sees("This session has ended")
	p.Shell("test -S /tmp/.X11-unix/X" + number)
	p.do(key("ctrl+t"))
	p.Await("! test -S /tmp/.X11-unix/X" + number)
}

func TestAWrongKeyIsNamed(t *testing.T) {
	p := person{Session: newSession(t), t: t}
	p.MustCall("open_path", args{"path": "http://127.0.0.1:20900/#key=wrong"})
	p.sees("key is missing or wrong")
}

// The person's browser is on the shared computer, and watches another.
func TestThePageIsTrueAfterAFreezeAndAStop(t *testing.T) {
	slow(t)
	t.Parallel()
	far := product.NewComputer(t)
	farServer := far.NewServer(t)
	startSession(t, farServer, args{"title": "Other"})
	agent := startSession(t, farServer, args{"title": "Watched"})
	agent.Open("nothing-there")
	harness.Docker(t, "network", "connect", computer.Name, far.Name)
	linkTo(newSession(t), far.Name)
	p := chromium().watch(t, agent, linkPort)

	p.takeControl()
	harness.Docker(t, "pause", far.Name)
	p.await(`connection.innerText === 'Not answering' && stale.checkVisibility()`)
	harness.Docker(t, "unpause", far.Name)
	p.await(`connection.innerText === 'Connected' && !stale.checkVisibility()`)
	p.holds(shows("You have control"))

	p.press("Timeline")
	p.sees("2 of 2")
	linkTo(p.Session, "")
	p.sees("The computer is not running")
	agent.Shell("echo unseen")
	agent.Await("grep -rq 'echo unsee[n]' ~/.computer-mcp/timeline")
	recorded := agent.Shell("sleep 0.2; ls ~/.computer-mcp/timeline/" + agent.ID + "/*.call | wc -l")
	succeed(t, far.Command(nil, "stop", "--force").Run())
	startSession(t, farServer, args{"title": "Later"}).Observe()
	linkTo(p.Session, far.Name)
	p.await(fmt.Sprintf("title.innerText === 'Watched' && facts.innerText.endsWith('ended') && calls.length === %s + 1", recorded))
	p.holds("position.innerText === `${calls.length} of ${calls.length}` && tiles.children.length === 1 && past.innerText.includes('Watched')")

	// A stop cuts an upload off.
	harness.Docker(t, "pause", far.Name)
	p.drop(`new File([new Uint8Array(64 << 20)], 'big.bin')`)
	p.await(`(bar => bar?.value > 0 && bar.position < 1)(document.querySelector('#uploads progress'))`)
	harness.Docker(t, "unpause", far.Name)
	p.sees("Saved as /home/computer/Downloads/big.bin")
	harness.Docker(t, "pause", far.Name)
	p.drop(`new File([new Uint8Array(64 << 20)], 'cut.bin')`)
	p.await(`document.querySelector('#uploads progress')?.value > 0`)
	harness.Docker(t, "kill", far.Name)
	p.sees("cut.bin was not sent: the connection to the computer was lost")
	equal(t, "downloads", farServer.NewSession(t).Shell("ls -A ~/Downloads"), "big.bin")
}

func TestCaptionsSayWhatHappened(t *testing.T) {
	b := chromium()
	agent, private := b.newAgentTitled(t, "Refused"), startSession(t, server, args{"title": "Secret", "private": true})
	agent.Open("green.html")
	p := b.watch(t, agent, viewerPort)
	p.takeControl()
	agent.MustFail("computer_act", actions(click(5, 6)), "the user has control")
	p.press("Hand back")
	p.await(`caption.innerText === 'Refused while paused: click (5, 6)'`)
	agent.MustFail("read_file", args{"path": "/nowhere"})
	p.await(`caption.innerText === 'Failed: read /nowhere'`)

	private.Shell("true")
	p.press("Secret")
	for range 2 {
		p.await(`title.innerText === 'Secret' && facts.innerText.includes('private, not recorded')`)
		p.holds(`!/timeline/i.test(session.innerText)`)
		p.Act(key("f5")) // the link names the other session's screen
	}
}

// drop drops the files that a script gives on the page.
func (p person) drop(files string) {
	p.eval(`{ const dataTransfer = new DataTransfer(); for (const file of [` + files + `]) dataTransfer.items.add(file);
		document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true})) }`)
}

func TestDroppingFiles(t *testing.T) { droppingFiles(t, chromium()) }

func droppingFiles(t *testing.T, b browser) {
	agent := b.newAgent(t)
	agent.Observe()
	p := b.watch(t, agent, viewerPort)
	p.drop(`new File(['first'], '語 a.tar.gz'), new File([new Uint8Array(8 << 20)], '語'.repeat(100)), new File(['second'], '語 a.tar.gz')`)
	p.sees("Saved as /home/computer/Downloads/語 a (1).tar.gz")
	p.holds(`/語 was not sent: .*too long/.test(uploads.innerText)`)
	equal(t, "files", agent.Shell("cd ~/Downloads; cat '語 a.tar.gz' '語 a (1).tar.gz'; rm 語*"), "firstsecond")
	if b.firefox {
		return
	}
	data := args{"items": []args{}, "files": []string{"/etc/apt"}, "dragOperationsMask": 1}
	for _, step := range []string{"dragEnter", "dragOver", "drop"} {
		devtools(p.Session, "Input.dispatchDragEvent", args{"type": step, "x": 300, "y": 300, "data": data})
	}
	p.sees("apt was not sent: it is a folder")
}
