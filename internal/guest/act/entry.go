package act

import (
	"context"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"computer-mcp/internal/guest/surface"
)

// textPatience covers a field that shows its keys a little late.
const textPatience = 150 * time.Millisecond

// entry is text that was typed into a field, with what the field held before.
type entry struct {
	before  surface.Content
	typed   string
	cleared bool // what it held was meant to go
	code    bool
}

func (w *typist) expect(e entry) { w.expectIn(w.field, e) }

// expectIn adds the check that a field holds an entry.
func (w *typist) expectIn(field surface.Field, e entry) {
	b, element, seen := w.batch, w.element, false
	action, part := len(b.outcome.Effects)-1, len(b.effect().Entered)-1
	b.expect(check{key: field.Key, patience: textPatience, look: func(ctx context.Context) (*Note, error) {
		now, err := field.Editor.Read(ctx)
		switch {
		case err != nil:
			return nil, err
		case seen && now.Gone:
			return nil, nil
		case !e.isIn(now):
			return e.mismatch(now, element, exposure(field)), nil
		}
		seen = true
		if e.code && part >= 0 && !field.Private { // only now is it known to be no terminal's password
			b.outcome.Effects[action].Entered[part].Exposure = Shown
		}
		return nil, nil
	}})
}

// meant returns the text around the entry, and the entry as the field would give it.
func (e entry) meant() (before, typed, after string) {
	typed = e.typed
	if e.before.Password {
		typed = strings.Repeat("•", utf8.RuneCountInString(typed))
	}
	if e.cleared || firstBlank(e.before) >= 0 {
		return "", typed, ""
	}
	return e.before.Before, typed, e.before.After
}

// isIn reports whether a field holds what was meant, as closely as it can be read.
func (e entry) isIn(now surface.Content) bool {
	before, typed, after := e.meant()
	held := now.Text()
	if typed == "" && e.cleared {
		return now.Fidelity == surface.Partial || squeeze(held) == "" || firstBlank(now) >= 0 && !strings.ContainsFunc(held[strings.Index(held, " ")+1:], unicode.IsDigit)
	}
	switch fidelity := max(e.before.Fidelity, now.Fidelity); fidelity {
	case surface.Exact:
		return held == before+typed+after || held == e.before.Before+typed+e.before.After && !e.cleared
	case surface.Unplaced:
		return inserted(before+after, typed, held)
	case surface.Rendered:
		return inserted(squeeze(before+after), squeeze(typed), squeeze(held))
	case surface.Chosen:
		return strings.HasPrefix(strings.ToLower(held), strings.ToLower(typed))
	}
	unchanged := e.code && held == e.before.Text() && squeeze(typed) != ""
	return !unchanged && strings.Contains(squeeze(held), ending(typed))
}

// inserted reports whether whole is old with part put in at some place.
func inserted(old, part, whole string) bool {
	if len(whole) != len(old)+len(part) {
		return false
	}
	for at := 0; at <= len(old); at++ {
		if strings.HasPrefix(whole[at:], part) && whole[at+len(part):] == old[at:] {
			return true
		}
		if at < len(old) && whole[at] != old[at] {
			break
		}
	}
	return false
}

// squeeze drops all spacing, and the marks of no width that editors put around the cursor.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '\u200b' || r == '\u200c' || r == '\ufeff' || r >= '\u2066' && r <= '\u2069' || r == '\u200e' {
			return -1
		}
		return r
	}, text)
}

// ending returns the end of the last line, which is in view of the cursor however long the text is.
func ending(text string) string {
	const most = 16
	text = strings.TrimSpace(text)
	line := []rune(squeeze(text[strings.LastIndexByte(text, '\n')+1:]))
	return string(line[max(0, len(line)-most):])
}

// mismatch gives what a field holds, from a little before where it first differs.
func (e entry) mismatch(now surface.Content, element *surface.Known, seen Exposure) *Note {
	const short, lead = 160, 40
	before, typed, after := e.meant()
	meant, held := []rune(before+typed+after), []rune(now.Text())
	if now.Password {
		return &Note{Kind: HoldsPassword, Element: element, Length: len(held), Wanted: len(meant)}
	}
	same := 0
	for same < min(len(meant), len(held)) && meant[same] == held[same] {
		same++
	}
	value := string(held)
	if len(held) > short && same > lead {
		value = "…" + string(held[same-lead:])
	}
	return &Note{Kind: Holds, Element: element, Value: value, Exposure: seen}
}

var (
	// A blank of a mask stands apart from letters, unlike the underscores in a name.
	blankRun = regexp.MustCompile(`(?:^|[^\pL_])(__+|[#•·]{2,})(?:$|[^\pL_])`)
	// In a value with no letters, one underscore or two spaces are enough.
	loneBlank = regexp.MustCompile(`(_|  +\W)`)
	template  = regexp.MustCompile(`(?i)^(?:[\d\W]*?[./:-] ?)??\b(dd|mm|yy|yyyy|hh)\b(?:[\d\W]|\b(?:dd|mm|yy|yyyy|hh|ss)\b)*$`)
)

// firstBlank returns the place of the first blank of a field that shows its mask, or -1.
func firstBlank(c surface.Content) int {
	const longestMask = 60
	text := c.Text()
	if c.Fidelity != surface.Exact || c.Password || len(text) > longestMask || strings.Contains(text, "\n") {
		return -1
	}
	patterns := []*regexp.Regexp{blankRun, template}
	if !strings.ContainsFunc(text, unicode.IsLetter) {
		patterns = []*regexp.Regexp{loneBlank, blankRun}
	}
	for _, pattern := range patterns {
		// A mask fills from its start, so nothing has been entered after its first blank.
		if match := pattern.FindStringSubmatchIndex(text); match != nil && (pattern == template || !strings.ContainsFunc(text[match[2]:], isEntered)) {
			return utf8.RuneCountInString(text[:match[2]])
		}
	}
	return -1
}

func isEntered(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

const closers = ")]}>\"'`"

// invitesMeddling reports whether an editor might add to the text as it is typed.
func invitesMeddling(text string) bool { return strings.ContainsAny(text, "\n\t([{<"+closers) }

// meddled reports whether a field holds the entry with only other spacing and more closing marks, and where.
func (e entry) meddled(now surface.Content) (from, to int, meddled bool) {
	before, typed, after := e.meant()
	middle, begins := strings.CutPrefix(now.Text(), before)
	middle, ends := strings.CutSuffix(middle, after)
	if !begins || !ends || middle == typed || max(e.before.Fidelity, now.Fidelity) != surface.Exact || now.Password {
		return 0, 0, false
	}
	wanted := []rune(squeeze(typed))
	for _, r := range squeeze(middle) {
		if len(wanted) > 0 && r == wanted[0] {
			wanted = wanted[1:]
		} else if !strings.ContainsRune(closers, r) {
			return 0, 0, false
		}
	}
	from = utf8.RuneCountInString(before)
	return from, from + utf8.RuneCountInString(middle), len(wanted) == 0
}
