package reply

import (
	_ "embed"
	"fmt"
	"strings"
	"time"

	"computer-mcp/internal/api"
)

//go:embed devtools.txt
var devToolsGuide string

// DevToolsStarted is the reply to start_chrome_devtools.
func DevToolsStarted(port int, idle time.Duration) Reply {
	return Plain(api.TextReply(strings.TrimSpace(fmt.Sprintf(devToolsGuide, idle, port))))
}

// DevToolsStopped is the reply to stop_chrome_devtools.
func DevToolsStopped(wasRunning bool) Reply {
	if wasRunning {
		return Plain(api.TextReply("The DevTools bridge is stopped. The browser's pages stay open."))
	}
	return Plain(api.TextReply("The DevTools bridge was not running."))
}
