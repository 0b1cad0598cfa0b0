package web

import (
	"slices"
	"strings"

	"computer-mcp/internal/guest/surface"
)

// isBlank reports whether a control has no name and draws nothing, as one does that shows only under the pointer.
func (c control) isBlank() bool {
	if c.role != "link" && c.role != "button" && c.role != "clickable" || c.tag == "input" || c.closest("svg") != nil ||
		c.get("aria-label")+c.get("aria-labelledby")+c.get("title") != "" {
		return false
	}
	drawn, faded := false, false
	c.walk(func(n *node) bool {
		drawn = drawn || n.legible && n.paints() || n.tag == "#text" && n.shown && strings.TrimSpace(n.text) != ""
		faded = faded || n.tag != "#text" && !n.legible
		return !drawn
	})
	// What has only a border is not known to be drawn, so more must speak against it.
	isBox := max(c.box.Dx(), c.box.Dy()) <= 2*cellGap
	return !drawn && (faded || c.role == "clickable" && !slices.Contains(handCursors, c.cursor) && !isBox)
}

func (n *node) paints() bool {
	return n.pseudo || slices.Contains(pictureTags, n.tag) || n.style(groundStyle) != transparent || n.style(imageStyle) != "none"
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

// inCrowdedBars returns the buttons, other than pressed ones, of the toolbars that have many.
func inCrowdedBars(all []control) map[*node]bool {
	const deepest = 5
	bars := map[*node][]*node{}
	for _, c := range all {
		if c.role != "button" || c.get("aria-pressed") == "true" {
			continue
		}
		for above, depth := c.parent, 0; above != nil && depth < deepest; above, depth = above.parent, depth+1 {
			if above.get("role") == "toolbar" {
				bars[above] = append(bars[above], c.node)
			}
		}
	}
	crowded := map[*node]bool{}
	for _, buttons := range bars {
		for _, button := range buttons {
			crowded[button] = len(buttons) > surface.CrowdedBar
		}
	}
	return crowded
}

// withoutPictureLinks drops a link that has no words, as a portrait has, if the next leads to the same place and has some.
func withoutPictureLinks(all []control) (kept []control) {
	for i, c := range all {
		repeated := i+1 < len(all) && c.tag == "a" && c.get("href") == all[i+1].get("href") && c.address() != ""
		if !repeated || cellsOf(c.node) != "" || cellsOf(all[i+1].node) == "" {
			kept = append(kept, c)
		}
	}
	return kept
}

// withoutCellsOf drops the cells that are nothing but controls, if there are more than two, as in a bar of tabs.
func (l line) withoutCellsOf(isControl func(run) bool) (kept line) {
	dropped := 0
	for first, end := 0, 1; first < len(l); first, end = end, end+1 {
		for end < len(l) && l[end].before != surface.CellBreak {
			end++
		}
		if cell := l[first:end]; slices.ContainsFunc(cell, func(r run) bool { return !isControl(r) }) {
			kept = append(kept, cell...)
		} else {
			dropped++
		}
	}
	if dropped <= 2 {
		return l
	}
	return kept
}
