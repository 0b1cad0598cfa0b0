package native

import (
	"context"
	"regexp"
	"slices"
	"time"

	"computer-mcp/internal/guest/elements"
)

// wakeLimit bounds the wait for Chromium to switch its accessibility on.
const wakeLimit = 1500 * time.Millisecond

var tabRemark = regexp.MustCompile(` - (High memory usage|Memory usage) - .*$`)

// ListBrowser returns the browser's own controls around a page: its dialogs, menus and bubbles, its tabs if
// there are several, and its toolbar for a wide query.
func (a *App) ListBrowser(ctx context.Context, q elements.Query) (elements.Listing, error) {
	w := &walker{prune: func(n *node) bool {
		return n.role == "document web" || n.role == "tool bar" && !q.Wide()
	}}
	trees, err := a.trees(ctx, w)
	for deadline := time.Now().Add(wakeLimit); err == nil && len(trees) > 0 && len(trees[0].children) == 0 && time.Now().Before(deadline); {
		// Chromium offers only its windows until something asks what a screen reader would.
		trees[0].call(ctx, "Accessible.GetAttributes")
		trees[0].call(ctx, "Accessible.GetRelationSet")
		time.Sleep(20 * time.Millisecond)
		trees, err = a.trees(ctx, w)
	}
	if len(trees) == 0 {
		return elements.Listing{}, err
	}
	kept := &node{object: trees[0].object, role: "filler"}
	trees[0].walk(func(n *node) bool {
		switch n.role {
		case "page tab list":
			kept.children = append(kept.children, tabsOf(n, q)...)
		case "dialog", "alert", "menu", "tool bar":
			kept.children = append(kept.children, n)
		default:
			return true
		}
		return false
	})
	trees[0] = kept
	return list(ctx, trees, q, w), err
}

func tabsOf(strip *node, q elements.Query) (tabs []*node) {
	strip.walk(func(n *node) bool {
		if n.role == "page tab" {
			n.name, n.children = tabRemark.ReplaceAllString(n.name, ""), nil
			tabs = append(tabs, n)
		}
		return true
	})
	return slices.DeleteFunc(tabs, func(*node) bool { return len(tabs) == 1 && !q.All })
}
