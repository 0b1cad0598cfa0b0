package api

import "encoding/json"

// FeaturePrivate is listed by a daemon that honours SessionConfig.Private.
const FeaturePrivate = "private sessions"

// Operations on a session's browser. The last two come from commands inside the computer.
const (
	OpStartDevTools Op[None, Reply]               = "start_chrome_devtools"
	OpStopDevTools  Op[None, Reply]               = "stop_chrome_devtools"
	OpOpenBrowser   Op[OpenBrowser, None]         = "open_browser"
	OpDevTools      Op[DevTools, json.RawMessage] = "devtools"
)

// OpenBrowser is what the chromium command in the container sends. Screen, if not zero, wins over the
// call's session.
type OpenBrowser struct {
	Screen int      `json:"screen,omitempty"`
	URLs   []string `json:"urls,omitempty"`
}

// DevTools is an MCP request to the session's chrome-devtools-mcp.
type DevTools struct {
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
}
