package reply

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"
)

// These are how many of a value's first characters count as the value where a reply has cut a text, and at the end of a line,
// where a command may have. The first also goes for its last characters.
const (
	leastPart       = 3
	leastPartOfLine = 8
)

var (
	cutsAfter  = []string{"…", "\n[... "}
	cutsBefore = []string{"…", " ...]\n"}
	// wraps are put into a long line by a terminal, or by a program that writes base64.
	wraps = []string{"\n", "\r\n", `\n`}
	// groupings stand between the digits of a number, as pages and listings show it.
	groupings = append([]string{" ", "-", "+", "%20", " | "}, wraps...)

	otherSpellings = map[rune][]string{
		' ': {"+", "\u00a0", "&nbsp;", "\n"}, '&': {"&amp;"}, '<': {"&lt;"}, '>': {"&gt;"},
		'"': {"&quot;", `""`}, '\'': {"&apos;", "&#039;", `'\''`, `'"'"'`, `''`},
	}
)

// form is a row of characters that gives a value away, however each of them is spelled.
type form struct {
	marker, plain string
	characters    [][]string // the spellings of each
	gaps          []string   // what may stand between two
	// In base64, the character on either side may hold a few of the value's bits.
	bitsBefore, bitsAfter bool
	number                bool // it counts only where no other digit touches it
}

// speller keeps the spellings of the characters that it has met.
type speller map[rune][]string

// spellings returns a character as it is, as a URL, JSON, HTML or a language escapes it, and each of those within a URL or JSON.
func (s speller) spellings(r rune) []string {
	if s[r] != nil {
		return s[r]
	}
	var percent, units string
	for _, b := range []byte(string(r)) {
		percent += fmt.Sprintf("%%%02x", b)
	}
	for _, unit := range utf16.Encode([]rune{r}) {
		units += fmt.Sprintf(`\u%04x`, unit)
	}
	all := append([]string{
		string(r), percent, strings.ToUpper(percent), units, strings.ReplaceAll(strings.ToUpper(units), "U", "u"),
		fmt.Sprintf("&#%d;", r), fmt.Sprintf("&#x%x;", r), fmt.Sprintf("&#x%X;", r),
		strings.ReplaceAll(percent, "%", `\x`), fmt.Sprintf(`\x%02x`, r),
	}, otherSpellings[r]...)
	if !isAlphanumeric(r) {
		all = append(all, `\`+string(r))
	}
	for _, once := range slices.Clone(all) {
		quoted := asJSON(once)
		all = append(all, url.QueryEscape(once), quoted[1:len(quoted)-1])
	}
	slices.Sort(all)
	s[r] = slices.Compact(all)
	return s[r]
}

func (s speller) spell(text string) (characters [][]string) {
	for _, r := range text {
		characters = append(characters, s.spellings(r))
	}
	return characters
}

// formsOf returns the value itself, the value as a page would space it or change its case, and its base64 at each of the three
// places that it can have in a longer text.
func (s speller) formsOf(value, marker string) (forms []*form) {
	spaced, gaps := strings.Join(strings.Fields(value), " "), wraps
	if strings.Trim(value, "0123456789") == "" {
		gaps = groupings
	}
	for _, text := range slices.Compact(slices.Sorted(slices.Values([]string{strings.TrimSpace(value), spaced, strings.ToLower(spaced), strings.ToUpper(spaced)}))) {
		forms = append(forms, &form{marker: marker, plain: text, characters: s.spell(text), gaps: gaps})
	}
	for lead := range 3 {
		whole := append(make([]byte, lead), value...)
		from, bits := (8*lead+5)/6, 8*len(whole)
		for _, text := range slices.Compact([]string{base64.RawStdEncoding.EncodeToString(whole), base64.RawURLEncoding.EncodeToString(whole)}) {
			text = text[from : bits/6]
			forms = append(forms, &form{marker: marker, plain: text, characters: s.spell(text), gaps: wraps, bitsBefore: lead > 0, bitsAfter: bits%6 > 0})
		}
	}
	return forms
}

// openings returns every two bytes that the form can begin with.
func (f *form) openings() (pairs []uint16) {
	for _, first := range f.characters[0] {
		for _, second := range slices.Concat(f.characters[1], f.gaps) {
			pairs = append(pairs, pairAt(first+second, 0))
		}
	}
	slices.Sort(pairs)
	return slices.Compact(pairs)
}

func pairAt(text string, at int) uint16 { return uint16(text[at]) | uint16(text[at+1])<<8 }

// at returns the bounds of the form if it starts at that byte of the text, or else two zeros.
func (f *form) at(text string, at int) (start, end int) {
	if f.plainlyAbsent(text[at:]) {
		return 0, 0
	}
	start, end = at, at+spelled(f.characters, f.gaps, text[at:])
	if end == start || f.number && (start > 0 && isDigit(text[start-1]) || end < len(text) && isDigit(text[end])) {
		return 0, 0
	}
	if f.bitsBefore && start > 0 && isBase64(text[start-1]) {
		start--
	}
	if f.bitsAfter && end < len(text) && isBase64(text[end]) {
		end++
	}
	return start, end
}

// special has the first byte of every spelling but the plain one, and of every wrap and cut.
// The last two begin the no-break space and the ellipsis.
var special = [256]bool{'%': true, '\\': true, '&': true, '+': true, '\'': true, '"': true, '\r': true, '\n': true, 0xc2: true, 0xe2: true}

// plainlyAbsent spares most places the search through all spellings.
func (f *form) plainlyAbsent(text string) bool {
	for i := 0; i < min(len(text), len(f.plain)) && !special[text[i]]; i++ {
		if text[i] != f.plain[i] {
			return len(f.gaps) == len(wraps)
		}
	}
	return false
}

// ending returns the length of the longest end of the form that text begins with.
func (f *form) ending(text string) int {
	for from := 1; from <= len(f.characters)-leastPart && !f.number; from++ {
		if length := spelled(f.characters[from:], f.gaps, text); length > 0 {
			return length
		}
	}
	return 0
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isBase64(b byte) bool {
	return isDigit(b) || 'a' <= b|0x20 && b|0x20 <= 'z' || strings.IndexByte("+/-_", b) >= 0
}

// spelled returns how many bytes at the start of text spell the characters, up to any cut, or zero. It follows every
// reading at once, since "%25" may be one character or three.
func spelled(characters [][]string, gaps []string, text string) int {
	ends, next := make([]int, 1, 8), make([]int, 0, 8)
	for done, spellings := range characters {
		if done > 0 {
			ends = advance(ends, text, ends, gaps)
		}
		if next = advance(next[:0], text, ends, spellings); len(next) > 0 {
			ends, next = next, ends
			continue
		}
		for _, end := range ends {
			atLineEnd := end == len(text) || text[end] == '\n' || text[end] == '\r'
			if done >= leastPartOfLine && atLineEnd || done >= leastPart && len(advance(next, text, []int{end}, cutsAfter)) > 0 {
				return end
			}
		}
		return 0
	}
	return slices.Max(ends)
}

// advance adds to ends the end of each of the words that stands at one of the starts.
func advance(ends []int, text string, starts []int, words []string) []int {
	for _, start := range starts {
		for _, word := range words {
			if start < len(text) && text[start] == word[0] && strings.HasPrefix(text[start:], word) && !slices.Contains(ends, start+len(word)) {
				ends = append(ends, start+len(word))
			}
		}
	}
	return ends
}
