package screen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"time"

	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/screen/x11"
)

// browser returns the screen's browser if it is running.
func (s *Screen) browser() *browser.Browser {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.chromium == nil || !s.chromium.Alive() {
		return nil
	}
	return s.chromium
}

// ensureBrowser returns the screen's browser, and starts it if need be.
func (s *Screen) ensureBrowser(ctx context.Context) (*browser.Browser, error) {
	release, err := acquire(ctx, s.launching)
	if err != nil {
		return nil, err
	}
	defer release()
	if b := s.browser(); b != nil {
		return b, nil
	}
	s.closeBrowser() // its remains would hold the profile and the port
	config := browser.Config{
		Screen: s.Number, Env: s.Env, Profile: filepath.Join(s.Scratch(), "profile"), Scratch: s.Scratch(), Group: &s.Group,
		Logins: s.config.Logins, AdBlock: s.config.AdBlock,
	}
	if profiles := s.config.Profiles; profiles != nil {
		config.Profile = profiles.Path(s.Number)
		logSharing(profiles.Prepare(s.Number, browser.Defaults))
	}
	b, err := browser.Launch(ctx, config)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.chromium = b
	return b, nil
}

func (s *Screen) closeBrowser() {
	s.mu.Lock()
	b := s.chromium
	s.mu.Unlock()
	if b == nil {
		return
	}
	if b.Close(); s.config.Profiles != nil {
		logSharing(s.config.Profiles.Collect())
	}
}

func logSharing(err error) {
	if err != nil {
		log.Printf("bookmarks and preferences were not carried over: %v", err)
	}
}

// browserNews returns, once, what has happened to the browser and in it.
func (s *Screen) browserNews() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.chromium == nil || s.chromium == s.lossTold {
		return nil
	}
	news := s.chromium.News()
	if !s.chromium.Alive() {
		s.lossTold = s.chromium
		news = append(news, browserLost+" open_path starts it again.")
	}
	return news
}

const browserLost = "The browser has quit or crashed, and its tabs are gone."

// Browse opens each address in a tab, or with none makes sure that the browser has a window. It serves
// programs in the computer, so it does not wait its turn for input.
func (s *Screen) Browse(ctx context.Context, urls []string) error {
	chromium, err := s.ensureBrowser(ctx)
	if err != nil {
		return err
	}
	if len(urls) == 0 {
		for _, w := range s.Display.Windows() {
			if showsTabs(chromium, w) {
				s.Display.Raise(w)
				return nil
			}
		}
		urls = []string{""}
	}
	for _, url := range urls {
		if err := openTab(ctx, chromium, url); err != nil {
			return err
		}
	}
	return nil
}

func openTab(ctx context.Context, chromium *browser.Browser, url string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, 20*time.Second, errors.New("it does not answer"))
	defer cancel()
	if err := chromium.Open(ctx, cmp.Or(url, "about:blank")); err != nil {
		return fmt.Errorf("the browser did not open a tab (%w); try again, and if it is stuck end it from shell with `kill -9 %d`", err, chromium.PID())
	}
	return nil
}

// browse shows an address in a new tab, in front.
func (b *batch) browse(ctx context.Context, url string) error {
	running := b.browser()
	if running == nil && len(b.browserNews()) > 0 {
		b.notes = append(b.notes, browserLost+" This is a new one.")
	}
	chromium, err := b.ensureBrowser(ctx)
	if err != nil {
		return err
	}
	if chromium != running || b.loading == nil {
		b.watch(chromium)
	}
	if err := openTab(ctx, chromium, url); err != nil {
		return err
	}
	isMain := func(w x11.Window) bool { return w.PID == chromium.PID() && w.Role == "browser" }
	if !poll(ctx, windowLimit, func() bool { return b.raise(ctx, isMain) }) {
		return cmp.Or(context.Cause(ctx), errors.New("the browser showed no window; observe, then try again"))
	}
	return nil
}
