package browser

import (
	"encoding/json"
	"strings"
	"sync/atomic"
	"time"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/system/crash"
	"computer-mcp/internal/guest/system/memory"
)

// target is something that DevTools is attached to: a tab, the page in it, a cross-site frame, or our worker.
// Its fields are guarded by Browser.mu.
type target struct {
	id, kind  string
	session   string
	parent    *target
	dialog    *Dialog
	crashed   bool
	documents int // how many it has shown
	serial    int // in the order of attaching
	address   string
	memo      *atomic.Value // of its document
	// Of a page:
	loads     loads
	heldBack  bool // its loading waits for the answer to a dialog
	failures  failures
	emulation Emulation
	// badCertificate is as of the last call of HasBadCertificate.
	badCertificate bool
	// kills is the count of kills for lack of memory when it was last known to run, and starved whether it then fell to one.
	kills   int
	starved bool
	// interrupt is closed, and replaced, when the target stops answering by dialog, crash or closing.
	interrupt chan struct{}
}

// Dialog is an open alert, confirm, prompt or beforeunload box.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

func (d *Dialog) asksToLeave() bool { return d != nil && d.Type == "beforeunload" }

type targetInfo struct {
	ID     string `json:"targetId"`
	Type   string `json:"type"`
	Title  string `json:"title"`
	URL    string `json:"url"`
	Opener string `json:"openerId"`
	Tab    struct {
		Active bool `json:"tabActive"`
		Index  int  `json:"tabStripIndex"`
	} `json:"embedderData"`
}

var onlyTabs = []cdp.Params{{"type": "tab"}}

// autoAttach holds each new target back until it is set up, so that its first request is seen.
func autoAttach(filter []cdp.Params) cdp.Params {
	return cdp.Params{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter}
}

func decode[T any](event cdp.Event) (params T) {
	_ = json.Unmarshal(event.Params, &params) // a field of another type stays unset
	return params
}

func (b *Browser) handle(event cdp.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	t := b.targets[event.Session]
	switch {
	case b.storage != nil && b.storage.Handle(event):
	case event.Method == "Target.attachedToTarget":
		b.attached(t, event)
	case event.Method == "Target.detachedFromTarget":
		b.detached(b.targets[decode[struct{ SessionID string }](event).SessionID])
	case strings.HasPrefix(event.Method, "Browser.download"):
		b.download(event)
	case t == nil:
	case event.Method == "Runtime.bindingCalled":
		b.announce(event)
	case event.Method == "Security.visibleSecurityStateChanged":
		t.badCertificate = hasBadCertificate(event)
	case event.Method == "Page.fileChooserOpened":
		b.chooserAt = time.Now()
	case event.Method == "Page.javascriptDialogOpening":
		t.dialog = decode[*Dialog](event)
		t.interruptCalls()
		t.heldBack = t.dialog.asksToLeave() && b.network.holdBack(t.id)
	case event.Method == "Page.javascriptDialogClosed":
		if t.heldBack && decode[struct{ Result bool }](event).Result {
			b.network.handle("Page.frameStartedLoading", networkEvent{FrameID: t.id}, t)
		}
		t.dialog, t.heldBack = nil, false
	case event.Method == "Inspector.targetCrashed":
		t.crashed, t.dialog, t.starved = true, nil, memory.Kills() > t.kills
		t.loads.next = navigation{}
		b.workerGone(t)
		t.interruptCalls()
		b.network.forget(t.session)
	case event.Method == "Inspector.targetReloadedAfterCrash":
		t.crashed, t.kills = false, memory.Kills()
		if t.kind == "service_worker" {
			crash.Go(func() { b.listen(t) })
		}
	case strings.HasPrefix(event.Method, "Network."), strings.HasPrefix(event.Method, "Page.frame"):
		b.followLoading(t, event)
	}
}

func (b *Browser) followLoading(t *target, event cdp.Event) {
	if strings.HasSuffix(event.Method, "ExtraInfo") {
		return
	}
	e := decode[networkEvent](event)
	if event.Method == "Page.frameNavigated" && e.Frame.ID == t.id {
		t.documents++
		t.address, t.memo = e.Frame.URL, &atomic.Value{}
	}
	if event.Method == "Page.frameNavigated" && e.Frame.ID == t.id || event.Method == "Page.frameResized" {
		b.keepSize(t)
	}
	if page := t.page(); page != nil {
		page.failures.handle(event.Method, e, page.id)
	}
	if t.kind == "page" {
		t.loads.handle(event.Method, e, t.id)
	}
	b.network.handle(event.Method, e, t)
}

func (b *Browser) attached(parent *target, event cdp.Event) {
	params := decode[struct {
		SessionID  string
		TargetInfo targetInfo
	}](event)
	t := &target{
		id: params.TargetInfo.ID, kind: params.TargetInfo.Type, session: params.SessionID, parent: parent,
		interrupt: make(chan struct{}), serial: b.attachments, address: params.TargetInfo.URL, memo: &atomic.Value{},
	}
	b.attachments++
	if isOurWorker(params.TargetInfo) {
		b.targets[t.session] = t
		crash.Go(func() { b.listen(t) })
		return
	}
	if t.kind == "page" && params.TargetInfo.Opener != "" {
		b.news.add(surface.Event{Kind: surface.TabOpened, At: time.Now()})
	}
	if t.kind != "tab" && t.kind != "page" && t.kind != "iframe" {
		crash.Go(func() { b.conn.Release(event.Session, t.session) })
		return
	}
	b.targets[t.session] = t
	if t.kind == "page" {
		t.kills = memory.Kills()
	}
	if page := t.page(); page != nil && page.emulation.Device != (surface.Device{}) {
		b.sendTraits(t.session, page.emulation.Device)
	}
	if t.kind != "tab" {
		b.conn.Send(t.session, "Page.addScriptToEvaluateOnNewDocument", cdp.Params{"source": b.config.PageScript, "worldName": worldName, "runImmediately": true})
		b.conn.Send(t.session, "Page.enable", cdp.Params{"enableFileChooserOpenedEvent": true})
		b.conn.Send(t.session, "Network.enable", cdp.Params{"maxTotalBufferSize": 1, "maxResourceBufferSize": 1, "maxPostDataSize": 16 << 10})
		if b.config.Proxy != "" {
			// With only a loopback interface, pages would be told that they are offline. A latency makes the override count.
			b.conn.Send(t.session, "Network.overrideNetworkState", cdp.Params{"offline": false, "latency": 1, "downloadThroughput": -1, "uploadThroughput": -1})
		}
	}
	b.conn.Send(t.session, "Target.setAutoAttach", autoAttach([]cdp.Params{{"type": "service_worker", "exclude": true}, {}}))
	b.conn.Send(t.session, "Runtime.runIfWaitingForDebugger", nil)
}

func (b *Browser) detached(t *target) {
	if t == nil {
		return
	}
	delete(b.targets, t.session)
	b.workerGone(t)
	t.interruptCalls()
	b.network.forget(t.session)
	for _, child := range b.targets {
		if child.parent == t {
			b.detached(child)
		}
	}
}

// detachAll is for a connection that has ended, and its sessions with it.
func (b *Browser) detachAll() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range b.targets {
		b.detached(t)
	}
}

// page returns the page that the target is, or is a frame of. It is nil for any other.
func (t *target) page() *target {
	for t != nil && t.kind != "page" {
		t = t.parent
	}
	return t
}

func (t *target) interruptCalls() {
	close(t.interrupt)
	t.interrupt = make(chan struct{})
}
