package e2e

import (
	"fmt"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

// ask leaves a request open, or collects its answer.
func ask(agent *harness.Session, message string, choices ...string) harness.Reply {
	return agent.MustCall("ask_user", args{"message": message, "choices": append([]string{}, choices...), "wait_seconds": 0.1})
}

func asks(message string) string {
	return fmt.Sprintf("document.querySelector('.question p')?.innerText === %q", message)
}

const (
	answerBox = "document.querySelector('.question input')"
	// inView is whether an element is wholly in the window.
	inView = "(r => r.width > 0 && r.left >= 0 && r.top >= 0 && r.right <= innerWidth && r.bottom <= innerHeight)(%s.getBoundingClientRect())"
)

func TestAnsweringAcrossCallsAndAReload(t *testing.T) { answeringAcrossCallsAndAReload(t, chromium()) }

func answeringAcrossCallsAndAReload(t *testing.T, b browser) {
	agent := b.newAgent(t)
	agent.Open("green.html")
	ask(agent, "Which one?").Contains("still waiting")
	p := b.watch(t, agent, viewerPort)
	p.await(`document.title.includes('needs you')`)
	p.clickOn(answerBox)
	p.do(typing("code 47"))
	reworded := "Which account? " + markup
	ask(agent, reworded, "Work", "Home")
	p.await(asks(reworded))
	p.holds(shows("The request has changed"))
	p.do(typing("11"))
	p.Act(key("f5"))
	p.press("Home")
	p.await(`!document.querySelector('.question')`)
	wantTitle(t, ask(agent, reworded).Contains("The user answered: Home\ncode 4711"), "done")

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

func TestAnAnswerReachesOnlyTheRequestThatWasRead(t *testing.T) {
	anAnswerReachesOnlyItsRequest(t, chromium())
}

func anAnswerReachesOnlyItsRequest(t *testing.T, b browser) {
	const save, pay, payMore = "Save the draft?", "Pay 9 EUR now?", "Pay 900 EUR now?"
	payer, writer := b.newAgentTitled(t, "Payer"), b.newAgentTitled(t, "Writer")
	payer.Observe()
	p := b.watch(t, payer, viewerPort)
	ask(writer, save, "Yes", "No")
	p.await(asks(save))
	ask(payer, pay, "Yes", "No") // from a session that is listed first, and is the large one
	p.sees("2 requests")
	p.holds(asks(save))

	// The page presses each new card's Yes the moment that it appears, which no hand could be sure to.
	p.eval(`window.pressed = 0; new MutationObserver(() => { pressed++; document.querySelector('.question button')?.click() })
		.observe(question, {childList: true})`)
	yes := p.find(button("Yes"))
	p.do(args{"kind": "click", "x": yes.X, "y": yes.Y, "count": 2})
	p.await(asks(pay))
	ask(writer, save).Contains("The user answered: Yes")
	p.await(button("Yes"))
	ask(payer, pay).Contains("still waiting")
	ask(payer, payMore, "Yes", "No")
	p.await(asks(payMore))
	p.await("pressed === 2 && " + button("Yes"))
	// However slow a double click is, its second half is no answer.
	p.eval(button("Yes") + `.dispatchEvent(new MouseEvent('click', {detail: 2, bubbles: true, cancelable: true}))`)
	p.press("No")
	p.await(`!document.querySelector('.question')`)
	ask(payer, payMore).Contains("The user answered: No")
}

func TestAnAnswerThatCrossesARewordingKeepsItsText(t *testing.T) {
	agent := newSession(t)
	agent.Observe()
	ask(agent, "Which one?")
	p := chromium().watch(t, agent, viewerPort)
	p.eval(`{ const real = fetch, late = new Promise(resolve => (window.deliver = resolve));
		fetch = (path, options) => (options.body ? late : Promise.resolve()).then(() => real(path, options)) }`)
	p.await(button("Done"))
	p.clickOn(answerBox)
	p.do(typing("the red one"))
	p.press("Send")
	ask(agent, "Which card?")
	p.await(asks("Which card?"))
	p.eval("deliver()")
	p.sees("your answer was not sent")
	p.await(answerBox + ".value === 'the red one'")
	ask(agent, "Which card?").Contains("still waiting")
}

func TestRequestsLeaveRoomForTheScreenAndAreInReach(t *testing.T) {
	b := chromium()
	agent := b.newAgentTitled(t, "Buyer")
	agent.Open("green.html")
	p := b.watch(t, agent, viewerPort)
	p.takeControl()
	ask(agent, "Log in")
	p.await(asks("Log in"))
	for _, title := range []string{"Second", "Third"} {
		ask(b.newAgentTitled(t, title), strings.Repeat("Is this a long request? ", 80), "Yes", "No")
	}
	p.sees("3 requests")
	p.clickOn("askers.lastChild")
	p.sees("Third needs you")
	p.await(fmt.Sprintf(inView, "frame") + " && frame.offsetHeight > 200 && " + fmt.Sprintf(inView, button("No")))

	p.clickOn("askers.firstChild")
	p.await(button("Done"))
	p.do(key("ctrl+alt+h"), key("tab"), key("tab"))
	equal(t, "two Tabs from Hand back", p.eval("document.activeElement.innerText"), "Done")

	emulatePhone(p.Session, 320, 568)
	p.await("innerWidth === 320")
	p.eval("app.scrollTop = 1e6")
	p.holds(fmt.Sprintf(inView, button("Done")) + " && document.documentElement.scrollWidth === 320")
	p.holds(`[...document.getElementById('top').children].filter(e => e.checkVisibility()).every(e => e.scrollWidth <= e.clientWidth && ` +
		fmt.Sprintf(inView, "e") + ")")
}
