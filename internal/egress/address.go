package egress

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Target is where a connection is to go. It has a name or an address.
type Target struct {
	Name    string
	Address netip.Addr
	Port    uint16
}

var (
	hostName = regexp.MustCompile(`^[\w-]{1,63}(\.[\w-]{1,63})*$`)
	// numeric is a name that resolvers may read as an address, such as 0x7f.1 or 2130706433.
	numeric = regexp.MustCompile(`(^|\.)(\d+|0x[0-9a-f]*)$`)
)

// ParseTarget takes an address only in its usual spelling, so that nobody further on can read it as another.
func ParseTarget(host, port string) (Target, error) {
	number, ok := parsePort(port)
	if !ok {
		return Target{}, fmt.Errorf("%.20q is not a port", port)
	}
	if address, err := netip.ParseAddr(host); err == nil && address.Zone() == "" {
		return Target{Address: address.Unmap(), Port: number}, nil
	}
	name, ok := parseName(host)
	if !ok {
		return Target{}, fmt.Errorf("%.80q is neither a name nor an address in its usual form", host)
	}
	return Target{Name: name, Port: number}, nil
}

func parseName(text string) (string, bool) {
	const longest = 253
	// The letters are checked first, since some that are not ASCII have a lower case that is.
	text = strings.TrimSuffix(text, ".")
	name := strings.ToLower(text)
	return name, len(text) <= longest && hostName.MatchString(text) && !numeric.MatchString(name)
}

func parsePort(text string) (uint16, bool) {
	port, err := strconv.ParseUint(text, 10, 16)
	return uint16(port), err == nil && port > 0
}

func (t Target) String() string {
	if t.Name != "" {
		return fmt.Sprint(t.Name, ":", t.Port)
	}
	return netip.AddrPortFrom(t.Address, t.Port).String()
}

// class orders addresses by how much it takes to reach them.
type class int

const (
	public   class = iota
	private        // a rule with its name or its address
	guarded        // a rule with its address
	loopback       // nothing: it would be the gateway's own
)

func (c class) String() string {
	return [...]string{"a public address", "a private address", "a link-local, metadata or reserved address", "a loopback address"}[c]
}

func prefixes(texts ...string) (all []netip.Prefix) {
	for _, text := range texts {
		all = append(all, netip.MustParsePrefix(text))
	}
	return all
}

var (
	// Clouds keep their metadata and control services at link-local addresses, and at the single ones here.
	guardedRanges = prefixes("169.254.0.0/16", "168.63.129.16/32", "100.100.100.200/32", "192.0.0.0/24", "224.0.0.0/3",
		"fe80::/10", "fd00:ec2::/32", "fd20:ce::254/128", "fd00:c1::a9fe:a9fe/128", "ff00::/8")
	// The ranges for examples and benchmarks are here too, since VPNs and engines use them.
	privateRanges = prefixes("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.0.2.0/24", "192.88.99.0/24",
		"192.168.0.0/16", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20")
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
)

func among(ranges []netip.Prefix, address netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(p netip.Prefix) bool { return p.Contains(address) })
}

// reached is the address at which a connection ends up. IPv6 has two ways to write an IPv4 one.
func reached(address netip.Addr) netip.Addr {
	if address = address.WithZone(""); nat64.Contains(address) {
		return netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	return address.Unmap()
}

// classify takes own as private, whatever they are.
func classify(address netip.Addr, own []netip.Prefix) class {
	switch {
	case !address.IsValid(), address.IsLoopback(), address.IsUnspecified():
		return loopback
	case among(guardedRanges, address):
		return guarded
	case among(privateRanges, address), among(own, address), address.Is6() && !globalIPv6.Contains(address):
		return private
	}
	return public
}
