package e2e

import (
	"strings"
	"testing"

	"computer-mcp/e2e/harness"
)

func TestViewerLinkShowsTheScreenAndTakesNoInput(t *testing.T) {
	agent, person := newSession(t), newSession(t)
	agent.Open("marker.html")
	_, secret, _ := strings.Cut(agent.Viewer, "#")
	person.MustCall("open_path", args{"path": "http://127.0.0.1:20900/#" + secret + "&screen=" + screenNumber(agent)})
	harness.Eventually(t, "the agent's screen", func() bool { return colourAt(person.Observe().Picture(), 640, 400).R == 255 })
	at := find(t, person.Observe().Picture(), magenta)
	person.Act(click(at.X, at.Y))
	wantTitle(t, agent.Observe(), "marker")
}
