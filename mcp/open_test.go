package mcp

import (
	"testing"

	"computer-mcp/internal/api"
)

func TestOptionsForOpeningNeedADaemonThatHasThem(t *testing.T) {
	old := newFake()
	record(old, api.OpOpenPath, api.TextReply("opened"))
	record(old, api.OpLaunchApp, api.TextReply("launched"))
	a := old.connect(t)
	contains(t, a.call("open_path", object{"path": "a", "observe": true, "tab": "new"}), "opened")
	contains(t, a.call("open_path", object{"path": "a", "tab": "current"}), "ERROR", "upgrade")
	contains(t, a.call("open_path", object{"path": "a", "tab": "second"}), "ERROR", "new", "current")
	contains(t, a.call("launch_app", object{"application": "a", "elements": true}), "ERROR", "upgrade")

	current := newFake()
	current.daemon = api.NewServer("9.0.0", api.FeatureOpenOptions)
	requests := record(current, api.OpOpenPath, api.TextReply("opened"))
	contains(t, current.connect(t).call("open_path", object{"path": "a", "tab": "Current", "observe": false, "elements": true}), "opened")
	want := api.OpenPath{Path: "a", CurrentTab: true, Show: api.Show{NoScreenshot: true, Elements: true}}
	if got := <-requests; got != want {
		t.Errorf("got %+v", got)
	}
}
