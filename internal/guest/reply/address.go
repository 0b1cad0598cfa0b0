package reply

import "regexp"

var (
	// A password may hold an @ that nobody escaped, so the last one before the path ends it.
	addressPassword = regexp.MustCompile(`(?i)(\b[a-z][a-z0-9+.-]*://[^\s/:@]*:)([^\s/]+)(@)`)
	// secretParameter is what a form that is sent by GET, or a link that logs in, leaves in an address.
	secretParameter = regexp.MustCompile(`(?i)([?&#][\w.%\[\]-]*(?:pass|pwd?\b|\bpin\b|secret|token|otp|\bcode\b|cv[cv]|key\b|auth\b|card)[\w.%\[\]-]*=)([^\s&#"]+)()`)
)

// address returns a web address from the screen. The timeline gets none of its credentials.
func (w wording) address(text string) string {
	if w.timeline {
		text = hideMatches(secretParameter, hideMatches(addressPassword, text))
	}
	return w.clip(text, maxAddress)
}

// hideMatches masks the second of a pattern's three groups.
func hideMatches(pattern *regexp.Regexp, text string) string {
	return pattern.ReplaceAllStringFunc(text, func(match string) string {
		groups := pattern.FindStringSubmatch(match)
		return groups[1] + mask(groups[2]) + groups[3]
	})
}
