// Package egress decides what a computer may reach. It does no I/O.
package egress

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// Mode is a value of the setting NETWORK.
type Mode string

// The modes. Policy's zero value is Open.
const (
	Open    Mode = "open"
	Public  Mode = "public"
	Allowed Mode = "allowed"
	None    Mode = "none"
)

const maxRules = 1000

// Policy is a mode and its rules. The zero value allows everything.
type Policy struct {
	mode  Mode
	rules []rule // sorted, without repeats

	// Own is the addresses of the user's and the engine's machines, which count as private.
	Own []netip.Prefix
}

// Parse reads the settings NETWORK and ALLOW. Its errors name them without their prefix.
func Parse(mode, allow string) (Policy, error) {
	p, texts := Policy{mode: Mode(strings.ToLower(mode))}, List(allow)
	switch takesRules := p.mode == Public || p.mode == Allowed; {
	case !takesRules && p.mode != Open && p.mode != None:
		return Policy{mode: None}, fmt.Errorf("NETWORK is %.40q, but must be open, public, allowed or none", mode)
	case !takesRules && len(texts) > 0:
		return Policy{mode: None}, fmt.Errorf("ALLOW has rules, which mean nothing while NETWORK is %s; set that to allowed or public", p.mode)
	case p.mode == Allowed && len(texts) == 0:
		return Policy{mode: None}, errors.New("NETWORK is allowed, but ALLOW is empty; list what may be reached, or set NETWORK to none")
	case len(texts) > maxRules:
		return Policy{mode: None}, fmt.Errorf("ALLOW has %d rules, over the limit of %d; use *.suffix and ranges", len(texts), maxRules)
	}
	for _, text := range texts {
		r, err := parseRule(text)
		if err != nil {
			return Policy{mode: None}, fmt.Errorf("ALLOW has the rule %.300q, which %w", text, err)
		}
		p.rules = append(p.rules, r)
	}
	slices.SortFunc(p.rules, func(a, b rule) int { return strings.Compare(a.String(), b.String()) })
	p.rules = slices.Compact(p.rules)
	return p, nil
}

// Mode is the value of NETWORK.
func (p Policy) Mode() Mode { return cmp.Or(p.mode, Open) }

// Restricted reports whether anything is refused.
func (p Policy) Restricted() bool { return p.Mode() != Open }

// Rules is the value of ALLOW, in one spelling for all that mean the same.
func (p Policy) Rules() []string {
	texts := make([]string, len(p.rules))
	for i, r := range p.rules {
		texts[i] = r.String()
	}
	return texts
}

func (p Policy) String() string {
	if len(p.rules) == 0 {
		return "NETWORK=" + string(p.Mode())
	}
	return fmt.Sprintf("NETWORK=%s ALLOW=%s", p.mode, strings.Join(p.Rules(), ","))
}

// trusts reports whether the names of a rule may have private addresses. Anyone may be able to make a name under a
// suffix, so a suffix counts only as an exception to public, where it can have no other purpose.
func (p Policy) trusts(r rule) bool { return r.name != "" && (!r.wildcard || p.mode == Public) }

// Within reports whether it is sure to allow nothing that another policy refuses.
func (p Policy) Within(other Policy) bool {
	switch {
	case !other.Restricted(), p.mode == None:
		return true
	case !p.Restricted(), other.mode == None, p.mode == Public && other.mode != Public:
		return false
	}
	return !slices.ContainsFunc(p.rules, func(r rule) bool {
		onlyPublic := r.name != "" && !p.trusts(r) || r.prefix.IsSingleIP() && classify(r.prefix.Addr(), other.Own) == public
		covers := func(o rule) bool { return o.covers(r) && (other.trusts(o) || !p.trusts(r)) }
		return (!onlyPublic || other.mode != Public) && !slices.ContainsFunc(other.rules, covers)
	})
}

// Refusal is a connection that the policy does not allow.
type Refusal struct {
	Target Target
	Reason string
	// Fix is the setting that would allow it.
	Fix string
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("The computer's network restriction refused %s, %s. The user can allow it with %s.", r.Target, r.Reason, r.Fix)
}

// Lists reports whether a rule has the target's name.
func (p Policy) Lists(t Target) bool {
	return slices.ContainsFunc(p.rules, func(r rule) bool { return r.hasName(t.Name) && r.hasPort(t.Port) })
}

// CheckName is for before a name is looked up, since the question itself can carry data out.
func (p Policy) CheckName(t Target) error {
	if !p.Restricted() || p.mode == Public || p.Lists(t) {
		return nil
	}
	return p.unlisted(t)
}

func (p Policy) unlisted(t Target) error {
	if p.mode == None {
		return &Refusal{t, "as NETWORK is none", "NETWORK=allowed ALLOW=" + t.String()}
	}
	return &Refusal{t, "which is not in ALLOW", "ALLOW=" + t.String()}
}

// CheckAddress is for the address that is about to be dialled for a target.
func (p Policy) CheckAddress(t Target, address netip.Addr) error {
	if !p.Restricted() {
		return nil
	}
	address = reached(address)
	kind := classify(address, p.Own)
	allows := func(r rule) bool {
		return r.hasPort(t.Port) && (r.prefix.Contains(address) || r.hasName(t.Name) && (kind == public || kind == private && p.trusts(r)))
	}
	is := "which is "
	if t.Name != "" {
		is = "which resolves to "
	}
	switch {
	case kind == loopback:
		return &Refusal{t, is + kind.String(), fmt.Sprintf("HOST_PORTS=%d, at localhost:%[1]d, if it is on their machine", t.Port)}
	case kind == public && p.mode == Public, slices.ContainsFunc(p.rules, allows):
		return nil
	case p.mode == None, p.mode == Allowed && !p.Lists(t):
		return p.unlisted(t)
	case kind == guarded:
		return &Refusal{t, is + kind.String(), "ALLOW=" + netip.AddrPortFrom(address, t.Port).String()}
	}
	return &Refusal{t, is + kind.String(), "ALLOW=" + t.String()}
}
