package mcp

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"computer-mcp/internal/api"
)

// forwards checks that a call of the tool named like op reaches the daemon as want.
func forwards[In any](t *testing.T, op api.Op[In, api.Reply], arguments object, want In) {
	t.Run(string(op), func(t *testing.T) {
		f := newFake()
		api.Handle(f.daemon, op, func(_ context.Context, r *api.Request[In]) (api.Reply, error) {
			if r.Session != "s1" || !reflect.DeepEqual(r.Body, want) {
				t.Errorf("got %+v in session %q, want %+v", r.Body, r.Session, want)
			}
			return api.Reply{Text: []string{"a", "b"}, Image: []byte("pixels"), ImageType: "image/png"}, nil
		})
		if got := f.connect(t).call(string(op), arguments); got != "a|b|<image/png pixels>" {
			t.Errorf("got %q", got)
		}
	})
}

func TestToolsForwardTheirArguments(t *testing.T) {
	forwards(t, api.OpEndSession, object{"wait_for_previous": true}, api.None{})
	forwards(t, api.OpObserve, object{"force": "true", "region": `{"x":0,"y":2,"width":3,"height":4}`},
		api.Observe{Force: true, Region: &api.Region{Y: 2, Width: 3, Height: 4}})
	forwards(t, api.OpAct, object{"actions": `[{"type":"Click","x":"120","y":0,"button":"","text":null,"modifiers":"ctrl"}]`},
		api.Act{Observe: true, Actions: []api.Action{{Kind: "click", X: new(120), Y: new(0), Modifiers: []string{"ctrl"}}}})
	forwards(t, api.OpAct, object{"actions": object{"action": "scroll", "direction": "UP"}, "observe": "false", "settle_ms": 0},
		api.Act{SettleMS: new(0), Actions: []api.Action{{Kind: "scroll", Direction: "up"}}})
	forwards(t, api.OpOpenPath, object{"path": "a"}, api.OpenPath{Path: "a"})
	forwards(t, api.OpLaunchApp, object{"application": "a", "uri": "b"}, api.LaunchApp{Application: "a", URI: "b"})
	forwards(t, api.OpShell, object{"command": "[1]", "timeout": "1.5"}, api.Shell{Command: "[1]", TimeoutSeconds: 1.5})
	forwards(t, api.OpShellJob, object{}, api.ShellJob{Wait: 10 * time.Second})
	forwards(t, api.OpShellJob, object{"job": 1, "input": "\x03", "wait_for": " ", "wait_seconds": 0}, api.ShellJob{Job: "1", Input: "\x03", WaitFor: " "})
	forwards(t, api.OpShellJob, object{"stop": "true", "wait_seconds": 1e9}, api.ShellJob{Stop: true, Wait: 10 * time.Minute})
	forwards(t, api.OpSetCwd, object{"path": "a"}, api.Path{Path: "a"})
	forwards(t, api.OpListFiles, object{}, api.Path{})
	forwards(t, api.OpReadFile, object{"path": "a", "offset": 2, "limit": 3}, api.ReadFile{Path: "a", Offset: 2, Limit: 3})
	forwards(t, api.OpWriteFile, object{"path": "a", "content": ""}, api.WriteFile{Path: "a", Content: []byte{}})
	forwards(t, api.OpEditFile, object{"path": "a", "old_text": "b", "new_text": "", "replace_all": true},
		api.EditFile{Path: "a", OldText: "b", ReplaceAll: true})
}

func TestAJobNeedsADaemonThatHasThem(t *testing.T) {
	f := newFake()
	requests := record(f, api.OpShell, api.TextReply("ran"))
	a := f.connect(t)
	contains(t, a.call("shell", object{"command": "a", "background": true}), "ERROR", "upgrade")
	contains(t, a.call("shell", object{"command": "b", "terminal": true}), "ERROR", "upgrade")
	contains(t, a.call("shell", object{"command": "c", "terminal": false}), "ran")
	if first := <-requests; first.Command != "c" {
		t.Errorf("the daemon got %+v", first)
	}
}

