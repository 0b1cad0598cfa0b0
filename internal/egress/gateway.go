package egress

import (
	"encoding/json"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
)

// Gateway is all that a gateway is told. It is fixed when that is made.
type Gateway struct {
	Policy   Policy
	Upstream Upstream
}

const gatewayFormat = 1

type storedGateway struct {
	Version  int            `json:"version"`
	Network  Mode           `json:"network"`
	Allow    []string       `json:"allow,omitempty"`
	Own      []netip.Prefix `json:"own,omitempty"`
	Upstream Upstream       `json:"proxy,omitzero"`
}

// Encode gives the same text for the same settings.
func (g Gateway) Encode() string {
	text, _ := json.Marshal(storedGateway{gatewayFormat, g.Policy.Mode(), g.Policy.Rules(), g.Policy.Own, g.Upstream})
	return string(text)
}

// DecodeGateway refuses what it does not fully understand, and a policy that restricts nothing.
func DecodeGateway(text string) (Gateway, error) {
	var stored storedGateway
	if json.Unmarshal([]byte(text), &stored) != nil || stored.Version != gatewayFormat || stored.Network == Open {
		return Gateway{Policy: Policy{mode: None}}, fmt.Errorf("the gateway's rules are not in format %d", gatewayFormat)
	}
	policy, err := Parse(string(stored.Network), strings.Join(stored.Allow, ","))
	policy.Own = stored.Own
	return Gateway{policy, stored.Upstream}, err
}

// Surroundings returns those of a machine's networks that would otherwise pass for public.
func Surroundings(interfaces []net.Addr) (own []netip.Prefix) {
	for _, address := range interfaces {
		if p, err := netip.ParsePrefix(address.String()); err == nil && classify(p.Addr(), nil) == public {
			own = append(own, p.Masked())
		}
	}
	slices.SortFunc(own, netip.Prefix.Compare)
	return slices.Compact(own)
}
