//go:build engines

package docker

import "testing"

// `make test-engines` starts Docker with --mtu 1400.
func TestTheMTUIsThatOfTheEnginesOwnBridge(t *testing.T) {
	f := newFixture(t)
	f.start()
	f.wantMTU(f.name, 1400)
}