func TestBadArgumentsNeverReachTheComputer(t *testing.T) {
	f := newFake()
	a := f.connect(t)
	contains(t, a.call("shell", object{"session": "", "command": "true"}), "ERROR session is required", "start_computer")
	contains(t, a.call("shell", object{"cmd": "true"}), "ERROR command is required", "Ignored unknown arguments: cmd.")
	contains(t, a.call("shell", object{"command": "true", "timeout": -1}), "ERROR timeout")
	contains(t, a.call("shell_job", object{"job": "j1", "wait_seconds": -1}), "ERROR wait_seconds")
	contains(t, a.call("write_file", object{"path": "a"}), "ERROR content is required")
	contains(t, a.call("write_file", object{"path": "a", "content": strings.Repeat("x", api.MaxWriteBytes+1)}), "ERROR", "10 MB", "shell")
	contains(t, a.call("computer_act", object{"actions": []object{{"kind": "wait"}, {"kind": "move", "x": "left"}}}), "ERROR actions[1].x")
	contains(t, a.call("start_computer", object{"title": " "}), "ERROR title")
	contains(t, a.call("start_computer", object{"title": strings.Repeat("語", 81)}), "ERROR title", "80")
	if f.touched.Load() != 0 {
		t.Error("the computer was touched")
	}
}

func TestErrorsNameTheNextStep(t *testing.T) {
	f := newFake()
	api.Handle(f.daemon, api.OpSetCwd, func(context.Context, *api.Request[api.Path]) (api.Reply, error) {
		return api.Reply{}, errors.New("no such folder")
	})
	api.Handle(f.daemon, api.OpShell, func(context.Context, *api.Request[api.Shell]) (api.Reply, error) {
		return api.Reply{}, (*f.current.Load()).Close()
	})
	a := f.connect(t)
	f.stopped.Store(true)
	contains(t, a.call("list_files", object{}), "ERROR", "not running", "start_computer")
	f.stopped.Store(false)
	contains(t, a.call("list_files", object{}), "ERROR", "0.0.1", "upgrade")
	contains(t, a.call("shell", object{"command": "true"}), "ERROR", "may or may not have run")
	contains(t, a.call("set_cwd", object{"path": "a"}), "ERROR no such folder")
}

func TestEveryCallHasADeadline(t *testing.T) {
	slowBatch := []object{{"kind": "wait", "ms": 5000}, {"kind": "type", "text": strings.Repeat("語", 1000)}}
	for _, c := range []struct {
		tool      string
		arguments object
		want      string
	}{
		{"list_files", object{}, "50 s"},
		{"shell", object{"command": "x"}, "135 s"},
		{"shell", object{"command": "x", "timeout": 1}, "16 s"},
		{"shell", object{"command": "x", "timeout": 99999}, "615 s"},
		{"computer_act", object{"actions": slowBatch}, "79 s"},
	} {
		synctest.Test(t, func(t *testing.T) {
			f := newFake()
			hang(f, api.OpListFiles)
			hang(f, api.OpShell)
			hang(f, api.OpAct)
			contains(t, f.connect(t).call(c.tool, c.arguments), "ERROR", "did not answer within "+c.want)
			contains(t, <-f.progress, c.tool)
		})
	}
}

func TestCancellingACallCancelsItInTheDaemon(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFake()
		lasted := hang(f, api.OpShell)
		ctx, cancel := context.WithTimeout(t.Context(), 9*time.Second)
		defer cancel()
		if _, err := f.connect(t).CallTool(ctx, &sdk.CallToolParams{Name: "shell", Arguments: object{"session": "s1", "command": "x"}}); err == nil {
			t.Error("the call returned")
		}
		if got := <-lasted; got != 9*time.Second {
			t.Errorf("the daemon's work lasted %v", got)
		}
		if len(f.progress) != 0 {
			t.Error("progress was sent without a token")
		}
	})
}
