package surface

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// CellBreak stands between the cells of a row.
	CellBreak = " | "
	// shortestCut is the length from which a name that ends in an ellipsis may be one that a reply cut short.
	shortestCut = 40
	maxTarget   = 500
)

// Target names an element as listings write it: button "Edit" in "Oslo".
type Target struct {
	Role      Role // empty for any
	Name, Row string

	name, row *regexp.Regexp
}

const quoted = `"(?:[^"\\]|\\.)*"`

var (
	withRow  = regexp.MustCompile(`(?s)^(.*?)\s+in\s+(` + quoted + `)$`)
	withRole = regexp.MustCompile(`(?s)^([a-zA-Z]*)\s*(` + quoted + `)$`)

	marks = regexp.MustCompile(`^[^\pL\pN ]+ | [^\pL\pN ]+$`) // as in "+ New" or "More ▾"
	// A name may end in the keys that work its control.
	bracketedKey = regexp.MustCompile(`(?i) (\[\w\]|\((ctrl|alt|shift)[+-][^)]+\))$`)
	trailingKey  = regexp.MustCompile(`(?i)\s(f\d+|del|(ctrl|alt|shift)[+-]\S+)$`)

	targetRoles = []Role{
		Button, Cell, Checkbox, Clickable, Combobox, Heading, Link, Listbox, Menu, MenuItem, MenuItemCheckbox, MenuItemRadio, Option, PlainText,
		Radio, Searchbox, Switch, Slider, SpinButton, TabRole, Terminal, Textbox, TreeItem, Dialog, AlertDialog, "video", "audio", "calendar",
	}
)

// ParseTarget reads a target. Text that has no role or row around a quoted name is all name.
func ParseTarget(text string) (Target, error) {
	t := Target{Name: strings.TrimSpace(strings.ToValidUTF8(text, "\ufffd"))}
	if t.Name == "" || len(text) > maxTarget {
		return Target{}, errors.New(`must be a name of up to 500 bytes, such as Save or button "Edit" in "Oslo"`)
	}
	if parts := withRow.FindStringSubmatch(t.Name); parts != nil {
		t.Name, t.Row = parts[1], unquote(parts[2])
	}
	if parts := withRole.FindStringSubmatch(t.Name); parts != nil {
		if role := Role(strings.ToLower(parts[1])); role == "" || slices.Contains(targetRoles, role) {
			t.Role, t.Name = role, unquote(parts[2])
		}
	}
	t.name, t.row = namePattern(t.Name), rowPattern(t.Row)
	return t, nil
}

func unquote(text string) string {
	if plain, err := strconv.Unquote(text); err == nil {
		return strings.ToValidUTF8(plain, "\ufffd")
	}
	return text[1 : len(text)-1]
}

var unspaced = strings.NewReplacer(" ", "", "…", "...")

// bare is a name without its case and spacing.
func bare(name string) string { return unspaced.Replace(strings.ToLower(Tidy(name))) }

func namePattern(name string) *regexp.Regexp {
	if start, cut := strings.CutSuffix(name, "…"); cut && utf8.RuneCountInString(name) >= shortestCut {
		name = start + "*"
	}
	return regexp.MustCompile("^" + wildcards(bare(name)) + "$")
}

func wildcards(text string) string { return strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, ".*") }

// rowPattern finds a text in a row, across its cells. A number is not found in a longer one: row 2 is not row 20.
func rowPattern(row string) *regexp.Regexp {
	row, cut := strings.CutSuffix(strings.ToLower(Tidy(row)), "…")
	words := strings.Fields(row)
	for i, word := range words {
		words[i] = wildcards(word)
	}
	// A reply leaves a control's own name out of its row, so other cells may lie at a break.
	pattern := strings.ReplaceAll(strings.Join(words, `[ |]*`), `[ |]*\|[ |]*`, ` \|(.*\|)? `)
	return wholeNumbers(pattern, row, cut)
}

// wholeNumbers keeps the pattern of a text from matching where a number at either end goes on, unless the text is cut there.
func wholeNumbers(pattern, text string, cut bool) *regexp.Regexp {
	if first, _ := utf8.DecodeRuneInString(text); unicode.IsDigit(first) {
		pattern = `(^|[^\d.,]|(^|\D)[.,])` + pattern
	}
	if last, _ := utf8.DecodeLastRuneInString(text); unicode.IsDigit(last) && !cut {
		pattern += `($|[^\d.,]|[.,]($|\D))`
	}
	return regexp.MustCompile(pattern)
}

// Holds reports whether a text holds a part, whatever its case and spacing, and not just as part of a longer number.
func Holds(text, part string) bool {
	part = strings.ToLower(Tidy(strings.ToValidUTF8(part, "\ufffd")))
	text = strings.ToLower(Tidy(text))
	return strings.Contains(text, part) && wholeNumbers(regexp.QuoteMeta(part), part, false).MatchString(text)
}

