package act

import (
	"fmt"
	"time"

	"computer-mcp/internal/guest/look"
	"computer-mcp/internal/guest/surface"
)

// Outcome is what came of a call.
type Outcome struct {
	Effects  []Effect        // one for each action that began
	Secrets  []string        // what private fields held before the batch, if that was looked at
	Earlier  []surface.Event // that no action of the call caused
	Restless bool            // the screen had not come to rest within the limit

	// What the agent asked to see. Situation is set if that was neither, or the call failed.
	Changes     *look.Changes
	Observation *look.Observation
	Situation   look.Situation
}

// Effect is what one action was found to do. It is zero if there is nothing to add to the action itself.
type Effect struct {
	// Entered is the action's text, in parts by where they went. It is nil if that was not looked into.
	Entered []Entry
	// Windowless is the name of an application that was started and showed no window.
	Windowless string
	Notes      []Note
	Events     []surface.Event
	// Prompt is one that it opened, and Answered whether that has gone again.
	Prompt   surface.Prompt
	Answered bool

	began time.Time // zero if it sends no input
	asked string    // the address that it opens
	opens bool      // a new window or tab is what it says
}

// Entry is text that went into one field.
type Entry struct {
	Text     string
	Exposure Exposure
}

// Exposure says who may see an entry.
type Exposure int

// The exposures.
const (
	Unshown Exposure = iota // the screen is not known to show it, so it may be a password
	Shown
	Private // it is a card's details or a one-time code
)

// Invalid is a batch that was refused before any of it ran.
type Invalid struct {
	Index int    // of the action at fault, or -1 for the batch as a whole
	Kind  string // that action's, if it is a known one
	Cause error
}

// Stopped is a batch that failed at an action. Those before it ran.
type Stopped struct {
	Index, Total int
	Cause        error
}

// Unobserved is a batch that ran, but whose result could not be looked at.
type Unobserved struct {
	Total int
	Cause error
}

// ElementError is a failure that concerns one element.
type ElementError struct {
	Element surface.Known
	Cause   error
}

// Reused is an element that the page has given to another item than its ref means.
type Reused struct{ Now surface.Known }

func (*Reused) Error() string { return "reused" }

// StillLoading is a navigation that outlasted the wait before the next input.
type StillLoading struct{ Address string }

func (*StillLoading) Error() string { return "still loading" }

// Unopened is a file that the application registered for its type, if any, did not open.
type Unopened struct {
	Path, MediaType string
	Install         string // the command that installs one, if none is registered and one is known
	Cause           error
}

func (e *Invalid) Error() string      { return fmt.Sprintf("invalid at %d: %v", e.Index, e.Cause) }
func (e *Stopped) Error() string      { return fmt.Sprintf("stopped at %d: %v", e.Index, e.Cause) }
func (e *Unobserved) Error() string   { return fmt.Sprintf("unobserved: %v", e.Cause) }
func (e *ElementError) Error() string { return fmt.Sprintf("%s: %v", e.Element.Ref, e.Cause) }
func (e *Unopened) Error() string     { return fmt.Sprintf("%s: %v", e.Path, e.Cause) }

func (e *Invalid) Unwrap() error      { return e.Cause }
func (e *Stopped) Unwrap() error      { return e.Cause }
func (e *Unobserved) Unwrap() error   { return e.Cause }
func (e *ElementError) Unwrap() error { return e.Cause }
func (e *Unopened) Unwrap() error     { return e.Cause }

// NoOption is a select whose text names no option, or several.
type NoOption struct {
	Text    string
	Options []string // those that hold the text if there are several, or else all
	Several bool
}

func (*NoOption) Error() string { return "no one option" }

// UnreachedOption is an option of an open list that neither the pointer nor the keys got to.
type UnreachedOption struct{ Name string }

func (*UnreachedOption) Error() string { return "option unreached" }

// TimedOut is a wait_for that ran out.
type TimedOut struct {
	Text   string
	Gone   bool // was waited for
	Seen   bool // the text was there at the last look
	After  time.Duration
	Title  string // of what was in front
	Unread error  // why some of that could not be read
}

func (*TimedOut) Error() string { return "timed out" }

// Exited is an application that ended with an error and no window.
type Exited struct {
	Name   string
	Code   int
	Output string
}

func (e *Exited) Error() string { return fmt.Sprintf("exit code %d", e.Code) }

// Failure is a failure that has no details.
type Failure string

// The failures. The first three are causes of an ElementError.
const (
	ErrNotOpened       Failure = "drop-down not opened"
	ErrNotChosen       Failure = "choice not taken"
	ErrNotFocused      Failure = "focus not taken"
	ErrNoAnswer        Failure = "no answer on the focus"
	ErrMute            Failure = "value unknown"
	ErrTooManyFields   Failure = "too many fields"
	ErrFutile          Failure = "futile" // the same batch has changed nothing FutileLimit times in a row
	ErrFocusUnknown    Failure = "focus unknown"
	ErrNoBrowserWindow Failure = "no browser window"

	ErrNoSecretField Failure = "no field for a secret"
	ErrSecretMoved   Failure = "keyboard moved before a secret"
	ErrSecretCut     Failure = "keyboard moved within a secret"
	ErrSecretTooLong Failure = "no room for a secret"
	ErrSecretCrowded Failure = "secret beside other text"
	ErrSecretAltered Failure = "secret altered"
	ErrSecretUnsure  Failure = "page changed at a secret"
)

func (f Failure) Error() string { return string(f) }
