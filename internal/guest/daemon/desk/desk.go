// Package desk puts together the parts of one session's screen: its desktop, its browser, and what looks and acts on them.
package desk

import (
	"context"
	"image"
	"slices"
	"sync/atomic"
	"time"

	"computer-mcp/internal/guest/act"
	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/browser/bridge"
	"computer-mcp/internal/guest/browser/logins"
	"computer-mcp/internal/guest/browser/logins/sitedata"
	"computer-mcp/internal/guest/browser/profile"
	"computer-mcp/internal/guest/look"
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/screen/desktop"
	"computer-mcp/internal/guest/surface"
	"computer-mcp/internal/guest/surface/front"
	"computer-mcp/internal/guest/surface/native"
	"computer-mcp/internal/guest/system/apps"
	"computer-mcp/internal/wait"
)

// Config describes a desk.
type Config struct {
	Number       int
	Size         image.Point
	MaxShortSide int // of images; zero is no limit
	Env          []string
	Proxy        string        // the browser's, if it has one
	Refs         *surface.Refs // the session's, so that a reopened screen gives out no ref again
	// Logins, SiteData and Profiles are what browsers share. All are nil for a private session.
	Logins       *logins.Jar
	SiteData     *sitedata.Store
	Profiles     *profile.Profiles
	AdBlock      bool
	DevToolsIdle time.Duration
}

// Desk is safe for concurrent use.
type Desk struct {
	Screen *screen.Screen
	Looker *look.Looker
	Actor  *act.Actor

	config  Config
	desktop *desktop.Desktop
	browser *browser.Keeper
	native  *native.Reader

	bridging wait.Lock // held while the bridge starts
	bridge   atomic.Pointer[bridge.Bridge]
}

// Open starts a desktop. Its browser starts when it is first needed.
func Open(ctx context.Context, config Config) (*Desk, error) {
	top, err := desktop.Start(ctx, config.Number, config.Size, config.Env)
	if err != nil {
		return nil, err
	}
	d := &Desk{config: config, desktop: top, bridging: wait.NewLock()}
	d.Screen = screen.New(screen.Config{
		Number: config.Number, Display: top.Display, MaxShortSide: config.MaxShortSide,
		DialVNC: top.DialVNC, OnTakeover: d.interruptBridge,
	})
	d.browser = browser.NewKeeper(browser.Config{
		Screen: config.Number, Env: top.Env, Proxy: config.Proxy, Scratch: top.Scratch(), Group: &top.Group, Windows: top.Display.Windows,
		PageScript: front.PageScript, AdBlock: config.AdBlock,
		Logins: config.Logins, SiteData: config.SiteData, Profiles: config.Profiles,
	})
	d.native = &native.Reader{Session: top.Bus, Windows: top.Display}
	surfaces := front.Finder{Windows: top.Display, Browser: d.browser, Native: d.native}
	d.Looker = look.New(d.Screen, surfaces, config.Refs)
	d.Actor = &act.Actor{
		Screen: d.Screen, Surfaces: surfaces, Refs: config.Refs, Looker: d.Looker,
		Launcher: apps.Launcher{Env: top.Env, Group: &top.Group}, Browser: d.browser,
	}
	return d, nil
}

// Env is the environment of programs that run on the desktop.
func (d *Desk) Env() []string { return d.desktop.Env }

// Alive reports whether the X server answers.
func (d *Desk) Alive() bool { return d.desktop.Alive() }

// Close ends the desktop and everything on it.
func (d *Desk) Close() {
	d.browser.Close()
	d.desktop.Close()
	d.native.Close()
	d.config.Refs.Retire()
}

// Browse opens each address in a tab, or with none makes sure that the browser has a window. It serves
// programs in the computer, so it does not wait its turn for input.
func (d *Desk) Browse(ctx context.Context, urls []string) error {
	if len(urls) == 0 {
		windows := d.Screen.Display.Windows()
		if i := slices.IndexFunc(windows, d.browser.ShowsPages); i >= 0 {
			d.Screen.Display.Raise(windows[i])
			return nil
		}
		return d.browser.Open(ctx, surface.Visit{})
	}
	for _, url := range urls {
		if err := d.browser.Open(ctx, surface.Visit{Address: url}); err != nil {
			return err
		}
	}
	return nil
}