// Query returns what lists every element that the target may mean.
func (t Target) Query() Query {
	if t.Role == PlainText {
		longest := slices.MaxFunc(strings.Split(strings.TrimSuffix(t.Name, "…"), "*"), func(a, b string) int { return len(a) - len(b) })
		return Query{Find: longest, All: true}
	}
	return Query{All: true, Name: t.Name, InRow: t.inRow}
}

func (t Target) inRow(row string) bool { return t.Row == "" || t.row.MatchString(strings.ToLower(row)) }

// Among returns the elements that the target means. Unless it gives a role, only those count whose role fits the action.
func (t Target) Among(all []Element, fits func(Role) bool) []Element {
	found := slices.DeleteFunc(slices.Clone(all), func(e Element) bool { return e.States.Has(Covered) || !t.describes(e, fits) })
	found = prefer(found, func(e Element) bool { return !e.Clipped })
	found = prefer(found, func(e Element) bool { return !e.Outer || e.Role != TabRole })
	// A name may have an asterisk of its own, as that of a required field does.
	found = prefer(found, func(e Element) bool { return bare(e.Name) == bare(t.Name) })
	if len(found) > 1 && !slices.ContainsFunc(found, func(e Element) bool { return e.Address == "" || e.Address != found[0].Address }) {
		return prefer(found, func(e Element) bool { return e.InView })[:1] // all lead to one place
	}
	return found
}

// Covered returns the elements that the target would mean if nothing lay over them.
func (t Target) Covered(all []Element, fits func(Role) bool) []Element {
	return slices.DeleteFunc(slices.Clone(all), func(e Element) bool { return !e.States.Has(Covered) || !t.describes(e, fits) })
}

func (t Target) describes(e Element, fits func(Role) bool) bool {
	isBrowsersTab := e.Outer && e.Role == TabRole
	rightRole := e.Role == t.Role || t.Role == "" && fits(e.Role) && !isBrowsersTab
	return rightRole && t.names(e) && t.inRow(e.Row)
}

// names passes over the marks that are no part of what a person calls a control.
func (t Target) names(e Element) bool {
	if slices.ContainsFunc(e.Aliases, func(alias string) bool { return alias != "" && t.name.MatchString(bare(alias)) }) {
		return true
	}
	called := bracketedKey.ReplaceAllString(e.Name, "")
	if !strings.ContainsFunc(called, unicode.IsDigit) { // whose sign or unit is no mere mark
		called = marks.ReplaceAllString(called, "")
	}
	switch {
	case e.Role.IsField():
		called = strings.TrimRight(called, ":* ")
	case e.Role == Menu || e.Role.IsOption() && e.Role != Option && e.Role != TreeItem:
		called = strings.TrimRight(trailingKey.ReplaceAllString(called, ""), ".… ")
	}
	return t.name.MatchString(bare(e.Name)) || called != "" && t.name.MatchString(bare(called))
}

// prefer keeps the elements that pass, unless none does.
func prefer(all []Element, passes func(Element) bool) []Element {
	if !slices.ContainsFunc(all, passes) {
		return all
	}
	return slices.DeleteFunc(all, func(e Element) bool { return !passes(e) })
}

// Nearest returns up to that many elements that are most like the target, the best first.
func (t Target) Nearest(all []Element, most int) []Element {
	type scored struct {
		Element
		score float64
	}
	var near []scored
	for _, e := range all {
		if score := t.likeness(e); score > 0 {
			near = append(near, scored{e, score})
		}
	}
	slices.SortStableFunc(near, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	var best []Element
	for _, one := range near[:min(most, len(near))] {
		best = append(best, one.Element)
	}
	return best
}

// likeness is zero for an element that has too little of the target to be worth its line.
func (t Target) likeness(e Element) float64 {
	const least = 0.4
	wanted, name := strings.ReplaceAll(bare(t.Name), "*", ""), bare(e.Name)
	score := max(overlap(wanted, name), least*overlap(wanted, bare(e.Value)), least*overlap(wanted, bare(e.Hint)))
	if t.names(e) {
		score = 1
	} else if wanted != "" && len(name) > 2 && (strings.Contains(name, wanted) || strings.Contains(wanted, name)) {
		score = max(score, least) + (1-score)/4
	}
	if t.Row != "" && t.inRow(e.Row) {
		score += least
	}
	if score < least {
		return 0
	}
	if t.Row != "" {
		score += overlap(bare(t.Row), bare(e.Row)) / 4
	}
	if e.Role == t.Role {
		score += 0.1
	}
	if e.States.Has(Covered) {
		score -= 0.2
	}
	return score
}

// overlap is the share of their pairs of letters that two texts have in common.
func overlap(a, b string) float64 {
	first, second := []rune(a), []rune(b)
	if len(first) < 2 || len(second) < 2 {
		return 0
	}
	pairs, shared := map[[2]rune]int{}, 0
	for i := range first[1:] {
		pairs[[2]rune(first[i:])]++
	}
	for i := range second[1:] {
		if pair := [2]rune(second[i:]); pairs[pair] > 0 {
			pairs[pair]--
			shared++
		}
	}
	return 2 * float64(shared) / float64(len(first)+len(second)-2)
}
