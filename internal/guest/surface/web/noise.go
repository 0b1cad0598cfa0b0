package web

import (
	"slices"
	"strings"
)

// isBlank reports whether a control has no name and draws nothing, as one does that shows only under the pointer.
func (c control) isBlank() bool {
	if c.role != "link" && c.role != "button" && c.role != "clickable" || c.tag == "input" || c.inDrawing() ||
		c.get("aria-label")+c.get("aria-labelledby")+c.get("title") != "" {
		return false
	}
	drawn, faded := false, false
	c.walk(func(n *node) bool {
		paints := n.pseudo || slices.Contains(pictureTags, n.tag) || n.style(groundStyle) != transparent || n.style(imageStyle) != "none"
		drawn = drawn || n.legible && paints || n.tag == "#text" && n.shown && strings.TrimSpace(n.text) != ""
		faded = faded || n.tag != "#text" && !n.legible
		return !drawn
	})
	// What has only a border is not known to be drawn, so more must speak against it.
	return !drawn && (faded || c.role == "clickable" && !slices.Contains(handCursors, c.cursor))
}

func (n *node) inDrawing() bool {
	for n != nil && n.tag != "svg" {
		n = n.parent
	}
	return n != nil
}

// isShade reports whether a control is only there to keep clicks from what lies under it.
func (c control) isShade(covers []*node) bool {
	return c.role == "clickable" && slices.Contains(covers, c.node) && c.innerText() == ""
}

// repeatsLink reports whether a heading is nothing but links, which are listed anyway.
func (c control) repeatsLink() bool {
	isOwn := func(text *node) bool {
		for above := text; above != c.node; above = above.parent {
			if above.tag == "a" && above.markupRole() == "link" {
				return false
			}
		}
		return text.shown
	}
	return c.role == "heading" && c.get("aria-label") == "" && c.textWhere(isOwn) == ""
}
