package surface

// Console is what has gone wrong in a tab since its page loaded.
type Console struct {
	About    About
	Problems []Problem // in the order in which each first happened
	// Dropped is whether there were earlier ones, or may have been, that are no longer kept.
	Dropped bool
	// Unread is why some or all of the errors and exceptions are missing.
	Unread  error
	Secrets []string // what the page's private fields hold
}

// Problem is one thing that went wrong, however often.
type Problem struct {
	Kind ProblemKind
	// Text is the message, or a request's method and what came of it.
	Text string
	// Address is that of the request or the script, and Line is the script's, from 1. Either may be unknown.
	Address string
	Line    int
	Count   int
}

// ProblemKind is named as the agent sees it.
type ProblemKind string

// The kinds of problem.
const (
	LoggedError   ProblemKind = "error"
	Exception     ProblemKind = "exception"
	FailedRequest ProblemKind = "request"
)
