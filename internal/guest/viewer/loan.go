package viewer

import (
	"computer-mcp/internal/guest/screen"
	"computer-mcp/internal/guest/viewer/rfb"
)

// loan is the screen's clipboard while a person has it.
type loan struct {
	changes uint64 // at the start
	filled  bool   // by the person's client

	// offer is how a native client last offered its clipboard. It does so only once for each copy, so after the
	// clipboard was cleared, the offer is owed to the server again.
	offer     rfb.Message
	offeredAt uint64 // in changes
	owed      bool
}

func (l *loan) begin(c screen.Clipboard) { l.changes, l.filled = c.ClipboardChanges(), false }

func (l *loan) note(offer rfb.Message, c screen.Clipboard) {
	l.offer, l.offeredAt, l.owed, l.filled = offer, c.ClipboardChanges(), false, true
}

// end clears the clipboard, unless it still holds what the agent left there.
func (l *loan) end(c screen.Clipboard) {
	changes := c.ClipboardChanges()
	if !l.filled && changes == l.changes {
		return
	}
	c.ClearClipboard()
	// An offer that carries its text is outdated by a later copy. It counts as one change itself.
	l.owed = l.offer.Offers() && (!l.offer.CarriesText() || changes <= l.offeredAt+1)
}
