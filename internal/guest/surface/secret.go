package surface

import "context"

// Receiver is a text field of a page that can take a secret. No key is pressed for that, since a key goes to whatever
// has the keyboard by the time that it arrives.
type Receiver interface {
	// Origin says whose field it is.
	Origin(context.Context) (Origin, error)
	// Receive checks that the field still has the keyboard and that origin, and enters the text in the same step.
	// From then on the field shows dots.
	Receive(ctx context.Context, from Origin, text string, where Placement) (Receipt, error)
	// Keeps reports whether the field still holds what Receive left in it, or is out of sight.
	Keeps(context.Context) (bool, error)
}

// Origin is the site of a field's own frame.
type Origin struct {
	Address string // such as https://example.com:8443
	// Untrusted is whether the page came with a bad certificate, and the browser was told to go on.
	Untrusted bool
}

// Placement says where in a field a text goes.
type Placement string

// The placements.
const (
	AtCursor  Placement = "cursor"
	AtEnd     Placement = "end"
	InsteadOf Placement = "all"
)

// Receipt is what came of a Receive.
type Receipt string

// The receipts.
const (
	Taken     Receipt = "taken"
	Altered   Receipt = "altered"   // the field holds something else
	Unfocused Receipt = "unfocused" // nothing was entered
)
