package viewer

import (
	"context"

	"computer-mcp/internal/guest/screen"
)

// copyTries bounds the reads of one copy, since each that goes unanswered holds a page's reports up.
const copyTries = 3

// copies follows what applications copy, for one page.
type copies struct {
	seen   uint64
	failed int
}

// next returns the text of a copy that the page has yet to get, or "".
func (c *copies) next(ctx context.Context, clipboard screen.Clipboard, inControl bool) string {
	changes := clipboard.ClipboardChanges()
	// What the agent copied earlier must not replace the person's own clipboard.
	if !inControl || changes == c.seen {
		*c = copies{seen: changes}
		return ""
	}
	text, err := clipboard.Clipboard(ctx)
	if err != nil && c.failed+1 < copyTries {
		c.failed++
		return ""
	}
	*c = copies{seen: changes}
	return text
}
