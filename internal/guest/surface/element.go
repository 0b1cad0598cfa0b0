package surface

import (
	"context"
	"image"
	"strings"
)

// Element is a control, a heading, or a piece of text that was searched for.
type Element struct {
	Node        Node
	Role        Role
	Name, Value string
	States      States

	Input   InputType // of a field that takes no plain text
	Range   Range     // of a slider that keys can set
	Options []string  // of a drop-down that has them while closed
	Hint    string    // from the markup of an element with no name
	Private bool      // Value is a card's details or a one-time code

	Item   Item
	Row    string      // the text of its row, if it is in one
	List   string      // the key of the list or drop-down that it is an option of
	At     image.Point // on the screen; the middle of what shows of it
	InView bool

	Aliases []string // what else a person would call it
	Address string   // where a link leads, if that is another page
	Clipped bool     // no scrolling shows it
	Outer   bool     // it is the browser's own, around a page
}

// Role is an element's role, by its name in ARIA where that has one.
type Role string

// The roles that code depends on.
const (
	AlertDialog      Role = "alertdialog"
	Button           Role = "button"
	Cell             Role = "cell"
	Checkbox         Role = "checkbox"
	Clickable        Role = "clickable" // has no role, but invites clicks
	Combobox         Role = "combobox"
	Dialog           Role = "dialog"
	Heading          Role = "heading"
	Link             Role = "link"
	Listbox          Role = "listbox"
	Menu             Role = "menu"
	MenuItem         Role = "menuitem"
	MenuItemCheckbox Role = "menuitemcheckbox"
	MenuItemRadio    Role = "menuitemradio"
	Option           Role = "option"
	PlainText        Role = "text"
	Radio            Role = "radio"
	Searchbox        Role = "searchbox"
	Switch           Role = "switch"
	Slider           Role = "slider"
	SpinButton       Role = "spinbutton"
	TabRole          Role = "tab"
	Terminal         Role = "terminal"
	Textbox          Role = "textbox"
	TreeItem         Role = "treeitem"
)

// IsOption reports whether an element of that role is one of a list's choices.
func (r Role) IsOption() bool {
	return r == Option || r == TreeItem || r == MenuItem || r == MenuItemCheckbox || r == MenuItemRadio
}

// IsDialog reports whether an element of that role is a dialog.
func (r Role) IsDialog() bool { return r == Dialog || r == AlertDialog }

// IsField reports whether an element of that role holds a value that keys change.
func (r Role) IsField() bool {
	return r == Textbox || r == Searchbox || r == Combobox || r == SpinButton || r == Slider
}

// InputType is the type of a field that takes no plain text, by its name in HTML.
type InputType string

// The types.
const (
	DateInput     InputType = "date"
	TimeInput     InputType = "time"
	DateTimeInput InputType = "datetime-local"
	MonthInput    InputType = "month"
	WeekInput     InputType = "week"
	FileInput     InputType = "file"
	ColourInput   InputType = "color"
)

// Range is a slider's values. It is zero if they are not known.
type Range struct{ Least, Most, Step float64 }

// States is a set of states.
type States uint32

// The states, in the order of stateNames.
const (
	Disabled States = 1 << iota
	Invalid
	Focused
	Multiple
	ReadOnly
	Required
	Checked
	Mixed
	Unchecked
	Pressed
	Expanded
	Collapsed
	Selected
	Modal
	Password
	Filled // of a password field
	Covered
)

var stateNames = []string{
	"disabled", "invalid", "focused", "multiple", "readonly", "required", "checked", "mixed", "unchecked", "pressed",
	"expanded", "collapsed", "selected", "modal", "password", "filled", "covered",
}

// Has reports whether the set holds the state.
func (s States) Has(state States) bool { return s&state != 0 }

// String returns the states' names, which is how an agent sees them and searches for them.
func (s States) String() string {
	var names []string
	for i, name := range stateNames {
		if s.Has(1 << i) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

// Node is the live thing behind an element. Its errors are Obstacles, Covers and Faults.
type Node interface {
	// Key is the same for as long as the thing lives, and is never another's.
	Key() string
	// Aim brings it into view and, once it is still and uncovered, takes the pointer to it.
	Aim(context.Context, Pointer) error
	// Rivals lists the elements that may now stand for its item, itself too if it lives.
	Rivals(context.Context) ([]Element, error)
	// State reads it as it is now.
	State(context.Context) (State, error)
	// Set gives a slider a value without keys, and reports whether it is one that can be set so.
	Set(ctx context.Context, value float64) (bool, error)
	// DropDown returns its present state, or nil unless it is a drop-down whose options are no elements.
	DropDown(context.Context) (*DropDown, error)
}

// State is what input may change of an element.
type State struct {
	// States has Checked, Mixed, Unchecked, Selected, Expanded and Focused, which a field inside it may have for it.
	States States
	// Selectable is whether it says when it is selected.
	Selectable bool
	// Value is a field's, or the text with which a drop-down shows its choice.
	Value string
	// Mute is whether it has a value, but does not say which.
	Mute   bool
	Hidden bool
}

// DropDown is the state of a drop-down that is worked by keys.
type DropDown struct {
	Open    bool
	Options []string // those that the arrow keys stop at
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

// Middle returns the centre of a rectangle.
func Middle(r image.Rectangle) image.Point { return r.Min.Add(r.Size().Div(2)) }
