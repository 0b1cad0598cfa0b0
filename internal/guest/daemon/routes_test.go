package daemon

import (
	"context"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/conc"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/network"
	"computer-mcp/internal/guest/reply"
	"computer-mcp/internal/guest/viewer/timeline"
	"computer-mcp/session"
)

func TestAPanicInACallsGoroutineFailsOnlyThatCall(t *testing.T) {
	d := &daemon{sessions: session.NewRegistry[*workspace](1, nil), timelines: timeline.NewRecorder(t.TempDir(), timelineLimit)}
	task := d.sessions.Start("owner", "title", time.Hour, newWorkspace(api.SessionConfig{}, reply.NewRedactor(strings.Repeat("k", 32), &d.vault), new(network.Member)))
	server := api.NewServer("1")
	tool(d, server, api.OpRead, func(_ context.Context, _ *call, in api.Read) (reply.Reply, error) {
		var listing conc.WaitGroup
		listing.Go(func() { _ = in.Find[0] })
		listing.Wait()
		return reply.Plain(api.TextReply("listed")), nil
	})
	socket := filepath.Join(t.TempDir(), "s")
	l, err := new(net.ListenConfig).Listen(t.Context(), "unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = l.Close() }()
	go func() { _ = server.Serve(l) }()
	client := api.NewClient(func(ctx context.Context) (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "unix", socket) })
	defer client.Close()

	_, err = api.Call(t.Context(), client, api.OpRead, task.ID, api.Read{})
	if err == nil || !strings.Contains(err.Error(), "hit a bug") || strings.Contains(err.Error(), "\n") {
		t.Errorf("the call gave %v", err)
	}
	if got, err := api.Call(t.Context(), client, api.OpRead, task.ID, api.Read{Find: "x"}); err != nil || got.Text[0] != "listed" {
		t.Errorf("the next gave %v, %v", got, err)
	}
	d.timelines.Close()
	recorded, _ := d.timelines.Session(task.ID)
	if calls, _ := d.timelines.Calls(recorded, 0, 9); len(calls) != 2 || !calls[0].Failed || calls[1].Failed {
		t.Errorf("the timeline has %+v", calls)
	}
}
