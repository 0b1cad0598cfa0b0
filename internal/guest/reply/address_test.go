package reply

import (
	"fmt"
	"strings"
	"testing"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/act"
	"computer-mcp/internal/guest/screen"
)

func TestNoPartOfARecordHoldsAnAddressesPassword(t *testing.T) {
	for _, address := range []string{
		"http://ann:hunter2@host/", "HTTPS://ann@work.example:hunter2@host:81/a@b", "ftp://:hunter2@host", "ann:hunter2@host/x", "http:ann:hunter2@host",
		"http://ann:p@ss hunter2@host/", `http://ann:"hunter2\@host/`, "http://ann:a/hunter2@host/", "http://host/?password=hunter2",
		"localhost:3000/?password=hunter2", "http://host/?pw=my hunter2", "http://ann:12?hunter2@host/",
		"https://hunter2_0123456789abcdefghij@host/r.git", "http://ann:hunter2" + strings.Repeat("x", 2000) + "@host/",
	} {
		for tool, request := range map[string]any{
			"open_path": api.OpenPath{Path: address}, "launch_app": api.LaunchApp{URI: address},
			"computer_act": api.Act{Actions: []api.Action{{Kind: "focus", URI: address}}},
		} {
			r := NewRedactor(viewerKey, new(Vault))
			record := r.Record(tool, request, Reply{}, fmt.Errorf("%s, or %q, does not open", address, address))
			lacks(t, r.Summary(tool, request)+whole(record), "hunter2")
			if !strings.Contains(record.Arguments, "host") {
				t.Errorf("the host is gone: %s", record.Arguments)
			}
		}
	}
}

func TestAddressesInCommandsAndOutputLoseOnlyTheirCredentials(t *testing.T) {
	const kept = `http://[::1]:80/@a {"a":"http://h:80","b":"x@y"} ssh://git@h:22/r@1 http://a/?pw=[7 characters] http://ann:[7 characters]@h ` +
		`http://h:3000?to=a@b http://h:$PORT/@vite/client 1,http://h:8080,a@b http://h/?passengers=2 `
	record := NewRedactor(viewerKey, new(Vault)).Record("shell", api.Shell{Command: "git clone https://ann:hunter2@h/r"},
		Plain(api.TextReply(kept+"DB=postgres://ann:hunter2@h\n")), nil)
	equal(t, record.Summary, "$ git clone https://ann:[7 characters]@h/r")
	equal(t, record.Result, kept+"DB=postgres://ann:[7 characters]@h\n")
	lacks(t, record.Arguments, "hunter2")
}

func TestACommandThatFollowsACredentialIsRecorded(t *testing.T) {
	record := NewRedactor(viewerKey, new(Vault)).Record("shell", api.Shell{Command: "curl http://h/?token=ab\nreboot\ncurl 'http://h/?pw=ab';rm _ſ://a:b@h"}, Reply{}, nil)
	if want := `token=[2 characters]\nreboot\ncurl 'http://h/?pw=[2 characters]';rm`; !strings.Contains(record.Arguments, want) {
		t.Errorf("recorded %s", record.Arguments)
	}
}

func TestARecordSaysWhetherTheCallRan(t *testing.T) {
	for want, err := range map[string]error{
		"": nil, "failed": screen.ErrQueued, "refused": screen.ErrUserHasControl, "interrupted": &act.Stopped{Cause: screen.ErrUserHasControl},
	} {
		equal(t, NewRedactor(viewerKey, new(Vault)).Record("computer_act", api.Act{}, Reply{}, err).Outcome, want)
	}
}

func TestTheTimelineGetsNoCredentialsFromAnAddress(t *testing.T) {
	for address, want := range map[string]string{
		"http://a/?q=shoes&page=2#top":        "http://a/?q=shoes&page=2#top",
		"http://a:8080/@ann?zipcode=12":       "http://a:8080/@ann?zipcode=12",
		"http://a/?user=ann&pw=hunter2":       "http://a/?user=ann&pw=[7 characters]",
		"http://a/?u%5Bpassword%5D=x&cvc=123": "http://a/?u%5Bpassword%5D=[1 characters]&cvc=[3 characters]",
		"http://a/#access_token=abc&x=1":      "http://a/#access_token=[3 characters]&x=1",
		"https://ann:p@ss@a/b":                "https://ann:[4 characters]@a/b",
	} {
		if got := (wording{timeline: true}).address(address); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if got := (wording{}).address(address); got != address {
			t.Errorf("the agent got %s", got)
		}
	}
}
