package docker

import (
	"net/http"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/docker/docker/api/types/container"
)

// withBridge has the real engine report the MTU that the result holds, where one started with --mtu reports its own.
func (f *fixture) withBridge() *atomic.Int32 {
	mtu := new(atomic.Int32)
	f.behindFront(func(r *http.Response) {
		edit(r, "/networks/bridge", func(bridge object) { bridge["Options"] = object{mtuOption: strconv.Itoa(int(mtu.Load()))} })
	})
	return mtu
}

func (f *fixture) wantMTU(in string, want int) {
	f.Helper()
	if got := f.shellIn(in, "cat /sys/class/net/eth0/mtu"); got != strconv.Itoa(want) {
		f.Errorf("%s has the MTU %s, want %d", in, got, want)
	}
}

func TestALoweredMTUReachesAStoppedComputerUnlessOthersShareItsNetwork(t *testing.T) {
	f := newFixture(t)
	mtu := f.withBridge()
	mtu.Store(1380)
	f.start()
	f.wantMTU(f.name, 1380)
	first := f.box()

	f.stop()
	mtu.Store(1300)
	users := need(f.engine.ContainerCreate(t.Context(), &container.Config{Image: first.Image},
		&container.HostConfig{NetworkMode: container.NetworkMode(f.name)}, nil, nil, f.name+"-users"))(t)
	f.start()
	f.wantMTU(f.name, 1380)

	f.stop()
	check(t, f.engine.ContainerRemove(t.Context(), users.ID, container.RemoveOptions{}))
	f.start()
	f.wantMTU(f.name, 1300)
	if f.box().ID != first.ID || f.viewer() != "127.0.0.1:"+f.values["PORT_BASE"] {
		t.Errorf("got %s at %s", f.box().ID, f.viewer())
	}
}

func TestTheGatewayHasTheLoweredMTU(t *testing.T) {
	f := newFixture(t)
	f.withBridge().Store(1380)
	f.release(gatewayVersion)
	f.values["NETWORK"] = "none"
	f.start()
	f.wantMTU(f.name+gatewaySuffix, 1380)
}
