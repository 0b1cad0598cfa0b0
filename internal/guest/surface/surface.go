// Package surface is the one interface to whatever is in front on a screen, be it a web page or a native
// application. Its users cannot ask which: what differs between them is behind the interface, or is data in About.
package surface

import (
	"context"
	"time"

	"computer-mcp/internal/guest/screen"
)

// Finder finds the surfaces of one screen.
type Finder interface {
	// Front returns what has the keyboard now.
	Front(context.Context) Surface
	// Tabs lists the browser's tabs, if it runs.
	Tabs(context.Context) ([]Tab, error)
	// Console returns that of the tab which the browser's topmost window shows.
	Console(context.Context) (Console, error)
	// Events returns what has happened since it was last called.
	Events() []Event
	// WatchLoading follows the navigations and requests that start from now on.
	WatchLoading() Loading
}

// Surface is a window's content. Its errors are Faults, or the cause of a context's end.
type Surface interface {
	About() About
	// List returns the elements that the query selects.
	List(context.Context, Query) (Listing, error)
	// Text returns what can be read, as Markdown.
	Text(context.Context) (Text, error)
	// PlainText returns the same with no markup, to be searched. With an error, it is the part that could be read.
	PlainText(context.Context) (string, error)
	// Focus returns the field that has the keyboard.
	Focus(context.Context) (Field, error)
	// CatchUp waits until pending input has been handled, and tells what is going on of that which began since.
	CatchUp(ctx context.Context, since time.Time) Activity
}

// About is what is known of a surface without reading it.
type About struct {
	Window screen.Window
	Title  string // the window's, or a fresher one
	// Name and Address are those of the document that it shows, if that has an address.
	Name, Address string
	Load          Load
	// Tabs are those of its browser, and Tab is the key of its own.
	Tabs   []Tab
	Tab    string
	Prompt Prompt
	Enter  EnterHabits
}

// Load is how a document arrived.
type Load struct {
	Serial int    // rises with each document of a tab
	Status int    // by HTTP, if it came that way
	Error  string // why it could not be fetched
	// Next is the address of a document that is on its way to replace it, and Asked when that was requested.
	Next  string
	Asked time.Time
}

// Prompt is something that stands between the agent and the content.
type Prompt struct {
	Kind PromptKind
	// Of a script's dialog:
	Type, Message string
	// Memory is the limit in bytes, if a tab crashed because the computer had reached it.
	Memory int64
}

// PromptKind is zero for no prompt.
type PromptKind int

// The kinds of prompt.
const (
	FileChooser PromptKind = iota + 1
	ScriptDialog
	PrintDialog
	CrashedTab
)

// EnterHabits are a surface's delays around the Enter key.
type EnterHabits struct {
	// Ignored is for how long after typing it ignores Enter.
	Ignored time.Duration
	// Closes is within how long Enter may close its window, with nothing moving meanwhile.
	Closes time.Duration
}

// Activity is how much is going on in a surface.
type Activity int

// The activities.
const (
	Resting     Activity = iota
	Spinning             // an endless animation has begun
	Changing             // a transition is under way that moves nothing
	Shifting             // things move, come or go, or it is between documents: input now could miss
	Opening              // it has just opened a window, which has yet to fill in
	Unconfirmed          // it cannot say when it has drawn
)

// Loading follows navigations and requests.
type Loading interface {
	// Latest returns the last time at which something was in flight, which is now if something still is.
	Latest(now time.Time) time.Time
	// NoteInput says that input is about to be sent.
	NoteInput()
	// Caused is Latest for what has started since the last input.
	Caused(now time.Time) time.Time
	Stop()
}

// Tab is a browser's tab.
type Tab struct {
	Key            string
	Title, Address string
	Active         bool // in its window
	Device         Device
}

// Empty is the surface of a screen with no window.
type Empty struct{}

// About is zero.
func (Empty) About() About { return About{} }

// List fails.
func (Empty) List(context.Context, Query) (Listing, error) { return Listing{}, ErrNoWindow }

// Text fails.
func (Empty) Text(context.Context) (Text, error) { return Text{}, ErrNoWindow }

// PlainText is empty, and surely so.
func (Empty) PlainText(context.Context) (string, error) { return "", nil }

// Focus is no field.
func (Empty) Focus(context.Context) (Field, error) { return Field{Kind: NoField}, nil }

// CatchUp has nobody to ask.
func (Empty) CatchUp(context.Context, time.Time) Activity { return Unconfirmed }
