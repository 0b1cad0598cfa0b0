package surface

import "context"

// Sheet is a spreadsheet that has the keyboard.
type Sheet interface {
	// Cursor returns the cell that keys go to, whose Node is a SheetCell. It fails with ErrGone if the sheet has lost the keyboard.
	Cursor(context.Context) (Element, error)
}

// SheetCell is the Node of a spreadsheet's cell. Its State is Selected while it has the cursor or is in the selection.
type SheetCell interface {
	Node
	Content(context.Context) (CellContent, error)
}

// NoResult is what a formula is said to show if the application gives no text for it.
const NoResult = "(an error, or empty)"

// CellContent is what a cell holds.
type CellContent struct {
	Shown   string
	Number  float64 // behind what is shown; zero for text
	Formula bool
	Locked  bool
	// Draft is the text that is being typed into it. It is nil unless the cell is being edited.
	Draft *Content
}
