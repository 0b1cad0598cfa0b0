package backend

import (
	"fmt"
	"net"
	"strconv"

	"computer-mcp/internal/api"
	"computer-mcp/internal/settings"
)

// Loopback is the only address at which a computer's ports are ever open.
const Loopback = "127.0.0.1"

const (
	portStride = 20
	portRanges = 100
)

// LocalAddress is the address of a port on this machine.
func LocalAddress(port int) string { return net.JoinHostPort(Loopback, strconv.Itoa(port)) }

// FindPorts offers take the first port of each range from wanted on, and returns the one that it accepts.
func FindPorts(wanted int, take func(base int) bool) (int, error) {
	base := wanted
	for range portRanges {
		if take(base) {
			return base, nil
		}
		base += portStride
		if base > settings.MaxPortBase {
			base = api.ViewerPort
		}
	}
	return 0, fmt.Errorf("found no %d free ports in a row from %d on; set %sPORT_BASE to the start of a free range",
		api.MaxScreens+1, wanted, settings.Prefix)
}
