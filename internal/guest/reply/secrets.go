package reply

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxSecrets = 64
	// maxGap is how many other characters may stand between two of a secret's, since pages group a number as they like.
	maxGap = 3
)

// secrets finds known values in text, whatever their spacing and case. Each is its letters and digits, in lower case.
type secrets [][]rune

// with returns the secrets and those of the values that it is to keep. The oldest go first.
func (s secrets) with(values []string, keep func(secret []rune) bool) secrets {
	all := slices.Clone(s)
	for _, value := range values {
		core := slices.DeleteFunc([]rune(strings.ToLower(cut(value, maxLine))), func(r rune) bool { return !isAlphanumeric(r) })
		if len(core) > 0 && keep(core) && !slices.ContainsFunc(all, func(known []rune) bool { return slices.Equal(known, core) }) {
			all = append(all, core)
		}
	}
	return all[max(0, len(all)-maxSecrets):]
}

// distinctive reports whether a secret is unlikely to occur by chance. Any other, such as a card's security code or
// its holder's name, is hidden only as a whole word, and only in the reply that came across it.
func distinctive(secret []rune) bool {
	const least = 6
	return len(secret) >= least && slices.ContainsFunc(secret, unicode.IsDigit)
}

func always([]rune) bool { return true }

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func (s secrets) hide(text string) string {
	if len(s) == 0 {
		return text
	}
	var hidden strings.Builder
	for inWord := false; text != ""; {
		r, size := utf8.DecodeRuneInString(text)
		if length := s.longestAt(text, inWord); length > 0 {
			size = length
			hidden.WriteString(mask(text[:size]))
		} else {
			hidden.WriteString(text[:size])
		}
		inWord, text = isAlphanumeric(r), text[size:]
	}
	return hidden.String()
}

// longestAt returns the length in bytes of the longest secret that text begins with.
func (s secrets) longestAt(text string, inWord bool) (longest int) {
	for _, secret := range s {
		length := lengthOf(secret, text)
		if length == 0 {
			continue
		}
		next, _ := utf8.DecodeRuneInString(text[length:])
		if distinctive(secret) || !inWord && !isAlphanumeric(next) {
			longest = max(longest, length)
		}
	}
	return longest
}

// lengthOf returns how many bytes at the start of text spell the secret, or zero.
func lengthOf(secret []rune, text string) int {
	rest := text
	for i, wanted := range secret {
		if i > 0 {
			rest = skipGap(rest)
		}
		r, size := utf8.DecodeRuneInString(rest)
		if unicode.ToLower(r) != wanted {
			return 0
		}
		rest = rest[size:]
	}
	return len(text) - len(rest)
}

// skipGap also knows the space of a web address.
func skipGap(text string) string {
	for range maxGap {
		r, size := utf8.DecodeRuneInString(text)
		if isAlphanumeric(r) {
			break
		}
		if strings.HasPrefix(text, "%20") {
			size = len("%20")
		}
		text = text[size:]
	}
	return text
}
