package main

import (
	"strings"
	"testing"
)

func TestOnlyScreenCallsPass(t *testing.T) {
	if args, err := screenCall("launch_app", `{"application": "browser"}`); err != nil || args["application"] != "browser" {
		t.Errorf("got %v, %v", args, err)
	}
	for _, c := range []struct{ tool, arguments, want string }{
		{"shell", `{"command": "ls"}`, "may not be called"},
		{"launch_app", `{"application": "LXTerminal"}`, "a terminal may not"},
		{"computer_act", `[]`, "one JSON object"},
		{"computer_act", `null`, "one JSON object"},
	} {
		if _, err := screenCall(c.tool, c.arguments); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: got %v, want %q", c.tool, c.arguments, err, c.want)
		}
	}
}
