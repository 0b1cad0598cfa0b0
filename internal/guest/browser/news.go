package browser

import (
	"sync"
	"time"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/surface"
)

const maxNews = 12

// news is what has happened in the browser that a screenshot does not tell. The zero value is ready for use.
type news struct {
	mu        sync.Mutex
	events    []surface.Event
	dropped   int64
	downloads map[string]surface.Event // those under way, by id
}

func (n *news) add(event surface.Event) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.addLocked(event)
}

func (n *news) addLocked(event surface.Event) {
	n.events = append(n.events, event)
	if len(n.events) > maxNews {
		n.events = n.events[1:]
		n.dropped++
	}
}

// take returns the events since the last call, and the downloads that are under way.
func (n *news) take() []surface.Event {
	n.mu.Lock()
	defer n.mu.Unlock()
	events := n.events
	if n.dropped > 0 {
		events = append(events, surface.Event{Kind: surface.EventsDropped, Count: n.dropped})
	}
	n.events, n.dropped = nil, 0
	for _, download := range n.downloads {
		if len(events) < 2*maxNews {
			events = append(events, download)
		}
	}
	return events
}

type downloadEvent struct {
	GUID, SuggestedFilename, State, FilePath string
	ReceivedBytes                            float64
}

func (n *news) beginDownload(e downloadEvent) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.downloads == nil {
		n.downloads = map[string]surface.Event{}
	}
	n.downloads[e.GUID] = surface.Event{Kind: surface.Downloading, Name: e.SuggestedFilename, At: time.Now()}
}

func (n *news) endDownload(e downloadEvent) {
	n.mu.Lock()
	defer n.mu.Unlock()
	begun, underWay := n.downloads[e.GUID]
	delete(n.downloads, e.GUID)
	switch {
	case !underWay:
	case e.State == "completed":
		n.addLocked(surface.Event{Kind: surface.Downloaded, Name: e.FilePath, Count: int64(e.ReceivedBytes), At: begun.At})
	default:
		n.addLocked(surface.Event{Kind: surface.DownloadFailed, Name: begun.Name, At: begun.At})
	}
}

// failDownloads is for a browser that has ended.
func (n *news) failDownloads() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, begun := range n.downloads {
		n.addLocked(surface.Event{Kind: surface.DownloadFailed, Name: begun.Name, At: begun.At})
	}
	clear(n.downloads)
}

func (b *Browser) download(event cdp.Event) {
	e := decode[downloadEvent](event)
	if event.Method == "Browser.downloadWillBegin" {
		b.news.beginDownload(e)
		b.network.begin(e.GUID)
	} else if e.State != "inProgress" {
		b.news.endDownload(e)
		b.network.end(e.GUID)
	}
}
