//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"

	"computer-mcp/internal/api"
)

// echoing answers an operation with the request as the daemon got it.
func echoing[In any](server *api.Server, op api.Op[In, api.Reply]) {
	api.Handle(server, op, func(_ context.Context, r *api.Request[In]) (api.Reply, error) {
		body, err := json.Marshal(r.Body)
		return api.TextReply(fmt.Sprintf("%s %s %s %+v", r.Session, op, body, *r.Script)), err
	})
}

func TestTheComputerCommandTakesTheToolsArguments(t *testing.T) {
	server := api.NewServer("1", api.FeatureOpenOptions)
	echoing(server, api.OpRead)
	echoing(server, api.OpAct)
	echoing(server, api.OpOpenPath)
	socket := filepath.Join(t.TempDir(), "s")
	l, err := new(net.ListenConfig).Listen(t.Context(), "unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = l.Close() }()
	go func() { _ = server.Serve(l) }()

	for line, want := range map[string]string{
		`read`:                                "out: s1 computer_read {} {Data:false}\n",
		`computer_read {"all":"true"} --json`: `out: s1 computer_read {"all":true} {Data:true}`,
		`act -`:                               `out: s1 computer_act {"actions":[{"kind":"key","key":"a"}],"observe":false}`,
		`open_path {"path":"a"}`:              `{"no_screenshot":true,"path":"a"}`,
		`open_path {"path":"a","observe":1}`:  `{"path":"a"}`,
		`read {"finds":"a"}`:                  "err: Ignored unknown arguments: finds.\n",
		`--help`:                              "out: usage: computer",
		`--json`:                              "failed: usage: computer",
		`shell {}`:                            `failed: no screen tool is named "shell"`,
		`read {find: a}`:                      "failed: the arguments must be one JSON object",
		`read {"find":"a"b"}`:                 "failed: the arguments are not valid JSON",
		`open_path {}`:                        "failed: path is required",
	} {
		client := api.NewClient(func(ctx context.Context) (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "unix", socket) })
		client.Script = &api.Script{}
		var out, errs strings.Builder
		in := strings.NewReader(`{"actions": {"type": "KEY", "key": "a"}}` + "\n")
		err := script{daemon: client, session: "s1", in: in, out: &out, err: &errs}.run(strings.Fields(line))
		client.Close()
		if got := fmt.Sprintf("out: %s err: %s failed: %v", &out, &errs, err); !strings.Contains(got, want) {
			t.Errorf("computer %s: want %q in %q", line, want, got)
		}
		if read := in.Len() == 0; read != strings.HasSuffix(line, " -") {
			t.Errorf("computer %s: reading stdin is %v", line, read)
		}
	}
}
