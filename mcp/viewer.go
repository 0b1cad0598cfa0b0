package mcp

import (
	"context"
	"log"
	"sync"
	"time"

	"computer-mcp/internal/api"
	"computer-mcp/internal/host/viewerlink"
	"computer-mcp/internal/settings"
)

// pageLoadTime is how long a page that we opened may take to connect, after which the daemon reports it.
const pageLoadTime = 10 * time.Second

// viewer opens new screens for the user.
type viewer struct {
	open func(link string) error

	mu       sync.Mutex
	lastPage time.Time
}

// claimPage reports whether no page was opened a moment ago, and notes that one now is.
func (v *viewer) claimPage() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	if time.Since(v.lastPage) < pageLoadTime {
		return false
	}
	v.lastPage = time.Now()
	return true
}

func (s *server) showScreen(opened api.ScreenOpened) {
	how, err := s.settings.Open()
	if err != nil || how == settings.OpenNone || opened.PageOpen || how == settings.OpenBrowser && !s.viewer.claimPage() {
		return
	}
	link, err := s.screenLink(how, opened.Screen)
	if err == nil {
		err = s.viewer.open(link)
	}
	if err != nil {
		log.Printf("could not open the viewer: %v", err)
	}
}

func (s *server) screenLink(how string, screen int) (string, error) {
	ctx, cancel := context.WithTimeout(s.life, callLimit)
	defer cancel()
	address, err := s.computer.ViewerAddress(ctx)
	if err != nil {
		return "", err
	}
	if how == settings.OpenVNC {
		return viewerlink.VNC(address, screen)
	}
	status, err := api.Call(ctx, s.daemon, api.OpStatus, "", api.None{})
	return viewerlink.Page(address, status.ViewerKey, screen), err
}
