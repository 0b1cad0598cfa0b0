package egress

import (
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// policy reads "MODE RULE RULE".
func policy(t interface{ Fatal(...any) }, text string) Policy {
	mode, rules, _ := strings.Cut(text, " ")
	p, err := Parse(mode, rules)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// verdict judges "HOST:PORT ADDRESS", where the address is what a name resolves to. It gives the fix, or "" if that is allowed.
func verdict(t interface{ Fatal(...any) }, p Policy, connection string) string {
	place, resolved, _ := strings.Cut(connection, " ")
	host, port, _ := net.SplitHostPort(place)
	target, err := ParseTarget(host, port)
	if err != nil {
		t.Fatal(err)
	}
	address := target.Address
	if target.Name != "" {
		address, err = netip.MustParseAddr(resolved), p.CheckName(target)
	}
	if err == nil {
		err = p.CheckAddress(target, address)
	}
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Fix
	}
	return ""
}

func TestPublicRefusesEveryKindOfInnerAddress(t *testing.T) {
	p := policy(t, "public")
	p.Own = Surroundings([]net.Addr{&net.IPNet{IP: net.IPv4(93, 1, 2, 3), Mask: net.CIDRMask(24, 32)}})
	for address := range strings.FieldsSeq(`0.0.0.0 0.250.250.254 10.0.0.1 100.64.0.1 100.127.255.255 100.100.100.200 127.0.0.1 127.9.9.9
		168.63.129.16 169.254.169.254 172.16.0.1 172.31.255.255 192.0.0.192 192.168.65.254 198.18.0.1 224.0.0.251 255.255.255.255 93.1.2.3 93.1.2.200
		:: ::1 ::10.0.0.1 ::ffff:10.0.0.1 ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe 64:ff9b::7f00:1 64:ff9b:1::1 2002:a00:1::1 2001::1
		fc00::1 fd00:ec2::254 fe80::1 fe80::1%eth0 fec0::1 ff02::1`) {
		if verdict(t, p, "name.test:80 "+address) == "" {
			t.Errorf("a name that resolves to %s is allowed", address)
		}
	}
	for address := range strings.FieldsSeq("1.1.1.1 100.63.255.255 100.128.0.0 172.32.0.1 93.1.3.1 ::ffff:8.8.8.8 64:ff9b::808:808 2606:4700::1") {
		if verdict(t, p, net.JoinHostPort(address, "443")) != "" {
			t.Errorf("%s is refused", address)
		}
	}
}

func TestRulesAllowWhatTheyName(t *testing.T) {
	for _, c := range []struct{ policy, connection, fix string }{
		{"none", "a.test:443 1.1.1.1", "NETWORK=allowed ALLOW=a.test:443"},
		{"allowed A.test", "a.TEST.:22 1.1.1.1", ""},
		{"allowed a.test", "b.a.test:443 1.1.1.1", "ALLOW=b.a.test:443"},
		{"allowed a.test", "1.1.1.1:443", "ALLOW=1.1.1.1:443"},
		{"allowed a.test:443", "a.test:80 1.1.1.1", "ALLOW=a.test:80"},
		{"allowed *.a.test", "c.b.a.test:443 1.1.1.1", ""},
		{"allowed *.a.test", "a.test:443 1.1.1.1", "ALLOW=a.test:443"},
		{"allowed *.a.test", "nota.test:443 1.1.1.1", "ALLOW=nota.test:443"},
		{"allowed bücher.test", "xn--bcher-kva.test:443 1.1.1.1", ""},
		{"allowed wiki", "wiki:80 10.0.0.1", ""},
		{"allowed *.a.test", "b.a.test:80 10.0.0.1", "ALLOW=b.a.test:80"},
		{"allowed *.a.test 10.0.0.0/8", "b.a.test:80 10.0.0.1", ""},
		{"allowed 10.0.0.0/8", "b.a.test:80 10.0.0.1", "ALLOW=b.a.test:80"},
		{"allowed 10.0.0.0/8:22", "10.9.9.9:22", ""},
		{"allowed 10.0.0.0/8:22", "[::ffff:10.9.9.9]:23", "ALLOW=10.9.9.9:23"},
		{"allowed [fd00::/16]:22", "[fd00::1]:22", ""},
		{"allowed a.test", "a.test:80 169.254.169.254", "ALLOW=169.254.169.254:80"},
		{"public 169.254.169.254", "169.254.169.254:80", ""},
		{"public *.a.test", "b.a.test:80 10.0.0.1", ""},
		{"public a.test 0.0.0.0/0", "a.test:3000 127.0.0.1", "HOST_PORTS=3000, at localhost:3000, if it is on their machine"},
	} {
		if got := verdict(t, policy(t, c.policy), c.connection); got != c.fix {
			t.Errorf("under %s, %s needs %q, want %q", c.policy, c.connection, got, c.fix)
		}
	}
}

func TestOddSpellingsAreNoTargets(t *testing.T) {
	for _, host := range []string{"2130706433", "0x7f000001", "0x7f.1", "127.1", "0177.0.0.1", "10.0.0.1.", "0", "0X7F.0.0.0X1", "fe80::1%eth0", "①.0.0.1", "sİte.test", "\u212aey.test", "a b", "a..b", ""} {
		if target, err := ParseTarget(host, "80"); err == nil {
			t.Errorf("%q is taken as %s", host, target)
		}
	}
}

func TestAMalformedSettingIsNamedAndAllowsNothing(t *testing.T) {
	for text, want := range map[string]string{
		"pubic":                      `NETWORK is "pubic"`,
		"open a.test":                "mean nothing",
		"allowed":                    "ALLOW is empty",
		"allowed a.test https://b":   `"https://b", which is a URL`,
		"public *":                   `"*"`,
		"public a.*.test":            `"a.*.test"`,
		"public a.test/path":         `"a.test/path"`,
		"public a.test;b.test":       `"a.test;b.test"`,
		"public a.test:0":            "one port",
		"public a.test:80-90":        "one port",
		"public a.test:":             "one port",
		"public 10.0.0.5/8":          "write 10.0.0.0/8",
		"public 10.0.0.0/33":         `"10.0.0.0/33"`,
		"public 10.0.0.256":          `"10.0.0.256"`,
		"public 10.*":                `"10.*"`,
		"public ::ffff:10.0.0.0/104": "IPv4 range",
		"public localhost:3000":      "HOST_PORTS",
		"public 127.0.0.1":           "HOST_PORTS",
	} {
		mode, rules, _ := strings.Cut(text, " ")
		if p, err := Parse(mode, rules); err == nil || !strings.Contains(err.Error(), want) || p.Mode() != None {
			t.Errorf("%s gives %s and %v, want %q", text, p, err, want)
		}
	}
}

var (
	someRules   = strings.Fields("a.test a.test:80 b.a.test *.a.test *.test:80 *.b.a.test 1.1.1.1 10.0.0.0/8 10.0.0.1:80 0.0.0.0/0 169.254.169.254 [fd00::/16]:80")
	somePolicy  = rapid.Custom(drawPolicy)
	somePlaces  = strings.Fields("a.test b.a.test c.b.a.test other.test other.example")
	someAnswers = strings.Fields("1.1.1.1 8.8.8.8 10.0.0.1 10.0.0.2 192.168.0.1 169.254.169.254 fd00::1")
)

func drawPolicy(t *rapid.T) Policy {
	text := rapid.SampledFrom([]string{"open", "none", "public", "public", "allowed", "allowed", "allowed"}).Draw(t, "mode")
	if text == "allowed" || text == "public" && rapid.Bool().Draw(t, "has rules") {
		text += " " + strings.Join(rapid.SliceOfN(rapid.SampledFrom(someRules), 1, 3).Draw(t, "rules"), ",")
	}
	return policy(t, text)
}

func everyConnection() (all []string) {
	for _, port := range []string{"80", "443"} {
		for _, answer := range someAnswers {
			all = append(all, net.JoinHostPort(answer, port))
			for _, name := range somePlaces {
				all = append(all, name+":"+port+" "+answer)
			}
		}
	}
	return all
}

func TestAPolicyWithinAnotherAllowsNoMore(t *testing.T) {
	within := 0
	for seed := range 3000 {
		inner, outer := somePolicy.Example(seed), somePolicy.Example(seed+1e6)
		if !inner.Within(inner) {
			t.Fatalf("%s is not within itself", inner)
		}
		if !inner.Within(outer) {
			continue
		}
		within += len(inner.rules) * len(outer.rules)
		for _, connection := range everyConnection() {
			if verdict(t, inner, connection) == "" && verdict(t, outer, connection) != "" {
				t.Fatalf("%s counts as within %s, but only it allows %s", inner, outer, connection)
			}
		}
	}
	if within == 0 {
		t.Error("no rules were compared")
	}
}

func TestTheFixThatARefusalGivesWorks(t *testing.T) {
	for seed := range 100 {
		p := somePolicy.Example(seed)
		for _, connection := range everyConnection() {
			fix := verdict(t, p, connection)
			for range 2 { // a name with a guarded address takes a rule for each
				if rule, ok := strings.CutPrefix(fix, "ALLOW="); ok {
					p = policy(t, string(p.mode)+" "+strings.Join(append(p.Rules(), rule), ","))
					fix = verdict(t, p, connection)
				}
			}
			if fix != "" && p.mode != None {
				t.Fatalf("under %s, %s still needs %s", p, connection, fix)
			}
			p = somePolicy.Example(seed)
		}
	}
}

func TestAGatewayKeepsItsRulesOrAllowsNothing(t *testing.T) {
	const stored = `{"version":1,"network":"allowed","allow":["*.a.test:443","[fd00::/16]:22"],"own":["93.1.2.0/24"],"proxy":{"url":"http://p:1"}}`
	g, err := DecodeGateway(stored)
	if err != nil || g.Encode() != stored || !slices.Equal(g.Policy.Rules(), policy(t, "allowed [FD00::/16]:22, *.A.test.:443").Rules()) {
		t.Errorf("got %s, %v", g.Encode(), err)
	}
	for _, text := range []string{"", `{"version":2,"network":"public"}`, `{"version":1}`, `{"version":1,"network":"open"}`, `{"version":1,"network":"public","allow":["?"]}`} {
		if g, err := DecodeGateway(text); err == nil || g.Policy.Mode() != None {
			t.Errorf("%s gives %s, %v", text, g.Policy, err)
		}
	}
}

func TestAProxysPasswordIsInNoMessage(t *testing.T) {
	for _, address := range []string{"http://me:s3cret/x@p:1", "socks5://me:s3cret@p:1", "http://me:s3cret%zz@p:1", "http://me:12#s3cret@p:1", "http://me:s3cret@p:x"} {
		if _, err := ParseUpstream(address, ""); err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s gives %v", address, err)
		}
	}
	for text, want := range map[string]string{
		"me:s3cret@p:1":                         "me:PASSWORD@p:1",
		"via http://me:s@3c@p:1 to http://a:80": "via http://me:PASSWORD@p:1 to http://a:80",
		"http://me:x@p":                         "http://me:PASSWORD@p",
		"http://p:3128":                         "http://p:3128",
		"GET http://mirror:8080/@scope/name":    "GET http://mirror:8080/@scope/name",
	} {
		if got := HidePasswords(text); got != want {
			t.Errorf("%s shows as %s", text, got)
		}
	}
}
