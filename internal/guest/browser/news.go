package browser

import (
	"fmt"
	"slices"
	"time"

	"computer-mcp/internal/guest/browser/cdp"
)

const maxNews = 8

// news is what has happened in the browser that a screenshot does not tell. It is guarded by Browser.mu.
type news struct {
	items     []string
	dropped   int
	downloads map[string]string // names of those under way, by id
	chooserAt time.Time
}

func (n *news) add(format string, args ...any) {
	if n.items = append(n.items, fmt.Sprintf(format, args...)); len(n.items) > maxNews {
		n.items, n.dropped = n.items[1:], n.dropped+1
	}
}

func (b *Browser) download(event cdp.Event) {
	e := decode[struct {
		GUID, SuggestedFilename, State, FilePath string
		ReceivedBytes                            float64
	}](event)
	n, name := &b.news, b.news.downloads[e.GUID]
	switch {
	case event.Method == "Browser.downloadWillBegin":
		n.downloads[e.GUID] = e.SuggestedFilename
		b.network.begin(e.GUID)
		return
	case e.State == "inProgress" || name == "":
		return
	case e.State == "completed":
		n.add("Downloaded %s (%.0f bytes).", e.FilePath, e.ReceivedBytes)
	default:
		n.add("The download of %.200q failed or was cancelled.", name)
	}
	delete(n.downloads, e.GUID)
	b.network.end(e.GUID)
}

// News returns what has happened since it was last called, and the downloads that are under way.
func (b *Browser) News() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	n := &b.news
	items := slices.Clone(n.items)
	if n.dropped > 0 {
		items = append(items, fmt.Sprintf("(And %d earlier downloads or pop-ups.)", n.dropped))
	}
	n.items, n.dropped = nil, 0
	for _, name := range n.downloads {
		if len(items) < 2*maxNews {
			items = append(items, fmt.Sprintf("Still downloading %.200q to ~/Downloads.", name))
		}
	}
	return items
}

// ChooserAsked returns when a page last asked for a file chooser.
func (b *Browser) ChooserAsked() time.Time {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.news.chooserAt
}
