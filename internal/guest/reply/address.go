package reply

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"computer-mcp/internal/api"
)

const (
	scheme = `[a-zA-Z][a-zA-Z0-9+.-]*://`
	// secretName is of a parameter that a form which is sent by GET, or a link that logs in, leaves in an address.
	secretName = `(?i)([?&#][\w.%\[\]-]*(?:pass(?:[wpc_]|\b)|pwd?\b|\bpin\b|secret|token|otp|\bcode\b|cv[cv]|key\b|auth\b|card)[\w.%\[\]-]*=)`
)

// The second of each pattern's three groups is a credential.
var (
	// A password may hold an @ that nobody escaped, so the last one before the path ends it. It may even hold a
	// slash, if what comes before that is no port.
	addressPassword = regexp.MustCompile(`(` + scheme + `[^\s/:"\[]*:)([^\s/"]+|\d*[^\d\s/"][^\s"@]*)(@)`)
	// addressToken stands in the user's place, as in the address of a private repository.
	addressToken = regexp.MustCompile(`(` + scheme + `)([\w-]{20,})(:[^/@]*@|@)`)
	// A value ends where a command goes on.
	secretParameter = regexp.MustCompile(secretName + `([^\s&#"';|)<>]+)()`)

	// These are for an argument that is one address, where a credential may hold anything.
	givenPassword  = regexp.MustCompile(`(?is)^\s*(?:` + scheme + `|https?:/*)?[^/:\[]*(:)([^/]+|\d*[^\d/][^@]*)(@)`)
	givenParameter = regexp.MustCompile(secretName + `([^&#]+)()`)

	// noPassword is a port, perhaps in a variable, and what follows it up to an @.
	noPassword    = regexp.MustCompile(`^(\d{2,5}[?#,]|\$\{?\w+\}?/)`)
	maskedAlready = regexp.MustCompile(`^\[\d+$`)
	jsonString    = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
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
			if maskedAlready.MatchString(groups[2]) || pattern == addressPassword && noPassword.MatchString(groups[2]) {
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

// hiderFor returns a function that hides credentials in a call's texts: those of any address, and those that the call
// was given to open, as they are or as an error quotes them.
func hiderFor(request any) func(string) string {
	var pairs []string
	for _, address := range addressesIn(request) {
		for _, groups := range append(givenPassword.FindAllStringSubmatch(address, 1), givenParameter.FindAllStringSubmatch(address, -1)...) {
			given, hidden := groups[1]+groups[2]+groups[3], groups[1]+mask(groups[2])+groups[3]
			quoted := strconv.Quote(given)
			pairs = append(pairs, given, hidden, quoted[1:len(quoted)-1], hidden)
		}
	}
	replacer := strings.NewReplacer(pairs...)
	return func(text string) string { return hideCredentials(replacer.Replace(text)) }
}

func addressesIn(request any) (addresses []string) {
	switch r := request.(type) {
	case api.Path:
		return []string{r.Path}
	case api.OpenPath:
		return []string{r.Path}
	case api.LaunchApp:
		return []string{r.URI}
	case api.Act:
		for _, a := range r.Actions {
			addresses = append(addresses, a.URI)
		}
	}
	return addresses
}

// inStrings changes each string of a JSON text. In its written form a line's end would not end an address.
func inStrings(text string, change func(string) string) string {
	return jsonString.ReplaceAllStringFunc(text, func(written string) string {
		var value string
		_ = json.Unmarshal([]byte(written), &value) // it is our own JSON
		return asJSON(change(value))
	})
}
