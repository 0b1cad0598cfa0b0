package surface

import "context"

// Field is the thing that has the keyboard.
type Field struct {
	Kind FieldKind
	// Private is whether it takes a card's details or a one-time code.
	Private bool
	// Echo returns a terminal's latest text. It is nil where that cannot be read.
	Echo func(context.Context) string
	// Sheet is nil unless it is a spreadsheet's grid.
	Sheet Sheet

	// Editor is nil where the text cannot be read. Nothing below is then set.
	Editor   Editor
	Key      string // the same for as long as the field lives
	Content  Content
	Input    InputType
	ReadOnly bool
	// Limit, if not zero, is the most characters that it takes.
	Limit int
	// Box is whether it is one of a row of small fields, among which the page may pass the keyboard on.
	Box bool
	// Receiver is nil unless it can take a secret.
	Receiver Receiver
}

// FieldKind says how a field takes keys.
type FieldKind int

// The kinds of field.
const (
	UnknownField FieldKind = iota // includes password fields
	OneLineField
	ManyLinesField
	TerminalField
	CodeField   // closes brackets and indents lines by itself
	NoField     // what has the keyboard is known to take no text
	ClosedField // in an application that says nothing of its contents
)

// Content is a field's text, split at its selection. A password's characters are all dots.
type Content struct {
	Before, Selected, After string
	Fidelity                Fidelity
	Password                bool
	// Gone is whether the field has been removed or hidden. The text is then the last that it held.
	Gone bool
}

// Text returns all of it.
func (c Content) Text() string { return c.Before + c.Selected + c.After }

// Fidelity says how closely a Content follows the field.
type Fidelity int

// The fidelities.
const (
	Exact    Fidelity = iota
	Unplaced          // the selection is not known, and all the text is in Before
	Rendered          // the spacing is that of its rendering
	Partial           // it is only the part near the cursor, with any spacing
	Chosen            // keys choose among its values, and it is the present one
)

// Editor reaches a field's text without keys. Positions count characters. Its errors are Faults and Obstacles.
type Editor interface {
	Read(context.Context) (Content, error)
	// Select sets the selection, or with from equal to to the cursor.
	Select(ctx context.Context, from, to int) error
	// Put replaces the selection in one step, to which the field adds nothing.
	Put(ctx context.Context, text string) error
}
