package egress

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/http/httpproxy"
)

// Upstream is the user's own HTTP proxy. The zero value is none.
type Upstream struct {
	// URL may hold a password, so it goes into no message.
	URL     string `json:"url,omitempty"`
	NoProxy string `json:"noProxy,omitempty"`
}

// ParseUpstream reads the settings PROXY and NO_PROXY. Its errors never quote the first.
func ParseUpstream(address, noProxy string) (Upstream, error) {
	if address == "" {
		return Upstream{}, nil
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err == nil {
		_, err = ParseTarget(u.Hostname(), cmp.Or(u.Port(), "80"))
	}
	if err != nil || u.Scheme != "http" || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "" {
		return Upstream{}, errors.New("PROXY must be http://HOST:PORT or http://USER:PASSWORD@HOST:PORT, " +
			"with characters such as / # ? % in the password written as %2F %23 %3F %25")
	}
	u.Host, u.Path = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "80")), ""
	return Upstream{URL: u.String(), NoProxy: strings.Join(List(noProxy), ",")}, nil
}

// For returns the proxy for a target, or nil if that is reached directly.
func (u Upstream) For(t Target) *url.URL {
	config := httpproxy.Config{HTTPProxy: u.URL, NoProxy: u.NoProxy}
	proxy, _ := config.ProxyFunc()(&url.URL{Scheme: "http", Host: t.String()})
	return proxy
}

// LoopbackPort is the proxy's port if that is on the user's loopback, and otherwise zero.
func (u Upstream) LoopbackPort() int {
	parsed, err := url.Parse(u.URL)
	if err != nil {
		return 0
	}
	t, err := ParseTarget(parsed.Hostname(), parsed.Port())
	if err != nil || t.Name != "localhost" && !t.Address.IsLoopback() {
		return 0
	}
	return int(t.Port)
}

// A password with a slash in it is no part of a URL, so such a setting is refused before it can be shown.
var password = regexp.MustCompile(`(^|://)([^\s:/]*):[^\s/]+@`)

// HidePasswords replaces the password of a proxy's address, and of each URL in a text.
func HidePasswords(text string) string { return password.ReplaceAllString(text, "$1$2:PASSWORD@") }
