package reply

import (
	"fmt"
	"strings"

	"computer-mcp/internal/api"
)

// maxConnections is how many refused connections a reply names, and how many that failed otherwise.
const maxConnections = 5

// WithNetwork adds, to the reply or to the error that comes with it, the connections that were not made.
// Those with a fix were refused.
func (r Reply) WithNetwork(failed []api.Failure) Reply {
	var refused, broken []string
	for _, f := range failed {
		if f.Fix != "" {
			refused = append(refused, fmt.Sprintf("%s, %s (%s)", f.Target, f.Reason, f.Fix))
		} else {
			broken = append(broken, fmt.Sprintf("%s could not be reached: %s.", f.Target, f.Reason))
		}
	}
	if refused != nil {
		r.network = append(r.network, "The network restriction refused these. Only the user can allow one, by adding the setting in brackets:")
		r.network = append(r.network, firstConnections(refused)...)
	}
	r.network = append(r.network, firstConnections(broken)...)
	return r
}

func firstConnections(lines []string) []string {
	if len(lines) <= maxConnections {
		return lines
	}
	return append(lines[:maxConnections:maxConnections], fmt.Sprintf("(And %d more.)", len(lines)-maxConnections))
}

func (r Reply) withNetworkBlock(blocks []string) []string {
	if r.network == nil {
		return blocks
	}
	return append(blocks[:len(blocks):len(blocks)], strings.Join(r.network, "\n"))
}

// Shared is the reply to share_port.
func Shared(share api.SharePort) Reply {
	return Plain(api.TextReply(fmt.Sprintf("link: %s\nPass it to the user. It works on their machine until this session ends; in the computer, use localhost:%d.", share.Link, share.Port)))
}
