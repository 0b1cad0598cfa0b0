package surface

// Fault is why a surface cannot be read or reached.
type Fault string

// The faults.
const (
	ErrNoWindow        Fault = "no window"
	ErrUnreadable      Fault = "not accessible"
	ErrApplicationHung Fault = "application hung"
	ErrPageHung        Fault = "page hung"
	ErrBusy            Fault = "browser busy"
	ErrFramesUnread    Fault = "frames unread"
	ErrPartlyRead      Fault = "window partly read"
	ErrTooLarge        Fault = "page too large"
	ErrNavigated       Fault = "page changed" // while it was read
	ErrDialog          Fault = "dialog open"
	ErrCrashed         Fault = "tab crashed"
)

func (f Fault) Error() string { return string(f) }

// Obstacle is why an element cannot be acted on.
type Obstacle string

// The obstacles.
const (
	ErrGone       Obstacle = "gone"
	ErrChanged    Obstacle = "changed" // the pointer is on it, but it may stand for another item
	ErrHidden     Obstacle = "hidden"
	ErrUnrevealed Obstacle = "unrevealed" // it is in a closed menu, or could not be scrolled to
	ErrDisabled   Obstacle = "disabled"   // and has stayed so for a while, since many are just after typing
	ErrMoving     Obstacle = "moving"
	ErrUnderMenu  Obstacle = "under a menu"
	ErrUnreached  Obstacle = "unreached" // the pointer did not arrive on it
	ErrBlocked    Obstacle = "blocked"   // its page shows a dialog, or has crashed
)

func (o Obstacle) Error() string { return string(o) }

// Cover is a thing in the way of an element.
type Cover struct {
	Kind CoverKind
	// Tag and ID are those of an element.
	Tag, ID string
	// Text is an element's text, or the title of the window in front.
	Text string
}

// CoverKind says what covers an element.
type CoverKind string

// The kinds of cover.
const (
	ByElement CoverKind = "element"
	ByChild   CoverKind = "child" // a control inside it would take the click
	ByEdge    CoverKind = "edge"  // of the window
	ByWindow  CoverKind = "window"
)

func (c *Cover) Error() string { return "covered by " + string(c.Kind) }
