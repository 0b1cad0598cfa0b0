package e2e

import (
	"image/color"
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

// wantFinished checks that a reply shows settle.html's result, and did not wait out the limit for it.
func wantFinished(t *testing.T, reply harness.Reply) {
	t.Helper()
	equal(t, "result's colour", colourAt(reply.Picture(), 300, 650), color.RGBA{0, 200, 0, 255})
	wantTitle(t, reply, "done")
	if strings.Contains(reply.Text(), "still changing") {
		t.Errorf("held up: %s", reply.Text())
	}
}

func TestFirstReplyShowsTheFinishedResult(t *testing.T) {
	press := []args{click(300, 160)}
	batches := map[string][]args{
		"immediate": press, "fetch": press, "chain": press, "transition": press, "delayed": press, "busy": press,
		"navigation": press, "stream": press,
		"scroll":   {{"kind": "scroll", "direction": "down", "amount": 2}},
		"debounce": {click(300, 310), typing("query")},
	}
	s := newSession(t)
	for name, batch := range batches {
		t.Run(name, func(t *testing.T) {
			s := server.Attach(t, s.ID)
			s.Open("settle.html?case=" + name)
			wantFinished(t, s.Act(batch...))
		})
	}
	for _, name := range []string{"immediate", "fetch", "scroll"} {
		t.Run(name+" beside a spinner and a stream", func(t *testing.T) {
			s := server.Attach(t, s.ID)
			s.Open("settle.html?spinner&case=" + name)
			wantFinished(t, s.Act(batches[name]...))
		})
	}
}

func TestAPollDoesNotHoldUpTheResultOrHideARequestToItsAddress(t *testing.T) {
	s := newSession(t)
	for _, query := range []string{"poll=news&case=post", "poll&case=immediate"} { // the second one's body varies
		s.Open("settle.html?" + query)
		harness.Eventually(t, "the page to poll", func() bool { return evaluate(s, "window.polled > 16") == "true" })
		wantFinished(t, s.Act(click(300, 160)))
	}
}

func TestOpeningWaitsForASlowPage(t *testing.T) {
	s := newSession(t)
	wantFinished(t, s.Open("slow?ms=1200&then=green.html"))
	s.Open("form.html")
	wantFinished(t, s.Open("slow?ms=1200&then=green.html"))
}

func TestEndlessChangeIsReported(t *testing.T) {
	s := newSession(t)
	s.Open("settle.html?case=endless")
	s.Act(click(300, 160)).Contains("still changing").Picture()
}

func TestSettleMSDoesNotWaitForTheResult(t *testing.T) {
	s := newSession(t)
	s.Open("settle.html?case=never")
	// A wait for this result could only end at the limit, and would say so.
	s.Act(click(300, 160)).Contains("still changing")
	reply := s.MustCall("computer_act", args{"actions": []args{click(300, 160)}, "settle_ms": 0})
	lacks(t, reply.Text(), "still changing")
	wantTitle(t, reply, "settle")
	reply = s.MustCall("computer_act", args{"actions": []args{{"kind": "wait", "ms": 0}}, "observe": false})
	equal(t, "reply", reply.Text(), "Ran 1 actions.")
	equal(t, "image bytes", len(reply.Image), 0)
}
