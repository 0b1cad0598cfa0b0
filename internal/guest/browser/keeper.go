// Package browser runs one screen's Chromium and follows its tabs, dialogs and loading over DevTools.
package browser

import (
	"context"
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"computer-mcp/internal/guest/browser/cdp"
	"computer-mcp/internal/guest/browser/logins"
	"computer-mcp/internal/guest/browser/logins/sitedata"
	"computer-mcp/internal/guest/browser/profile"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/system/proc"
	"computer-mcp/internal/wait"
)

const (
	openLimit = 20 * time.Second
	tabsLimit = 3 * time.Second
)

// Config says where a screen's browser runs.
type Config struct {
	Screen  int
	Env     []string
	Proxy   string // "" for none
	Scratch string // for the cache and temporary files, which the caller deletes
	Group   *proc.Group
	AdBlock bool
	// Windows lists the screen's windows.
	Windows func() []screen.Window
	// PageScript runs in our world of every document, before the document's own scripts.
	PageScript string
	// Logins, SiteData and Profiles are what browsers share. All are nil for a private one.
	Logins   *logins.Jar
	SiteData *sitedata.Store
	Profiles *profile.Profiles
}

func (c Config) profile() string {
	if c.Profiles == nil {
		return filepath.Join(c.Scratch, "profile")
	}
	return c.Profiles.Path(c.Screen)
}

// Keeper starts a screen's browser on demand, and again when it has ended. What it follows outlasts any one
// browser. It is safe for concurrent use.
type Keeper struct {
	config    Config
	launching wait.Lock
	network   network
	news      news

	mu      sync.Mutex
	current *Browser
	endTold bool // whether the end of the current one is among the events
}

// NewKeeper returns a keeper that has started nothing.
func NewKeeper(config Config) *Keeper { return &Keeper{config: config, launching: wait.NewLock()} }

// running returns the browser, or nil.
func (k *Keeper) running() *Browser {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.current == nil || !k.current.alive() {
		return nil
	}
	return k.current
}

func (k *Keeper) ensure(ctx context.Context) (*Browser, error) {
	if err := k.launching.Acquire(ctx); err != nil {
		return nil, err
	}
	defer k.launching.Release()
	if b := k.running(); b != nil {
		return b, nil
	}
	k.Close() // its remains would hold the profile and the port
	if k.config.Logins != nil {
		if err := k.config.Logins.Load(); err != nil {
			return nil, fmt.Errorf("the browser was not started, as it would lack the logins: %w", err)
		}
	}
	if k.config.Profiles != nil {
		logSharing(k.config.Profiles.Prepare(k.config.Screen, defaultPreferences))
	}
	b, err := launch(ctx, k.config, &k.network, &k.news)
	if err != nil {
		return nil, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.current != nil && !k.endTold {
		k.news.add(surface.Event{Kind: surface.BrowserReplaced})
	}
	if b.port != usualPort(k.config.Screen) {
		k.news.add(surface.Event{Kind: surface.DevToolsMoved, Count: int64(b.port)})
	}
	k.current, k.endTold = b, false
	return b, nil
}

// Close ends the browser, if there is one.
func (k *Keeper) Close() {
	k.mu.Lock()
	b := k.current
	k.mu.Unlock()
	if b == nil {
		return
	}
	b.close()
	if k.config.Profiles != nil {
		logSharing(k.config.Profiles.Collect())
	}
}

func logSharing(err error) {
	if err != nil {
		log.Printf("bookmarks and preferences were not carried over: %v", err)
	}
}

// Events returns what has happened to the browser and in it since the last call, and the downloads that are under way.
func (k *Keeper) Events() []surface.Event {
	k.mu.Lock()
	defer k.mu.Unlock()
	events := k.news.take()
	if k.current != nil && !k.current.alive() && !k.endTold {
		k.endTold = true
		events = append(events, surface.Event{Kind: surface.BrowserEnded})
	}
	return events
}

// WatchLoading starts to follow loading, also in a browser that starts later. The caller calls Stop.
func (k *Keeper) WatchLoading() surface.Loading { return k.network.watch() }

// Open shows an address, or a blank page, in a new tab. That is in a new window if there is none.
func (k *Keeper) Open(ctx context.Context, visit surface.Visit) error {
	b, err := k.ensure(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, openLimit, errors.New("it does not answer"))
	defer cancel()
	if err := b.open(ctx, visit); err != nil {
		return fmt.Errorf("the browser did not open a tab (%w); try again, and if it is stuck end it from shell with `kill -9 %d`", err, b.pid())
	}
	return nil
}

// DevToolsPort makes sure that the browser runs and has a tab, and returns its port on the container's loopback.
func (k *Keeper) DevToolsPort(ctx context.Context) (int, error) {
	b, err := k.ensure(ctx)
	if err != nil {
		return 0, err
	}
	if tabs, err := b.tabs(ctx); err == nil && len(tabs) == 0 {
		return b.port, k.Open(ctx, surface.Visit{})
	}
	return b.port, nil
}

// LastPort is the DevTools port of the latest browser, or zero.
func (k *Keeper) LastPort() int {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.current == nil {
		return 0
	}
	return k.current.port
}

// IsMain reports whether a window is one of the browser's with a tab strip.
func (k *Keeper) IsMain(w screen.Window) bool { return w.Role == "browser" && k.ShowsPages(w) }

// ShowsPages tells the browser's page windows from its file choosers and other dialogs, and from other programs'.
func (k *Keeper) ShowsPages(w screen.Window) bool { return k.running().showsPagesIn(w) }

func (b *Browser) showsPagesIn(w screen.Window) bool {
	return b != nil && w.PID == b.pid() && (w.Role == "browser" || w.Role == "pop-up")
}

// TabIn returns the tab that a window shows, or nil if it shows none. It fails if the browser does not answer.
func (k *Keeper) TabIn(ctx context.Context, w screen.Window) (*Tab, error) {
	b := k.running()
	if !b.showsPagesIn(w) {
		return nil, nil
	}
	tab, err := b.front(ctx, w)
	if errors.Is(err, errNoTab) || errors.Is(err, cdp.ErrClosed) { // the window is closing
		return nil, nil
	}
	return tab, err
}

// tabs is empty if no browser runs.
func (k *Keeper) tabs(ctx context.Context) ([]*Tab, error) {
	b := k.running()
	if b == nil {
		return nil, nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, tabsLimit, surface.ErrBusy)
	defer cancel()
	return b.tabs(ctx)
}

// Tabs lists the tabs.
func (k *Keeper) Tabs(ctx context.Context) (all []surface.Tab, err error) {
	tabs, err := k.tabs(ctx)
	for _, tab := range tabs {
		all = append(all, tab.describe())
	}
	return all, err
}

// ShowTab makes the tab with that key the one that its window shows, and returns that window.
func (k *Keeper) ShowTab(ctx context.Context, key string) (screen.Window, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, tabsLimit, surface.ErrBusy)
	defer cancel()
	tabs, err := k.tabs(ctx)
	if err != nil {
		return screen.Window{}, err
	}
	i := slices.IndexFunc(tabs, func(t *Tab) bool { return t.ID == key })
	if i < 0 {
		return screen.Window{}, surface.ErrGone
	}
	if err := tabs[i].activate(ctx); err != nil {
		return screen.Window{}, err
	}
	b := tabs[i].browser
	for _, w := range b.pageWindows() {
		if shown, err := b.front(ctx, w); err == nil && shown.ID == key {
			return w, nil
		}
	}
	return screen.Window{}, surface.ErrBusy
}
