package secrets

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"computer-mcp/internal/api"
)

// site is a host, or with "*." the names below one.
type site struct {
	host string
	port string // empty is any
}

var (
	hostName = regexp.MustCompile(`^(\*\.)?[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
	errSite  = errors.New("is no host; write it as example.com, example.com:8443, or *.example.com for the names below that")
)

// parseSite also takes the address of a page, of which it keeps the host. Its error goes on from "the site X".
func parseSite(text string) (site, error) {
	if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
		text = "https://" + text
	}
	address, err := url.Parse(text)
	if err != nil || address.User != nil || address.Scheme != "https" && address.Scheme != "http" {
		return site{}, errSite
	}
	s := site{host: strings.ToLower(address.Hostname())}
	if port, err := strconv.ParseUint(address.Port(), 10, 16); err == nil && port > 0 {
		s.port = strconv.FormatUint(port, 10)
	} else if address.Port() != "" {
		return site{}, errSite
	}
	if ip, err := netip.ParseAddr(s.host); err == nil {
		s.host = ip.String()
	} else if s.host, err = parseHost(s.host); err != nil {
		return site{}, err
	}
	if address.Scheme == "http" && !isLoopback(s.host) {
		return site{}, errors.New("is plain HTTP, where no secret is typed; give its host alone, and open it by HTTPS")
	}
	return s, nil
}

func parseHost(host string) (string, error) {
	name, wildcard := strings.CutPrefix(strings.TrimSuffix(host, "."), "*.")
	if ascii, err := idna.Lookup.ToASCII(name); err == nil { // it refuses underscores, which names do have
		name = ascii
	}
	suffix, managed := publicsuffix.PublicSuffix(name)
	switch {
	case !hostName.MatchString(name) || strings.Contains(name, "*"):
		return "", errSite
	case !wildcard:
		return name, nil
	case suffix == name && (managed || strings.Contains(name, ".")):
		return "", errors.New("covers names that anyone can register; give the site's own name")
	}
	return "*." + name, nil
}

// IsPlainlySite reports whether a word is a site, and not a password that could pass for a host's name.
func IsPlainlySite(word string) bool {
	s, err := parseSite(word)
	_, notAddress := netip.ParseAddr(s.host)
	_, managed := publicsuffix.PublicSuffix(s.host)
	reserved := slices.Contains([]string{".test", ".example", ".internal", ".local"}, path.Ext(s.host))
	return err == nil && word == strings.ToLower(word) && (notAddress == nil || isLoopback(s.host) || reserved || managed && strings.Contains(s.host, "."))
}

func (s site) String() string { return strings.TrimSuffix(net.JoinHostPort(s.host, s.port), ":") }

func (s site) has(host, port string) bool {
	if suffix, wildcard := strings.CutPrefix(s.host, "*"); wildcard && strings.HasSuffix(host, suffix) {
		host = s.host
	}
	return host == s.host && cmp.Or(s.port, port) == port
}

// isLoopback knows the names that a browser never looks up.
func isLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || strings.HasSuffix("."+host, ".localhost")
}

var usualPorts = map[string]string{"https": "443", "http": "80"}

// admits returns the refusal of a field where the secret must not be typed.
func (s Secret) admits(field api.SecretField) error {
	origin, err := url.Parse(field.Origin)
	var problem string
	switch {
	case err != nil || usualPorts[origin.Scheme] == "":
		problem = "the field is on no site, but in a file, a sandboxed frame or a page of the browser's own"
	case !s.isFor(origin.Hostname(), cmp.Or(origin.Port(), usualPorts[origin.Scheme])):
		problem = fmt.Sprintf("the field is on %.200s", field.Origin)
	case origin.Scheme == "http" && !isLoopback(origin.Hostname()):
		return fmt.Errorf("the secret %s was not typed: %s is plain HTTP, which others can read; open the page by HTTPS", s.Name, field.Origin)
	case field.Untrusted && !isLoopback(origin.Hostname()):
		return fmt.Errorf("the secret %s was not typed: the page came with a certificate that the browser does not trust; "+
			"if the site has a private authority, the user can name it in the setting CA_FILE", s.Name)
	default:
		return nil
	}
	return fmt.Errorf("the secret %s was not typed: it is for %s, and %s. If that is the right place, only the user can add it, "+
		"with `computer-mcp secret set`", s.Name, strings.Join(s.Sites, ", "), problem)
}

func (s Secret) isFor(host, port string) bool {
	return slices.ContainsFunc(s.Sites, func(text string) bool {
		allowed, err := parseSite(text)
		return err == nil && allowed.has(host, port)
	})
}
