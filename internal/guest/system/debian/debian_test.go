package debian

import "testing"

func TestAdviceNamesThePackage(t *testing.T) {
	for command, want := range map[string]string{
		"rsync":   "Debian has rsync: " + Install("rsync"),
		"dig":     "Debian has dig: " + Install("bind9-dnsutils"),
		"g++":     "Debian has g++: " + Install("g++"),
		"vim":     "Debian has vim: " + Install("vim"), // a link that the package makes
		"psql":    "Debian has psql: " + Install("postgresql-client"),
		"ping":    "Debian has ping (also in inetutils-ping): " + Install("iputils-ping"),
		"rsyn":    "",
		"rsync x": "",
		"":        "",
	} {
		if got := Advice(command); got != want {
			t.Errorf("%q: got %q, want %q", command, got, want)
		}
	}
}
