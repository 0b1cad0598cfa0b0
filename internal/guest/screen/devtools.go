package screen

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"computer-mcp/internal/api"
	"computer-mcp/internal/guest/browser"
	"computer-mcp/internal/guest/browser/bridge"
	"computer-mcp/internal/guest/system/files"
)

const devtoolsGuide = `chrome-devtools-mcp is attached to this screen's browser. Call its tools through shell, as: devtools TOOL ['JSON']

devtools list_pages
devtools select_page '{"pageId":1,"bringToFront":true}'
devtools take_snapshot
devtools navigate_page '{"type":"reload"}'
devtools list_console_messages
devtools list_network_requests
devtools evaluate_script '{"function":"() => document.title"}'
devtools performance_start_trace '{"reload":true,"autoStop":false}'
devtools performance_stop_trace
devtools help
devtools help click

Tools act on the selected page. click, fill and upload_file take a uid from take_snapshot. Console messages and requests are collected from now on, so reload to see a page's first ones. File paths must be absolute. It stops after %v unused. For your own scripts, DevTools is on 127.0.0.1:%d.`

// StartDevTools starts the browser and its bridge, unless they are running.
func (s *Screen) StartDevTools(ctx context.Context, _ api.None, _ files.Place) (api.Reply, error) {
	release, err := acquire(ctx, s.bridging)
	if err != nil {
		return api.Reply{}, err
	}
	defer release()
	chromium, err := s.ensureBrowser(ctx)
	if err != nil {
		return api.Reply{}, err
	}
	if tabs, err := chromium.Tabs(ctx); err == nil && len(tabs) == 0 {
		if err := openTab(ctx, chromium, ""); err != nil {
			return api.Reply{}, err
		}
	}
	b := s.bridge.Load()
	if !b.Running() {
		config := bridge.Config{Port: browser.Port(s.Number), Env: s.Env, Scratch: s.Scratch(), Idle: s.config.DevToolsIdle, Group: &s.Group}
		if b, err = bridge.Start(ctx, config); err != nil {
			return api.Reply{}, err
		}
		s.bridge.Store(b)
	}
	b.Touch(0)
	return api.TextReply(fmt.Sprintf(devtoolsGuide, s.config.DevToolsIdle, browser.Port(s.Number))), nil
}

// StopDevTools stops the bridge, and reports whether it was running.
func (s *Screen) StopDevTools() bool {
	b := s.bridge.Swap(nil)
	running := b.Running()
	if running {
		b.Stop()
	}
	return running
}

// ErrNoBridge is the error of a request when no bridge runs.
var ErrNoBridge = errors.New("the DevTools bridge is not running for this session (it stops when unused); call start_chrome_devtools")

// DevTools passes an MCP request to the bridge. Its tools can click and type, so it too waits for the user.
func (s *Screen) DevTools(ctx context.Context, request api.DevTools) (json.RawMessage, error) {
	b := s.bridge.Load()
	if !b.Running() {
		return nil, ErrNoBridge
	}
	if controlled, _ := s.Controlled(); controlled {
		return nil, errUserHasControl
	}
	result, err := b.Request(ctx, request.Method, request.Params)
	if controlled, _ := s.Controlled(); err != nil && controlled {
		return nil, fmt.Errorf("%w, because %w", err, errUserHasControl)
	}
	return result, err
}
