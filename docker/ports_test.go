package docker

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

// The late answers are written from reports of Docker Desktop's, and not recorded. The engine behind them is real.
func TestAStartWaitsForPortsThatAreReportedLate(t *testing.T) {
	for name, c := range map[string]struct {
		network, suffix string
		early           object
	}{
		"open":       {"open", "", object{}},
		"restricted": {"none", gatewaySuffix, object{string(containerPort(0)): []object{{"HostIp": "127.0.0.1", "HostPort": ""}}}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.release(gatewayVersion)
			f.values["NETWORK"] = c.network
			var late atomic.Int32
			f.behindFront(func(r *http.Response) {
				if path := r.Request.URL.Path; strings.Contains(path, "/containers/") && strings.HasSuffix(path, "/start") {
					late.Store(8)
				}
				edit(r, "/containers/"+f.name+c.suffix+"/json", func(found object) {
					if late.Add(-1) >= 0 {
						found["NetworkSettings"].(object)["Ports"] = c.early
					}
				})
			})
			f.start()
			if got := f.viewer(); got != "127.0.0.1:"+f.values["PORT_BASE"] {
				t.Errorf("the viewer is at %q", got)
			}
		})
	}
}
