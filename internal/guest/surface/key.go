package surface

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Key is the least of a row's text that tells it from the rows around it. The rest may change.
type Key []KeyPart

// KeyPart is one clause of a row.
type KeyPart struct {
	Text string
	// Wordy is whether its words do the telling, so that its numbers may tick.
	Wordy bool
}

// In reports whether a row holds the whole key.
func (k Key) In(row []string) bool {
	return !slices.ContainsFunc(k, func(part KeyPart) bool { return !part.in(row) })
}

func (p KeyPart) in(row []string) bool {
	if !p.Wordy {
		return slices.Contains(row, p.Text)
	}
	words := withoutNumbers(p.Text)
	first, _, _ := strings.Cut(words, " ")
	return slices.ContainsFunc(row, func(clause string) bool {
		return strings.Contains(clause, first) && withoutNumbers(clause) == words
	})
}

var clauseEnd = regexp.MustCompile(`[,:;.] | [-–—] |[()\[\]|·•]`)

// Clauses splits a text where a row's name usually ends and its details begin. Words that toggle are left out.
func Clauses(text string) (clauses []string) {
	for _, clause := range clauseEnd.Split(strings.ToLower(Tidy(text))+" ", -1) {
		words := slices.DeleteFunc(strings.Fields(clause), func(word string) bool {
			return oppositesOf(word) >= 0 || !strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
		})
		if len(words) > 0 {
			clauses = append(clauses, strings.Join(words, " "))
		}
	}
	return clauses
}

// fickle matches what tends to count, rank or time rows, and not to name them: "3", "12:05", "4.5%", "5 min ago".
var fickle = regexp.MustCompile(`^\W*(\d{1,2}|\d+[.,:]\d+(:\d+)?|\d+%)(\s*\pL{0,7}( ago)?|\W*)$`)

// KeyOf returns a row's key among its peers. That is its first clause that no peer has, or else as many as it takes.
func KeyOf(row []string, peers [][]string) Key {
	var steady, unsteady Key
	for _, clause := range row {
		if withoutNumbers(clause) != "" {
			steady = append(steady, KeyPart{Text: clause, Wordy: true})
		}
		if fickle.MatchString(clause) {
			unsteady = append(unsteady, KeyPart{Text: clause})
		} else {
			steady = append(steady, KeyPart{Text: clause})
		}
	}
	if len(peers) == 0 {
		// Nothing shows which numbers tick, but one that follows the first words usually names the row.
		first := slices.IndexFunc(steady, func(part KeyPart) bool { return !part.Wordy })
		if first < 0 {
			return nil
		}
		return Key{{Text: steady[first].Text, Wordy: steady[first].ticksAlone()}}
	}
	// A single clause goes first, since each further one is a further thing that may change.
	for _, part := range steady {
		if !slices.ContainsFunc(peers, part.in) && !(part.Wordy && fickle.MatchString(part.Text) && hasExact(steady)) {
			return Key{part}
		}
	}
	return narrow(append(steady, unsteady...), peers)
}

var serial = regexp.MustCompile(`^[\pL #]+\d+$|^#?\d+$`)

func (p KeyPart) ticksAlone() bool {
	return !serial.MatchString(p.Text) && withoutNumbers(p.Text) != ""
}

func hasExact(parts Key) bool {
	return slices.ContainsFunc(parts, func(part KeyPart) bool { return !part.Wordy })
}

// narrow takes each part that rules out a further peer. If none does, the rows read alike, and its words must stay.
func narrow(parts Key, peers [][]string) (key Key) {
	left := slices.Clone(peers)
	for _, part := range parts {
		before := len(left)
		left = slices.DeleteFunc(left, func(peer []string) bool { return !part.in(peer) })
		if len(left) < before {
			key = append(key, part)
		}
	}
	if key == nil {
		return parts[:min(1, len(parts))]
	}
	return key
}
