package reply

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// distinctive is the length from which a secret is unlikely to occur by chance. A shorter one, such as a
	// card's security code, is hidden only as a whole word, and only in the reply that came across it.
	distinctive = 6
	maxSecret   = 200 // characters of one that are looked for
	maxSecrets  = 64
)

// separators may stand between a secret's characters, since pages group a number as they like.
const separators = `(?:[^\pL\pN]|%20){0,3}`

// secrets finds known values in text, however they are spaced. The zero value knows none.
type secrets struct {
	values  []string // only their letters and digits; the latest last
	pattern *regexp.Regexp
}

// with returns the secrets and the values that have at least that many letters and digits.
func (s secrets) with(values []string, least int) secrets {
	all, grew := slices.Clone(s.values), false
	for _, value := range values {
		core := []rune(strings.Map(keepAlphanumeric, value))
		value = string(core[:min(len(core), maxSecret)])
		if len(core) >= least && !slices.Contains(all, value) {
			all, grew = append(all, value), true
		}
	}
	if !grew {
		return s
	}
	all = all[max(0, len(all)-maxSecrets):]
	var patterns []string
	for _, value := range slices.SortedFunc(slices.Values(all), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		patterns = append(patterns, patternFor(value))
	}
	return secrets{values: all, pattern: regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))}
}

func keepAlphanumeric(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsNumber(r) {
		return r
	}
	return -1
}

func patternFor(value string) string {
	pattern := strings.Join(strings.Split(value, ""), separators)
	isASCII := utf8.RuneCountInString(value) == len(value) // \b knows only such words
	if isASCII && len(value) < distinctive {
		return `\b` + pattern + `\b`
	}
	return pattern
}

func (s secrets) hide(text string) string {
	if s.pattern == nil {
		return text
	}
	return s.pattern.ReplaceAllStringFunc(text, mask)
}
