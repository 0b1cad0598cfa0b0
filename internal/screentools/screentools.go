// Package screentools holds the arguments of the tools that work a screen, and turns them into calls to the daemon.
// The MCP server and the computer command both use it, so the two take the same arguments.
package screentools

import "computer-mcp/internal/api"

// pictured reports whether a reply is to have a screenshot. A script cannot see one, so it gets one only by asking.
func pictured(asked *bool, daemon *api.Client) bool {
	if asked != nil {
		return *asked
	}
	return daemon.Script == nil
}
