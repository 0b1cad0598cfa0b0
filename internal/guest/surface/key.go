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

// Among sets an item's row, and what tells that from the rows of its peers.
func (it *Item) Among(row []string, peers [][]string) {
	const longestRank = 2
	it.Row = row
	it.Key, it.Second = keyOf(row, peers)
	for _, peer := range peers {
		if i := slices.IndexFunc(peer, func(clause string) bool { return len(clause) > longestRank && !slices.Contains(row, clause) }); i >= 0 {
			it.Around = append(it.Around, peer[i])
		}
	}
}

// sameRow reports whether now is in the item's row. With the key alone, the row may have a new status, or the key
// may be a badge that has passed to another row. It is the former if the rows around are as they were.
func (it *Item) sameRow(now Item) bool {
	if !it.Key.In(now.Row) || it.Second.In(now.Row) {
		return it.Key.In(now.Row)
	}
	wasAround := func(clause string) bool { return slices.Contains(it.Around, clause) }
	return !slices.ContainsFunc(now.Row, wasAround) && !it.Second.In(now.Around) && slices.ContainsFunc(now.Around, wasAround)
}

// keyOf returns a row's first clause that no peer has, or else as many as it takes. Second is the next such clause, if any.
func keyOf(row []string, peers [][]string) (key, second Key) {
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
			return nil, nil
		}
		return Key{{Text: steady[first].Text, Wordy: steady[first].ticksAlone()}}, nil
	}
	// A single clause goes first, since each further one is a further thing that may change.
	telling := func(part KeyPart) bool {
		return !slices.ContainsFunc(peers, part.in) && (!part.Wordy || !fickle.MatchString(part.Text) || !hasExact(steady))
	}
	first := slices.IndexFunc(steady, telling)
	if first < 0 {
		return narrow(append(steady, unsteady...), peers), nil
	}
	key, rest := Key{steady[first]}, steady[first+1:]
	if next := slices.IndexFunc(rest, func(part KeyPart) bool { return part.Text != key[0].Text && telling(part) }); next >= 0 {
		second = Key{rest[next]}
	}
	return key, second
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
