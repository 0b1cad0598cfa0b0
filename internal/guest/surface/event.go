package surface

// Event is something that has happened and that a screenshot does not tell.
type Event struct {
	Kind EventKind
	Name string // a download's name, or its path once it has one
	// Count is a download's bytes, a DevTools port, or the number of events that were dropped.
	Count int64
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
)
