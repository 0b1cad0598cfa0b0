package surface

import "time"

// Event is something that has happened and that a screenshot may not tell.
type Event struct {
	Kind EventKind
	// Name is a download's name or its path, an address, or what a window, tab, dialog or field is called.
	Name string
	Text string // a message, or why a load failed
	// Count is a download's bytes, a DevTools port, an HTTP status, or the number of events that were dropped.
	Count int64
	At    time.Time // if it was learnt of only later
}

// EventKind says what happened.
type EventKind int

// The kinds of event.
const (
	Downloaded EventKind = iota
	Downloading
	DownloadFailed
	TabOpened
	BrowserEnded
	BrowserReplaced // it had ended, and a new one has started
	DevToolsMoved   // to another port, since a program holds the usual one
	EventsDropped
	Navigated
	LoadFailed
	StatusFailed // the server answered with an error page
	TabClosed
	WindowOpened
	WindowClosed
	ModalOpened
	Alerted   // by an alert or a toast, which may have gone again
	Rejected  // a field's value, by the page's validation
	Undropped // a drag ended where nothing took it
)
