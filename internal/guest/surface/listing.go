package surface

import (
	"strings"
	"unicode"
)

// MaxListed bounds the elements that one listing looks into.
const MaxListed = 1000

// CrowdedBar is the number of items above which a toolbar's buttons are only counted. Such a bar repeats menus and keys.
const CrowdedBar = 16

// Query selects elements. The zero value selects those in view.
type Query struct {
	Find string
	All  bool
	Name string // of the one element that is wanted; a surface may add one that it would not list
	// InRow, if set, tells the rows in which that element may be. A surface may use it to leave others out.
	InRow func(row string) bool
}

// Wide reports whether what is out of view counts.
func (q Query) Wide() bool { return q.All || q.Find != "" }

// Matches reports whether any of the texts holds what is searched for, whatever its case and spacing.
func (q Query) Matches(texts ...string) bool {
	if q.Find == "" {
		return true
	}
	all := Tidy(strings.Join(texts, " | "))
	return strings.Contains(strings.ToLower(all), strings.ToLower(Tidy(q.Find)))
}

// Listing is the elements that a query found.
type Listing struct {
	Elements []Element
	Texts    []string // the plain text in view, a line each
	// Places says of each text how many elements come before it. Those that it lacks come last.
	Places  []int
	Crowded int // buttons that are left out for being in a toolbar with more than CrowdedBar items
	Covered int // elements in view that are left out for being under a dialog or a menu
	Beyond  int // elements left out for being out of view
	Omitted int // elements left out for being too many
	Gaps    Gaps
	Secrets []string // what its private fields hold, listed or not
	// Lost reports whether a node is known to be gone from what was listed. It may be nil.
	Lost func(Node) bool
	// Behind reports whether a node is left out for being covered, and Left whether it is of a page that this one has replaced. Either may be nil.
	Behind, Left func(Node) bool
}

// Text is what can be read in a surface.
type Text struct {
	Body    string
	Gaps    Gaps
	Secrets []string // what its private fields hold
}

// Gaps are the parts of a surface that a reading lacks.
type Gaps struct {
	Frames  int  // that could not be read
	Guessed bool // some names and states are from the markup, as there was no time to ask for them
	Cut     bool // the window was too large or slow to read whole
	Browser bool // the controls of the browser around the page
	Sheet   bool // some of a spreadsheet's filled cells
	// PDF says why some or all of a PDF's text is missing.
	PDF error
	// TextLimit, if not zero, is the number of characters to which a long text was cut.
	TextLimit int
}

// Tidy puts text on one line, with single spaces and none of the private characters of icon fonts.
func Tidy(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || r < ' ' || r == '\ufffc' || r == '\u200b' || r >= '\ue000' && unicode.Is(unicode.Co, r)
	}), " ")
}
