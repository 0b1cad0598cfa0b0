package egress

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
)

// rule allows a name, the names below one, or a range of addresses.
type rule struct {
	name     string
	wildcard bool
	prefix   netip.Prefix
	port     uint16 // zero is any
}

// List splits a setting at its commas and spaces.
func List(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

var errOwnLoopback = errors.New("is loopback, which no rule reaches; HOST_PORTS gives the computer ports of this machine's")

// parseRule's error goes on from "the rule X".
func parseRule(text string) (r rule, err error) {
	if strings.Contains(text, "://") {
		return r, errors.New("is a URL; give only its host, such as example.com or example.com:8443")
	}
	if host, port, err := net.SplitHostPort(text); err == nil {
		var ok bool
		if r.port, ok = parsePort(port); !ok {
			return r, errors.New("must have one port from 1 to 65535 after its colon")
		}
		text = host
	} else if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
		text = text[1 : len(text)-1]
	}
	if address, err := netip.ParseAddr(text); err == nil && address.Zone() == "" {
		address = reached(address)
		text = netip.PrefixFrom(address, address.BitLen()).String()
	}
	if r.prefix, err = netip.ParsePrefix(text); err == nil {
		return r, checkRange(r.prefix)
	}
	text, r.wildcard = strings.CutPrefix(text, "*.")
	if ascii, err := idna.Lookup.ToASCII(text); err == nil { // it refuses underscores, which names do have
		text = ascii
	}
	var ok bool
	if r.name, ok = parseName(text); !ok {
		return r, errors.New("is not a name, *.suffix, address or range, such as example.com, *.example.com:443, 10.1.2.3 or 10.0.0.0/8")
	}
	if strings.HasSuffix("."+r.name, ".localhost") {
		return r, errOwnLoopback
	}
	return r, nil
}

func checkRange(p netip.Prefix) error {
	switch {
	case p != p.Masked():
		return fmt.Errorf("does not start where its range does; write %s for the range, or %s for the one address", p.Masked(), p.Addr())
	case p.Addr().IsLoopback(), p.IsSingleIP() && p.Addr().IsUnspecified():
		return errOwnLoopback
	case reached(p.Addr()) != p.Addr():
		return errors.New("is an IPv4 range in IPv6's form; write it in its own")
	}
	return nil
}

func (r rule) String() string {
	host := r.name
	switch {
	case r.wildcard:
		host = "*." + r.name
	case r.prefix.IsSingleIP():
		host = r.prefix.Addr().String()
	case r.prefix.IsValid():
		host = r.prefix.String()
	}
	if r.port == 0 {
		return host
	}
	return net.JoinHostPort(host, fmt.Sprint(r.port))
}

func (r rule) hasPort(port uint16) bool { return r.port == 0 || r.port == port }

func (r rule) hasName(name string) bool {
	if r.wildcard {
		return strings.HasSuffix(name, "."+r.name)
	}
	return r.name != "" && name == r.name
}

// covers reports whether it matches all that another rule does.
func (r rule) covers(other rule) bool {
	switch {
	case !r.hasPort(other.port):
		return false
	case other.prefix.IsValid():
		return r.prefix.Contains(other.prefix.Addr()) && r.prefix.Bits() <= other.prefix.Bits()
	case other.wildcard:
		return r.wildcard && (r.name == other.name || r.hasName(other.name))
	}
	return r.hasName(other.name)
}
