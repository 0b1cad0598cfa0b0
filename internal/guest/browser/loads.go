package browser

import (
	"time"

	"computer-mcp/internal/guest/surface"
)

// loads follows the documents of a tab's page. The zero value is ready for use.
type loads struct {
	shown, next navigation
	count       int
}

type navigation struct {
	request, address, failure string
	status                    int
	asked                     time.Time
}

func (l *loads) handle(method string, e networkEvent, frameID string) {
	switch {
	case method == "Network.requestWillBeSent" && e.Type == "Document" && e.FrameID == frameID:
		l.next = navigation{request: e.RequestID, address: e.Request.URL, asked: time.Now()}
	case method == "Page.frameNavigated" && e.Frame.ID == frameID:
		l.shown = navigation{}
		// A document's request has the id of its loader. One from the back-forward cache has no request.
		if e.Frame.LoaderID == l.next.request || e.Frame.UnreachableURL != "" {
			l.shown = l.next
		}
		l.next = navigation{}
		l.count++
	case method == "Page.frameStoppedLoading" && e.FrameID == frameID:
		if l.next.failure != "" {
			l.next = navigation{}
		}
	case e.RequestID == "" || e.RequestID != l.next.request:
	case method == "Network.responseReceived":
		l.next.status = e.Response.Status
	case method == "Network.loadingFailed" && e.Canceled: // as for a download, or an answer with no content
		l.next = navigation{}
	case method == "Network.loadingFailed":
		l.next.failure = e.ErrorText
	}
}

// NoteArrival takes the page's own account of how its document came. A new tab's first request has gone out
// before DevTools can follow it.
func (f *Frame) NoteArrival(status int, failure string) {
	b := f.Tab.browser
	b.mu.Lock()
	defer b.mu.Unlock()
	if shown := &f.target.loads.shown; f.target.documents == f.document && shown.request == "" {
		shown.status, shown.failure = status, failure
	}
}

func (l *loads) load() surface.Load {
	return surface.Load{
		Serial: l.count, Status: l.shown.status, Error: l.shown.failure, Next: l.next.address, Asked: l.next.asked,
	}
}
