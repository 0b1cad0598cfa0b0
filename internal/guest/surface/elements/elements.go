// Package elements is the one view of controls that web pages and native applications share: what an
// element is, its ref, and its wording.
package elements

import (
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Element is a control, a heading, or a piece of text that was searched for.
type Element struct {
	Node              Node
	Role, Name, Value string
	States            []string
	Context           string      // the text of its row, if it is in one
	List              string      // the key of the list or drop-down that it is an option of
	Scale             [3]float64  // of a slider that keys can set: its least and greatest value, and its step
	At                image.Point // on the screen; the middle of what shows of it
	InView            bool
}

// Node is the live thing behind an element.
type Node interface {
	// Key is the same for as long as the thing lives, and is never another's.
	Key() string
	// Aim brings it into view and, once it is still and uncovered, takes the pointer to it. An error's text
	// follows the element's name.
	Aim(context.Context, Pointer) error
}

// Pointer is what a Node aims with.
type Pointer interface {
	Move(context.Context, image.Point) error
	// Area is where the pointer can go.
	Area() image.Rectangle
	// Dragging reports whether a button is down.
	Dragging() bool
	// PopupAt reports whether a menu or the like lies over the point.
	PopupAt(image.Point) bool
}

// ErrGone is the error of a Node that no longer exists.
var ErrGone = errors.New("is gone; call computer_read for the current elements")

// ErrDisabled is the error of a Node that has stayed disabled for a while. One often is just after typing.
var ErrDisabled = errors.New("is disabled; something else must be filled in or chosen first")

// Query selects elements. The zero value selects those in view.
type Query struct {
	Find string
	All  bool
}

// Wide reports whether what is out of view counts.
func (q Query) Wide() bool { return q.All || q.Find != "" }

// Matches reports whether any of the texts holds what is searched for, whatever its case and spacing.
func (q Query) Matches(texts ...string) bool {
	return q.Find == "" || strings.Contains(strings.ToLower(Tidy(strings.Join(texts, " | "))), strings.ToLower(Tidy(q.Find)))
}

// MaxListed bounds the elements that one listing looks into.
const MaxListed = 1000

// Listing is what a source found.
type Listing struct {
	Elements []Element
	Texts    []string // the plain text in view, a line each
	Beyond   int      // elements left out for being out of view
	Omitted  int      // elements left out for being too many
	Notes    []string
}

// Add appends another listing.
func (l *Listing) Add(more Listing) {
	l.Elements, l.Texts, l.Notes = append(l.Elements, more.Elements...), append(l.Texts, more.Texts...), append(l.Notes, more.Notes...)
	l.Beyond, l.Omitted = l.Beyond+more.Beyond, l.Omitted+more.Omitted
}

// Field is the kind of thing that has the keyboard.
type Field int

// The kinds. Unknown includes password fields.
const (
	Unknown Field = iota
	OneLine
	ManyLines
	Terminal
)

// Tidy puts text on one line, with single spaces and none of the private characters of icon fonts.
func Tidy(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || r < ' ' || r == '\ufffc' || r == '\u200b' || r >= '\ue000' && unicode.Is(unicode.Co, r)
	}), " ")
}

// Shorten cuts text to at most that many characters.
func Shorten(text string, most int) string {
	count := 0
	for i := range text {
		if count++; count == most && len([]rune(text[i:min(len(text), i+8)])) > 1 {
			return text[:i] + "…"
		}
	}
	return text
}

// Mask stands in for text that may be a password.
func Mask(text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("[%d characters]", utf8.RuneCountInString(text))
}

// Middle returns the centre of a rectangle.
func Middle(r image.Rectangle) image.Point { return r.Min.Add(r.Size().Div(2)) }
