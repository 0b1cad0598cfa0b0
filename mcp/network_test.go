package mcp

import (
	"context"
	"net"
	"testing"

	"computer-mcp/internal/api"
)

// Restricted makes the fake a computer that always is.
func (f *fake) Restricted(context.Context) (bool, error) { return true, nil }

func TestNetworkSettingsNeedADaemonThatHasThem(t *testing.T) {
	for name, value := range map[string]string{"NETWORK": "public", "HOST_PORTS": "3000"} {
		f := newFake()
		f.settings = map[string]string{name: value}
		contains(t, f.connect(t).startComputer(), "ERROR", "too old for this")
	}
}

func TestARestrictedComputerIsNotSentTheProxysPassword(t *testing.T) {
	f := newFake()
	api.HandleTunnel(f.daemon, func(string, net.Conn) {})
	f.settings = map[string]string{"PROXY": "me:s3cret@proxy.test:1"}
	contains(t, f.connect(t).startComputer(), startedLines)
	if got := (<-f.sessions).Network; !got.IsZero() {
		t.Errorf("it got %+v", got)
	}
}
