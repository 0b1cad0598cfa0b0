// Package viewerlink makes the links to the viewer and opens them for the user.
package viewerlink

import (
	"fmt"
	"net"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/pkg/browser"
)

// Page returns the link to the viewer at an address such as "127.0.0.1:20900". Screen 0 selects none.
func Page(address, key string, screen int) string {
	link := "http://" + address + "/#key=" + url.QueryEscape(key)
	if screen > 0 {
		link += "&screen=" + strconv.Itoa(screen)
	}
	return link
}

// VNC returns a screen's link for a native VNC client, given the viewer's address.
func VNC(address string, screen int) (string, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", err
	}
	base, err := strconv.Atoi(port)
	if err != nil {
		return "", fmt.Errorf("the viewer's address %s has no port number", address)
	}
	return "vnc://" + net.JoinHostPort(host, strconv.Itoa(base+screen)), nil
}

// Stdout carries MCP, and xdg-open repeats the link, key included, on stderr when it fails.
var silenceOpener = sync.OnceFunc(func() { browser.Stdout, browser.Stderr = nil, nil })

// Open hands a link to the user's browser or VNC client. Some openers run until the browser closes, so it
// waits only long enough to hear of a prompt failure.
func Open(link string) error {
	silenceOpener()
	done := make(chan error, 1)
	go func() { done <- browser.OpenURL(link) }()
	select {
	case err := <-done:
		return err
	case <-time.After(2 * time.Second):
		return nil
	}
}
