package settings

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"computer-mcp/internal/api"
	"computer-mcp/internal/egress"
)

const maxHostPorts = 100

// Restriction returns what NETWORK, ALLOW, PROXY and NO_PROXY ask for. If NETWORK is not given, the policy is open,
// but a computer that is restricted stays so. With an error, the policy allows nothing.
func (s Settings) Restriction() (wanted egress.Gateway, given bool, err error) {
	mode := s.text("NETWORK")
	if wanted.Policy, err = egress.Parse(cmp.Or(mode, string(egress.Open)), s.text("ALLOW")); err != nil {
		return wanted, true, correctable(err)
	}
	if wanted.Upstream, err = s.Proxy(); wanted.Policy.Restricted() && wanted.Upstream.LoopbackPort() != 0 {
		err = correctable(errors.New("PROXY is on this machine's loopback, which a restricted computer's gateway cannot reach; " +
			"it must be an address that containers reach, such as host.docker.internal on Docker Desktop"))
	}
	return wanted, mode != "", err
}

// Proxy returns the user's own proxy, if any.
func (s Settings) Proxy() (egress.Upstream, error) {
	upstream, err := egress.ParseUpstream(s.text("PROXY"), s.text("NO_PROXY"))
	return upstream, correctable(err)
}

// correctable completes an error that starts with a setting's name.
func correctable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s%w; correct it and start computer-mcp again", Prefix, err)
}

// Network returns the network settings that a new session takes from this server. The error names every bad one.
func (s Settings) Network() (n api.Network, err error) {
	var errs [3]error
	var wanted egress.Gateway
	wanted, _, errs[0] = s.Restriction()
	n.HostPorts, errs[1] = s.hostPorts()
	n.Authorities, errs[2] = s.Authorities()
	if n.Restricted = wanted.Policy.Restricted(); !n.Restricted {
		n.Proxy = wanted.Upstream
	}
	// Opening the port unasked would be a way round the restriction of a computer that this server finds restricted.
	if port := n.Proxy.LoopbackPort(); port != 0 && errs[1] == nil && !slices.Contains(n.HostPorts, port) {
		errs[1] = correctable(fmt.Errorf("PROXY is on this machine's loopback, which the computer reaches only if HOST_PORTS has %d", port))
	}
	return n, errors.Join(errs[:]...)
}

func (s Settings) hostPorts() (ports []int, err error) {
	for _, text := range egress.List(s.text("HOST_PORTS")) {
		from, to, isRange := strings.Cut(text, "-")
		if !isRange {
			to = from
		}
		first, firstOK := between(from, 1, math.MaxUint16)
		last, lastOK := between(to, first, math.MaxUint16)
		if !firstOK || !lastOK || len(ports)+last-first >= maxHostPorts {
			return nil, s.invalid("HOST_PORTS", fmt.Sprintf("at most %d ports, such as 3000,5432,8000-8010", maxHostPorts))
		}
		if first <= api.ViewerPort+api.MaxScreens && last >= api.ProxyPort {
			return nil, s.invalid("HOST_PORTS", fmt.Sprintf("outside %d to %d, which are the computer's own", api.ProxyPort, api.ViewerPort+api.MaxScreens))
		}
		for port := first; port <= last; port++ {
			ports = append(ports, port)
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports), nil
}
