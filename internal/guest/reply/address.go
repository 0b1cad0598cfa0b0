package reply

import (
	"regexp"
	"strings"

	"computer-mcp/internal/api"
)

const scheme = `\b[a-z][a-z0-9+.-]*://`

// The second of each pattern's three groups is a credential.
var (
	// A password may hold an @ that nobody escaped, so the last one before the path ends it. It may even hold a
	// slash, if what comes before that is no port.
	addressPassword = regexp.MustCompile(`(?i)(` + scheme + `[^\s/:"\[]*:)([^\s/"]+|\d*[^\d\s/"][^\s"@]*)(@)`)
	// addressToken stands in the user's place, as in the address of a private repository.
	addressToken = regexp.MustCompile(`(?i)(` + scheme + `)([\w-]{20,})(:[^/@]*@|@)`)
	// secretParameter is what a form that is sent by GET, or a link that logs in, leaves in an address.
	secretParameter = regexp.MustCompile(`(?i)([?&#][\w.%\[\]-]*(?:pass|pwd?\b|\bpin\b|secret|token|otp|\bcode\b|cv[cv]|key\b|auth\b|card)[\w.%\[\]-]*=)([^\s&#"]+)()`)

	// givenPassword is for an argument that is one address, where a password may hold anything.
	givenPassword = regexp.MustCompile(`(?is)^\s*(?:[a-z][a-z0-9+.-]*://|https?:/*)?[^/:\[]*:([^/]+|\d*[^\d/][^@]*)@`)
	maskedAlready = regexp.MustCompile(`^\[\d+$`)
)

// address returns a web address from the screen. The timeline gets none of its credentials.
func (w wording) address(text string) string {
	if w.timeline {
		text = hideInAddress(text)
	}
	return w.clip(text, maxAddress)
}

func hideInAddress(address string) string {
	for _, pattern := range []*regexp.Regexp{addressPassword, addressToken, secretParameter} {
		address = pattern.ReplaceAllStringFunc(address, func(match string) string {
			groups := pattern.FindStringSubmatch(match)
			if maskedAlready.MatchString(groups[2]) {
				return match
			}
			return groups[1] + mask(groups[2]) + groups[3]
		})
	}
	return address
}

// hideCredentials hides those of every address in a text.
func hideCredentials(text string) string {
	const spaces = " \t\r\n"
	var hidden strings.Builder
	for at := strings.Index(text, "://"); at >= 0; at = strings.Index(text, "://") {
		start, end := strings.LastIndexAny(text[:at], spaces)+1, len(text)
		if length := strings.IndexAny(text[at:], spaces); length >= 0 {
			end = at + length
		}
		hidden.WriteString(text[:start] + hideInAddress(text[start:end]))
		text = text[end:]
	}
	return hidden.String() + text
}

// givenPasswords returns a replacer that hides the passwords of the addresses that a call is to open, as they are
// and as JSON or an error quotes them.
func givenPasswords(request any) *strings.Replacer {
	var addresses, pairs []string
	switch r := request.(type) {
	case api.Path:
		addresses = append(addresses, r.Path)
	case api.LaunchApp:
		addresses = append(addresses, r.URI)
	case api.Act:
		for _, a := range r.Actions {
			addresses = append(addresses, a.URI)
		}
	}
	for _, address := range addresses {
		if groups := givenPassword.FindStringSubmatch(address); groups != nil {
			given, hidden := ":"+groups[1]+"@", ":"+mask(groups[1])+"@"
			pairs = append(pairs, given, hidden, strings.Trim(asJSON(given), `"`), hidden)
		}
	}
	return strings.NewReplacer(pairs...)
}
