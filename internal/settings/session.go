package settings

import (
	"errors"
	"strings"

	"computer-mcp/internal/api"
)

// Values of OPEN.
const (
	OpenBrowser = "browser"
	OpenVNC     = "vnc"
	OpenNone    = "none"
)

// Session returns the settings that a new session takes from this server. The error names every bad one.
func (s Settings) Session() (api.SessionConfig, error) {
	var c api.SessionConfig
	var errs [7]error
	c.ScreenWidth, c.ScreenHeight, errs[0] = s.screenSize()
	c.ShellTimeout, errs[1] = s.duration("SHELL_TIMEOUT")
	c.ShellTimeoutMax, errs[2] = s.duration("SHELL_TIMEOUT_MAX")
	c.IdleTimeout, errs[3] = s.duration("IDLE_TIMEOUT")
	c.NoTimeline, errs[4] = s.off("TIMELINE")
	c.NoAdBlock, errs[5] = s.off("AD_BLOCK")
	c.DevToolsIdle, errs[6] = s.duration("DEVTOOLS_IDLE")
	if err := errors.Join(errs[:]...); err != nil {
		return api.SessionConfig{}, err
	}
	c.ShellTimeout = min(c.ShellTimeout, c.ShellTimeoutMax)
	return c, nil
}

// Open returns OpenBrowser, OpenVNC or OpenNone.
func (s Settings) Open() (string, error) {
	switch value := strings.ToLower(s.text("OPEN")); value {
	case OpenBrowser, OpenVNC, OpenNone:
		return value, nil
	}
	return "", s.invalid("OPEN", "browser, vnc or none")
}

func (s Settings) screenSize() (width, height int, err error) {
	first, second, _ := strings.Cut(strings.ToLower(s.text("SCREEN_SIZE")), "x")
	width, widthOK := between(first, 320, 7680)
	height, heightOK := between(second, 320, 7680)
	if !widthOK || !heightOK {
		return 0, 0, s.invalid("SCREEN_SIZE", "WIDTHxHEIGHT with each side from 320 to 7680, such as 1280x800")
	}
	return width, height, nil
}
